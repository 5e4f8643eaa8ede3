"""Chooses where torch computes."""

import torch

from labeller.errors import LabellerError


def pick_device(name: str) -> torch.device:
    """The device of that name. "auto" is CUDA, else Apple's MPS, else the CPU."""
    counts = {
        "cuda": torch.cuda.device_count() if torch.cuda.is_available() else 0,
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    present = [kind for kind, count in counts.items() if count]
    kind, _, index = (present[0] if name == "auto" else name).partition(":")
    if int(index or 0) >= counts[kind]:
        raise LabellerError(
            f'This computer has no device "{name}". Choose from: auto, {", ".join(present)}.'
        )
    return torch.device(kind, int(index)) if index else torch.device(kind)
