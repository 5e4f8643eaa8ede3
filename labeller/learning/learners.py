"""Ways to turn a lesson into a classifier. Each imports torch only when it first runs."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from labeller.learning.lesson import Lesson, Progress

if TYPE_CHECKING:
    import torch

    from labeller.learning.classifier import Classifier
    from labeller.learning.guest import Network

Learner = Callable[[Lesson, "torch.device", Progress], "Classifier"]


def cnn(lesson: Lesson, device: "torch.device", progress: Progress) -> "Classifier":
    """A small, quick network that also learns from the unlabelled images."""
    from labeller.learning.cnn import fit

    return fit(lesson, device, progress)


def lenet(lesson: Lesson, device: "torch.device", progress: Progress) -> "Classifier":
    """The classic LeNet, trained afresh each round on the labels alone."""
    from labeller.learning.lenet import fit

    return fit(lesson, device, progress)


def own_learner(network: "Network") -> Learner:
    """Trains a researcher's module as `lenet` trains its own."""
    from labeller.learning.guest import Guest
    from labeller.learning.lenet import fit

    return partial(fit, network=partial(Guest, network))


LEARNERS: dict[str, Learner] = {"cnn": cnn, "lenet": lenet}
