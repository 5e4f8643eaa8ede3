"""A project's database: the tables, and every query."""
