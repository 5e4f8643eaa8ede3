"""Figures from plain tables, for pages and for files."""
