"""The original ten rounds of 500 on MNIST: Labeller, then scikit-activeml with a skorch LeNet.

Needs the peers: pip install -e ".[peers]". Both start from the same 500 labels, and both times
cover training, choosing and testing in every round, but not imports or reading the files.
"""

from pathlib import Path
from time import perf_counter

import numpy as np
import torch
import typer
from skactiveml.classifier import SkorchClassifier
from skactiveml.pool import UncertaintySampling
from torch import nn

from benchmarks.common import scratch_home
from labeller import simulate
from labeller.images.dataset import DataSet
from labeller.images.sources import SOURCES
from labeller.learning.devices import pick_device

STEP, BUDGET = 500, 5000


class PeerLeNet(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(
            *(nn.Conv2d(1, 20, 5), nn.MaxPool2d(2), nn.ReLU()),
            *(nn.Conv2d(20, 50, 5), nn.MaxPool2d(2), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(800, 256), nn.ReLU(), nn.Dropout(0.5), nn.Linear(256, 10)),
        )


def run_peer(data: DataSet, first: list[int], seed: int, device: str) -> tuple[float, float]:
    torch.manual_seed(seed)
    mean, deviation = data.pool.pixels.mean(), data.pool.pixels.std()
    pool, test = (
        ((split.pixels.transpose(0, 3, 1, 2) - mean) / deviation).astype(np.float32)
        for split in (data.pool, data.test)
    )
    training = {"max_epochs": 20, "batch_size": 64, "optimizer": torch.optim.Adam, "lr": 1e-3}
    training |= {"train_split": None, "verbose": 0, "device": device}
    training |= {"iterator_train__shuffle": True, "iterator_valid__batch_size": 256}
    model = SkorchClassifier(
        PeerLeNet, neural_net_param_dict=training, classes=np.arange(10), missing_label=-1
    )
    strategy = UncertaintySampling("least_confident", missing_label=-1, random_state=seed)
    labels, asked, began = np.full(len(pool), -1), first, perf_counter()
    for count in range(STEP, BUDGET + 1, STEP):
        labels[asked] = data.pool.classes[asked]
        model.fit(pool, labels)
        error = np.mean(model.predict(test) != data.test.classes)
        if count < BUDGET:
            asked = strategy.query(pool, labels, model, fit_clf=False, batch_size=STEP)
    return perf_counter() - began, float(error)


def main(mnist: Path, seeds: int = 1, device: str = "cpu", peer: bool = True) -> None:
    plan = {"strategies": "auto", "start": STEP, "step": STEP, "device": device, "data_dir": mnist}
    with scratch_home():
        simulate("mnist", **plan, budget=STEP, seeds=1)  # torch's start-up, paid for both sides
        ours = simulate("mnist", **plan, budget=BUDGET, seeds=seeds)
        for seed in range(seeds):
            steps = ours.steps("auto", seed)
            print(f"Labeller, seed {seed}: {steps[-1].seconds:.1f} s, {steps[-1].error:.2%} error")
            if peer:
                data = SOURCES["mnist"].read(mnist)
                seconds, error = run_peer(data, steps[0].added, seed, str(pick_device(device)))
                ratio = seconds / steps[-1].seconds
                print(f"scikit-activeml: {seconds:.1f} s, {error:.2%} error; {ratio:.1f}x as long")


if __name__ == "__main__":
    typer.run(main)
