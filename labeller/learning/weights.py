"""A model's weights on disk."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from labeller.files import replacing


def write_weights(path: Path, weights: dict[str, NDArray[Any]]) -> None:
    with replacing(path) as draft:
        draft.write_bytes(save(weights))


def read_weights(path: Path) -> dict[str, NDArray[Any]] | None:
    """None if the file is missing or damaged: the next model then starts afresh."""
    try:
        return load(path.read_bytes())
    except (FileNotFoundError, SafetensorError):
        return None
