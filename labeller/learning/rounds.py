"""The round: fit, score the pool, choose. Projects and simulations both run this one."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from labeller.errors import LabellerError
from labeller.learning.classifier import Classifier
from labeller.learning.devices import pick_device
from labeller.learning.learners import LEARNERS, Learner
from labeller.learning.lesson import Lesson, Pixels, Progress, SampleIds, quietly
from labeller.learning.scores import Scores
from labeller.learning.settings import Settings
from labeller.learning.strategies import NEED_NO_MODEL, STRATEGIES, Strategy, coverage, random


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
    lesson: Lesson,
    settings: Settings,
    count: int,
    rng: Generator,
    progress: Progress = quietly,
    learner: Learner | None = None,
    strategy: Strategy | None = None,
) -> Round:
    """Fits a model and chooses up to `count` samples. On a CPU, `rng` decides everything.

    A researcher's own `learner` or `strategy` takes the place of the one in the settings.
    """
    device = pick_device(settings.device)
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(rng.integers(2**63))
        model = (learner or LEARNERS[settings.learner])(lesson, device, progress)

    scores = Scores(
        lesson.labelled.copy(),
        lesson.unlabelled.copy(),
        lesson.class_count,
        settings.temperature,
        lesson.atlas.appearance,
        lambda: model.score(lesson.pixels, progress),
        model.sample_logits,
    )
    if not lesson.has_contrast:
        strategy = coverage if settings.strategy in NEED_NO_MODEL else random
    chosen = choose(strategy or STRATEGIES[settings.strategy], scores, count, rng)
    return Round(model, scores, chosen, str(device))


def choose(strategy: Strategy, scores: Scores, count: int, rng: Generator) -> SampleIds:
    """Asks a strategy for as many samples as are left, at most, and holds it to its contract."""
    free = scores.unlabelled.copy()
    if not (count := min(count, len(free))):
        return free[:0]
    chosen = np.asarray(strategy(scores, count, rng))
    good = len(np.intersect1d(chosen, free)) if chosen.dtype.kind in "iu" else 0
    if chosen.shape != (count,) or good != count:
        raise LabellerError(
            f"A strategy must return {count:,} distinct ids from scores.unlabelled. This one "
            f"returned an array of shape {chosen.shape}, with {good:,} such ids."
        )
    return chosen.astype(np.int64)
