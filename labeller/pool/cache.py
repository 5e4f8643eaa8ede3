"""A project's images as memory-mapped files, which can be rebuilt from the source."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labeller.files import replacing
from labeller.images.dataset import DataSet, Pixels, Split

_FILES = ("pixels.npy", "test-pixels.npy", "test-classes.npy")


@dataclass(frozen=True)
class Pool:
    """The pool's true classes are left out: only a person labels a project."""

    pixels: Pixels
    test: Split


def write_pool(folder: Path, data: DataSet) -> Pool:
    arrays: list[NDArray[Any]] = [data.pool.pixels, data.test.pixels, data.test.classes]
    for name, array in zip(_FILES, arrays, strict=True):
        write_array(folder / name, array)
    return Pool(data.pool.pixels, data.test)


def read_pool(folder: Path) -> Pool | None:
    pixels, test_pixels, test_classes = (read_array(folder / name) for name in _FILES)
    if pixels is None or test_pixels is None or test_classes is None:
        return None
    return Pool(pixels, Split(test_pixels, test_classes))


def write_array(path: Path, array: NDArray[Any]) -> None:
    with replacing(path) as draft:
        np.save(draft, array)


def read_array(path: Path) -> NDArray[Any] | None:
    """None if the file is missing or cut short."""
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except (FileNotFoundError, ValueError, EOFError):
        return None


def digests(pixels: Pixels) -> list[bytes]:
    """A content hash for each image."""
    return [hashlib.sha256(image.tobytes()).digest()[:16] for image in pixels]
