"""All that a strategy is allowed to see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from labeller.learning.lesson import Floats, SampleIds


@dataclass(frozen=True)
class Scores:
    """The model's view of the pool, a row a sample. The pool is scored when first asked for."""

    labelled: SampleIds
    unlabelled: SampleIds
    temperature: float
    score_pool: Callable[[], tuple[Floats, Floats]]

    @property
    def logits(self) -> Floats:
        """Samples x classes."""
        return self._scored[0]

    @property
    def features(self) -> Floats:
        """Samples x the width of the model's last hidden layer."""
        return self._scored[1]

    def lowest_unlabelled(self, values: ArrayLike, count: int) -> SampleIds:
        """The unlabelled samples with the lowest values, lowest first."""
        order = np.argsort(np.asarray(values)[self.unlabelled], kind="stable")
        return self.unlabelled[order[:count]]

    @cached_property
    def _scored(self) -> tuple[Floats, Floats]:
        return self.score_pool()


def probabilities(logits: Floats, temperature: float = 1.0) -> NDArray[np.float64]:
    return scipy.special.softmax(logits.astype(np.float64) / temperature, axis=-1)
