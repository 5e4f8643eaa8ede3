"""The web process: its guard, its routes, and the parts that pages are made of."""
