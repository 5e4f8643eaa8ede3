"""Ways to choose which samples to ask about. Each returns the most wanted first."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from labeller.learning.lesson import SampleIds
from labeller.learning.scores import Scores, probabilities

Strategy = Callable[[Scores, int, Generator], SampleIds]


def margin(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """The samples whose two likeliest classes are closest (Scheffer et al., 2001)."""
    ranked = np.sort(probabilities(scores.logits), axis=1)
    return scores.lowest_unlabelled(ranked[:, -1] - ranked[:, -2], count)


def confidence(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """The samples whose likeliest class is least likely (Wang and Shang, 2014)."""
    likeliest = probabilities(scores.logits, scores.temperature).max(axis=1)
    return scores.lowest_unlabelled(likeliest, count)


def random(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """Any samples: the order to beat."""
    return rng.permutation(scores.unlabelled)[:count]


STRATEGIES: dict[str, Strategy] = {"margin": margin, "confidence": confidence, "random": random}

# Ends the sentence "It asks about images ...", on screens and in help.
REASONS = {
    "margin": "where the model is torn between two classes",
    "confidence": "that the model is least sure of",
    "random": "picked at random",
}
