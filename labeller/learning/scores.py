"""All that a strategy is allowed to see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from labeller.learning.lesson import Floats, SampleIds


@dataclass(frozen=True)
class Scores:
    """The model's view of the pool, a row a sample. The pool is scored when first asked for."""

    labelled: SampleIds
    unlabelled: SampleIds
    class_count: int
    temperature: float
    appearance: Callable[[SampleIds], Floats]  # unit vectors, from the pixels alone
    _score_pool: Callable[[], tuple[Floats, Floats]]
    _sample_logits: Callable[[Floats, Generator], Floats]

    @property
    def logits(self) -> Floats:
        """Samples x classes."""
        return self._scored[0]

    @property
    def features(self) -> Floats:
        """Samples x the width of the model's last hidden layer."""
        return self._scored[1]

    @property
    def logits_at_hand(self) -> Floats | None:
        """The logits, if anything has asked for them."""
        return self.logits if "_scored" in vars(self) else None

    def sampled_logits(self, rng: Generator) -> Floats:
        """Samples x classes, from one random variant of the model. Each call draws another."""
        return self._sample_logits(self.features, rng)

    def lowest_unlabelled(self, values: ArrayLike, count: int) -> SampleIds:
        """The unlabelled samples with the lowest values, lowest first."""
        order = np.argsort(np.asarray(values)[self.unlabelled], kind="stable")
        return self.unlabelled[order[:count]]

    @cached_property
    def _scored(self) -> tuple[Floats, Floats]:
        return self._score_pool()


def probabilities(logits: Floats, temperature: float = 1.0) -> NDArray[np.float64]:
    """Softmax. Importing SciPy's would hold up the first image by a quarter of a second."""
    scaled = logits.astype(np.float64) / temperature
    weights = np.exp(scaled - scaled.max(axis=-1, keepdims=True))
    chances: NDArray[np.float64] = weights / weights.sum(axis=-1, keepdims=True)
    return chances


def margins(chances: NDArray[np.floating]) -> NDArray[np.floating]:
    """For each row, how far the likeliest class is ahead of the next."""
    top_two = np.partition(chances, -2, axis=1)[:, -2:]
    return top_two[:, 1] - top_two[:, 0]
