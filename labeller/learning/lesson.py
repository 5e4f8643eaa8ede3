"""All that a learner is allowed to see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from labeller.learning.atlas import Atlas

Pixels = NDArray[np.uint8]  # samples x height x width x channels
SampleIds = NDArray[np.int64]  # rows of the pool
Floats = NDArray[np.float32]

# Hears what is being done and the fraction that is done. It stops the work by raising.
Progress = Callable[[str, float], None]


def quietly(activity: str, fraction: float) -> None:
    """The progress that nobody hears."""


@dataclass(frozen=True)
class Memory:
    """The previous round's model, for a learner that carries on from it."""

    weights: dict[str, NDArray[Any]]
    heirs: NDArray[np.int64]  # for each of its outputs, the class that it is now, or -1
    logits: Floats | None = None  # its scores of the pool, if they are at hand


@dataclass(frozen=True)
class Lesson:
    """The pool's pixels and the labels so far. No audit sample is listed, nor in the atlas."""

    pixels: Pixels
    atlas: "Atlas"
    labelled: SampleIds  # oldest first
    targets: NDArray[np.int64]  # for each labelled sample, a class from 0 to class_count - 1
    class_count: int
    unlabelled: SampleIds  # the samples that may be asked about
    self_training: bool = True  # whether the learner may train on them too
    memory: Memory | None = None

    @property
    def has_contrast(self) -> bool:
        """Whether two classes have labels. Until then a model's doubts mean nothing."""
        return len(np.unique(self.targets)) > 1
