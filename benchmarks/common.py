"""What the benchmarks share."""

import os
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import numpy as np


@contextmanager
def scratch_home() -> Iterator[None]:
    """Keeps a benchmark's projects out of the user's own."""
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with TemporaryDirectory() as folder:
        os.environ["LABELLER_HOME"] = folder
        yield


def report(what: str, values: Sequence[float], unit: str) -> None:
    median, p95, most = np.percentile(values, [50, 95, 100])
    print(f"{what}: median {median:.2f}, p95 {p95:.2f}, most {most:.2f} {unit} (n={len(values)})")
