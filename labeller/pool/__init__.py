"""A source as arrays that are ready to show and to learn from."""
