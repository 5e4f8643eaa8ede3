"""Readers for the public data sets' original files."""

import gzip
import pickle
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np
import scipy
from numpy.typing import NDArray

from labeller.errors import LabellerError
from labeller.images.dataset import DataSet, Pixels, Split

CLASS_COUNT = 10
CIFAR_BATCHES = (*(f"data_batch_{number}" for number in range(1, 6)), "test_batch")


def read_idx(images: Path, labels: Path) -> Split:
    """MNIST's format: a big-endian header of sizes, then bytes."""
    return _split(labels, _idx_array(images, 3)[..., None], _idx_array(labels, 1))


def read_svhn(path: Path) -> Split:
    """A MATLAB file with X (height x width x colour x image) and y, where 10 is the digit 0."""
    with _reading(path, "an SVHN file"):
        arrays = scipy.io.loadmat(path, variable_names=("X", "y"))
        pixels, labels = arrays["X"].transpose(3, 0, 1, 2), arrays["y"].ravel()
    return _split(path, pixels, np.where(labels == 10, 0, labels))


def read_cifar(path: Path) -> DataSet:
    """CIFAR-10's Python version: the archive, or the folder that it unpacks to."""
    with _reading(path, "CIFAR-10's Python version"):
        found = {name: _ArraysOnly(file, encoding="latin1").load() for name, file in _batches(path)}
        batches = [found[name] for name in CIFAR_BATCHES]
        pixels = np.concatenate([batch["data"] for batch in batches]).reshape(-1, 3, 32, 32)
        labels = np.concatenate([batch["labels"] for batch in batches])
    whole = _split(path, pixels.transpose(0, 2, 3, 1), labels)
    test_size = len(batches[-1]["labels"])
    return DataSet(whole[:-test_size], whole[-test_size:])


def _idx_array(path: Path, dimensions: int) -> Pixels:
    with _reading(path, "an IDX file"):
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
        if data[:4] != bytes([0, 0, 8, dimensions]):
            raise ValueError(f"its header is not that of bytes in {dimensions} dimensions")
        shape = np.frombuffer(data, ">u4", dimensions, offset=4)
        return np.frombuffer(data, np.uint8, offset=4 + 4 * dimensions).reshape(tuple(shape))


def _batches(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if path.is_dir():
        for name in CIFAR_BATCHES:
            with (path / name).open("rb") as unpacked:
                yield name, unpacked
        return
    with tarfile.open(path) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if name in CIFAR_BATCHES and (packed := archive.extractfile(member)):
                yield name, packed


class _ArraysOnly(pickle.Unpickler):
    """CIFAR-10 is published as pickles. This one builds arrays and can run nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        allowed = {"ndarray": np.ndarray, "dtype": np.dtype}
        if module == "numpy" and name in allowed:
            return allowed[name]
        if module in ("numpy.core.multiarray", "numpy._core.multiarray") and name == "_reconstruct":
            return super().find_class("numpy._core.multiarray", name)
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}")


def _split(path: Path, pixels: NDArray[Any], labels: NDArray[Any]) -> Split:
    with _reading(path, "labelled images"):
        if len(pixels) != len(labels) or not len(labels):
            raise ValueError(f"{len(labels):,} labels for {len(pixels):,} images")
        if pixels.dtype != np.uint8:
            raise ValueError(f"the pixels are {pixels.dtype}, not bytes")
        if not np.isin(labels, range(CLASS_COUNT)).all():
            raise ValueError(f"its labels run from {labels.min()} to {labels.max()}")
    return Split(np.ascontiguousarray(pixels), labels.astype(np.int64))


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # gzip, tarfile, pickle and scipy each fail in many ways
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise LabellerError(
            f"{path} cannot be read as {kind} ({cause}). Replace it with the original file."
        ) from error
