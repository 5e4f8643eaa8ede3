"""Error against labels: every such table in docs/benchmarks.md. A stopped run resumes."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

from labeller import simulate
from labeller.cli.progress import progress_bar
from labeller.images.sources import SOURCES
from tests.support.data import write_idx

ORIGINAL = {"learner": "lenet", "strategies": "random,confidence", "start": 500, "step": 500}
FEW = {"source": "mnist", "start": 20, "step": 10, "budget": 100}
SVHN = {"source": "svhn", "start": 200, "step": 100, "budget": 1000}
FASHION = {"source": "fashion-mnist"}

# Unless a row says otherwise: the default learner, the strategy `auto`, and three seeds.
ROWS: dict[str, dict[str, Any]] = {
    "original-mnist": {"source": "mnist", **ORIGINAL, "budget": 5000},
    "original-svhn": {"source": "svhn", **ORIGINAL, "budget": 5000},
    "mnist-100": {**FEW, "seeds": 5},
    "mnist-1000": {"source": "mnist", "start": 50, "step": 50, "budget": 1000, "seeds": 5},
    "svhn-1000": SVHN,
    "fashion": {**FASHION, "start": 50, "step": 50, "budget": 700},
    "mnist-100-others": {**FEW, "strategies": "confidence,random"},
    "mnist-100-alone": {**FEW, "strategies": "auto,confidence,random", "self_training": False},
    "imbalanced": {**FEW, "step": 20},
    "imbalanced-alone": {**FEW, "step": 20, "self_training": False},
    "svhn-1000-alone": {**SVHN, "self_training": False},
    "fashion-alone": {**FASHION, "start": 50, "step": 50, "budget": 700, "self_training": False},
    "fashion-lenet": {**FASHION, **ORIGINAL, "strategies": "random", "step": 1500, "budget": 6500},
}


def thin_mnist(data: Path, folder: Path) -> Path:
    """MNIST with each digit's pool cut to between all and a twentieth. The test set stays whole."""
    mnist, rng = SOURCES["mnist"].read(data), np.random.default_rng(0)
    kept = 0.05 ** (rng.permutation(10) / 9)
    pool = mnist.pool[np.flatnonzero(rng.random(len(mnist.pool)) < kept[mnist.pool.classes])]
    write_idx(folder, *((split.pixels[..., 0], split.classes) for split in (pool, mnist.test)))
    return folder


def labels_needed(errors: "pd.Series[float]", target: float) -> float:
    """Where a mean curve first falls to the target, by straight lines between its rounds."""
    best = errors.cummin()
    return float(np.interp(-target, -best, best.index, right=np.inf))


def main(
    data: Annotated[Path, typer.Argument(help="Holds the folders mnist, svhn and fashion-mnist.")],
    out: Path,
    rows: Annotated[list[str], typer.Argument(help=f"Any of: {', '.join(ROWS)}.")],
    device: str = "cpu",
) -> None:
    means = {}
    for row in rows:
        options = {"strategies": "auto", "seeds": 3, "device": device, **ROWS[row]}
        folder = thin_mnist(data, out / "thinned") if row.startswith("imbalanced") else data
        with progress_bar() as progress:
            experiment = simulate(**options, data_dir=folder, out=out / row, progress=progress)
        errors = experiment.curves.groupby(["labels", "strategy"])["error"]
        print(f"\n{row}: test error, per cent")
        print((100 * errors.agg(["mean", "min", "max"])).unstack().round(2))
        print(*(saving.sentence for saving in experiment.savings()), sep="\n")
        means[row] = experiment.curves.groupby("labels")["error"].mean()

    if {"fashion", "fashion-lenet"} <= means.keys():
        for labels in (500, 2000):
            target = means["fashion-lenet"][labels]
            needed = labels_needed(means["fashion"], target)
            print(f"lenet's {target:.2%} at {labels:,}: {needed:.0f} labels, {needed / labels:.0%}")


if __name__ == "__main__":
    typer.run(main)
