"""All that a learner is allowed to see."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # samples x height x width x channels
SampleIds = NDArray[np.int64]  # rows of the pool
Floats = NDArray[np.float32]

# Hears what is being done and the fraction that is done. It stops the work by raising.
Progress = Callable[[str, float], None]


def quietly(activity: str, fraction: float) -> None:
    """The progress that nobody hears."""


@dataclass(frozen=True)
class Lesson:
    """The pool's pixels and the labels so far. Audit samples are in neither list of ids."""

    pixels: Pixels
    labelled: SampleIds
    targets: NDArray[np.int64]  # for each labelled sample, a class from 0 to class_count - 1
    class_count: int
    unlabelled: SampleIds  # the samples that may be asked about

    @property
    def has_contrast(self) -> bool:
        """Whether two classes have labels. Until then a model's doubts mean nothing."""
        return len(np.unique(self.targets)) > 1
