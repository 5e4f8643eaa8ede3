"""The round: fit, score the pool, choose. Projects and simulations both run this one."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from labeller.learning.classifier import Classifier
from labeller.learning.devices import pick_device
from labeller.learning.learners import LEARNERS
from labeller.learning.lesson import Lesson, Pixels, Progress, SampleIds, quietly
from labeller.learning.scores import Scores
from labeller.learning.settings import Settings
from labeller.learning.strategies import STRATEGIES


@dataclass(frozen=True)
class Round:
    model: Classifier
    scores: Scores
    chosen: SampleIds
    device: str

    def error(self, pixels: Pixels, targets: NDArray[np.int64]) -> float:
        """The fraction of these images that the model gets wrong."""
        logits, _ = self.model.score(pixels)
        return float(np.mean(logits.argmax(axis=1) != targets))


def run_round(
    lesson: Lesson, settings: Settings, count: int, rng: Generator, progress: Progress = quietly
) -> Round:
    """Fits a model and chooses up to `count` samples. On a CPU, `rng` decides everything."""
    device = pick_device(settings.device)
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(rng.integers(2**63))
        model = LEARNERS[settings.learner].fit(lesson, device, rng, progress)

    scores = Scores(
        lesson.labelled,
        lesson.unlabelled,
        settings.temperature,
        lambda: model.score(lesson.pixels, progress),
    )
    count = min(count, len(lesson.unlabelled))
    strategy = STRATEGIES[settings.strategy if lesson.has_contrast and count else "random"]
    return Round(model, scores, strategy(scores, count, rng), str(device))
