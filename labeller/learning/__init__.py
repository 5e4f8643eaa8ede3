"""Learners, strategies and the round. Torch is imported only when a round runs."""

import os

# Torch's threads wait for each other by spinning for milliseconds. While another program uses a
# core, that makes training about nine times slower. OpenMP reads this once, as torch is imported.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
