"""Learners, strategies and the round. Torch is imported only when a round runs."""
