"""Runs training steps as fast as the device allows. All that is particular to CUDA is here."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import torch
from torch import Tensor

from labeller.learning.lesson import Progress

WARM_UP = 3
SMALLEST_BATCH = 8

Result = TypeVar("Result")


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """bfloat16 on the cards that have it. It has float32's range, so losses need no scaling."""
    quick = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    # A cached cast would be captured once by a CUDA graph, and then go stale.
    return torch.autocast("cuda" if quick else "cpu", torch.bfloat16, quick, cache_enabled=False)


def with_room(work: Callable[[int], Result], batch: int) -> Result:
    """Does the work at this batch size, or at smaller ones while the device's memory runs out."""
    while batch > SMALLEST_BATCH:
        try:
            return work(batch)
        except RuntimeError as error:  # MPS has no class of its own for this
            if "out of memory" not in str(error):
                raise
            batch //= 2
        torch.cuda.empty_cache()  # only now has the error let go of its tensors
    return work(batch)


def repeat(step: Callable[..., None], plan: Sequence[Tensor], progress: Progress) -> None:
    """Calls `step` once for each row of the tensors in `plan`. It must never wait for the device.

    On CUDA the step is recorded once as a graph, since launching its small kernels one by one
    would take longer than running them.
    """
    device, count = plan[0].device, len(plan[0])
    row = torch.zeros(1, dtype=torch.long, device=device)

    def advance() -> None:
        step(*(column.index_select(0, row)[0] for column in plan))
        row.add_(1)

    run, done = advance, 0
    if device.type == "cuda" and count > WARM_UP:
        run, done = _recorded(advance, device), WARM_UP
    for number in range(done, count):
        progress("Training", number / count)
        run()


def _recorded(advance: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """Takes WARM_UP real steps on a side stream, as recording requires, then records one."""
    with torch.cuda.device(device):
        side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This instance was constructed with capturable")
            for _ in range(WARM_UP):
                advance()
        torch.cuda.current_stream().wait_stream(side)
        with torch.cuda.graph(graph, stream=side):
            advance()
    return graph.replay
