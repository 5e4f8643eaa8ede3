"""Ways to turn a lesson into a classifier. Each is imported, with torch, when it first runs."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from numpy.random import Generator

from labeller.learning.lesson import Lesson, Progress

if TYPE_CHECKING:
    import torch

    from labeller.learning.classifier import Classifier


@dataclass(frozen=True)
class Learner:
    summary: str
    module: str  # has a function `fit`, with the arguments of the method below

    def fit(
        self, lesson: Lesson, device: "torch.device", rng: Generator, progress: Progress
    ) -> "Classifier":
        model: Classifier = import_module(self.module).fit(lesson, device, rng, progress)
        return model


LEARNERS = {
    "lenet": Learner("the classic LeNet, trained afresh each round", "labeller.learning.lenet"),
}
