"""Labelled images in memory."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # images x height x width x channels


@dataclass(frozen=True)
class Split:
    pixels: Pixels
    classes: NDArray[np.int64]  # an index into the source's class names, for each image

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: slice | NDArray[np.int64]) -> "Split":
        return Split(self.pixels[rows], self.classes[rows])


@dataclass(frozen=True)
class DataSet:
    pool: Split
    test: Split

    def digest(self) -> str:
        """Changes if any pixel or class does."""
        digest = hashlib.sha256()
        for array in (self.pool.pixels, self.pool.classes, self.test.pixels, self.test.classes):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()
