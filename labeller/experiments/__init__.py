"""Simulations: the round, with a data set's own labels in place of a person."""
