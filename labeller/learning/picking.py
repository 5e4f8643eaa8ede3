"""Ways to pick a batch in which no two samples say the same thing."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from labeller.learning.lesson import Floats, SampleIds

CANDIDATES = 2_000  # that coverage weighs against each other
WIDTH = 0.3  # of its kernel, in cosine distance


def spread_out(
    distances: Callable[[int], Floats],
    weights: NDArray[np.floating],
    first: int,
    count: int,
    rng: Generator,
) -> NDArray[np.int64]:
    """k-means++ seeding: each row is drawn by its weight and its distance from those before it.

    `distances` gives every row's squared distance from one row.
    """
    picked, nearest, free = [first], np.full(len(weights), np.inf), np.ones(len(weights), bool)
    while len(picked) < count:
        free[picked[-1]] = False
        nearest = np.minimum(nearest, distances(picked[-1]))
        chances = np.cumsum(free * (nearest.clip(min=0) * weights + 1e-12))  # copies come last
        picked.append(int(np.searchsorted(chances, rng.random() * chances[-1], side="right")))
    return np.array(picked)


def cover(
    appearance: Callable[[SampleIds], Floats],
    labelled: SampleIds,
    unlabelled: SampleIds,
    count: int,
    rng: Generator,
) -> SampleIds:
    """Greedily, the samples that bring most others close to a label.

    Only CANDIDATES random samples are weighed. Any more that are wanted follow at random.
    """
    shuffled = rng.permutation(unlabelled)
    candidates = shuffled[:CANDIDATES]
    points, known = appearance(candidates), appearance(labelled)
    closeness = np.exp((points @ points.T - 1) / WIDTH)
    covered = np.exp((np.array([(known @ point).max(initial=-1) for point in points]) - 1) / WIDTH)
    gains, picked = (closeness - covered[:, None]).clip(min=0).sum(axis=0), []
    for _ in range(min(count, len(candidates))):
        picked.append(best := int(gains.argmax()))
        better = np.flatnonzero(closeness[best] > covered)
        before, after = covered[better, None], closeness[best, better, None]
        gains -= (closeness[better].clip(before, after) - before).sum(axis=0)
        covered[better], gains[best] = after[:, 0], -np.inf
    return np.concatenate([candidates[picked], shuffled[CANDIDATES:count]])
