"""A pool and its store."""
