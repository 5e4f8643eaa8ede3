"""Ways to choose which samples to ask about. Each returns the most wanted first."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.random import Generator
from numpy.typing import NDArray

from labeller.learning.lesson import Floats, SampleIds
from labeller.learning.picking import cover, spread_out
from labeller.learning.scores import Scores, margins, probabilities

Strategy = Callable[[Scores, int, Generator], SampleIds]

EARLY_LABELS_A_CLASS = 4
SHORTLIST = 500
DRAWS = 20


def auto(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """Coverage while labels are very few. Then the lowest margins, spread over the features."""
    if is_early(len(scores.labelled), scores.class_count):
        return coverage(scores, count, rng)
    lead = margins(probabilities(scores.logits))
    shortlist = scores.lowest_unlabelled(lead, max(SHORTLIST, 3 * count))
    points = scores.features[shortlist] - scores.features[shortlist].mean(axis=0)
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
    doubt = 1 - lead[shortlist]
    return shortlist[spread_out(lambda row: 2 - 2 * points @ points[row], doubt, 0, count, rng)]


def confidence(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """The samples whose likeliest class is least likely (Wang and Shang, 2014)."""
    likeliest = probabilities(scores.logits, scores.temperature).max(axis=1)
    return scores.lowest_unlabelled(likeliest, count)


def margin(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """The samples whose two likeliest classes are closest (Scheffer et al., 2001)."""
    return scores.lowest_unlabelled(margins(probabilities(scores.logits)), count)


def entropy(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """The samples whose probabilities are most spread out (Shannon, 1948)."""
    return scores.lowest_unlabelled(-_entropies(probabilities(scores.logits)), count)


def bald(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """The samples that variants of the model disagree on most (Houlsby et al., 2011)."""
    mean, own_doubt = np.zeros(scores.logits.shape), np.zeros(len(scores.logits))
    for _ in range(DRAWS):
        chances = probabilities(scores.sampled_logits(rng))
        mean += chances / DRAWS
        own_doubt += _entropies(chances) / DRAWS
    return scores.lowest_unlabelled(own_doubt - _entropies(mean), count)


def badge(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """Samples with large and varied gradients at the head (Ash et al., 2020).

    A gradient is the outer product of a miss and a feature vector. Two gradients' dot product is
    the product of their factors' dot products, so no gradient is ever built.
    """
    features = scores.features[scores.unlabelled]
    misses = probabilities(scores.logits[scores.unlabelled]).astype(np.float32)
    misses[np.arange(len(misses)), misses.argmax(axis=1)] -= 1
    sizes = np.vecdot(misses, misses) * np.vecdot(features, features)

    def distances(row: int) -> Floats:
        found: Floats = sizes + sizes[row] - 2 * (misses @ misses[row]) * (features @ features[row])
        return found

    rows = spread_out(distances, np.ones(len(sizes)), int(sizes.argmax()), count, rng)
    return scores.unlabelled[rows]


def coverage(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """Typical samples from the parts of the pool that have no label near (Bae et al., 2024)."""
    return cover(scores.appearance, scores.labelled, scores.unlabelled, count, rng)


def random(scores: Scores, count: int, rng: Generator) -> SampleIds:
    """Any samples: the order to beat."""
    return rng.permutation(scores.unlabelled)[:count]


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy
    for strategy in (auto, confidence, margin, entropy, bald, badge, coverage, random)
}
NEED_NO_MODEL = ("auto", "coverage")  # they can choose before there are labels to learn from

# Ends the sentence "An image ...", on screens and in help.
REASONS = {
    "auto": "that the model is unsure of, and unlike the others asked",
    "confidence": "that the model is least sure of",
    "margin": "that has the model torn between two classes",
    "entropy": "that could, for the model, be one of many classes",
    "bald": "that variants of the model disagree on",
    "badge": "that would change the model a lot, in a new way",
    "coverage": "typical of a group that has no label yet",
    "random": "picked at random",
}


def is_early(labels: int, class_count: int) -> bool:
    return labels < EARLY_LABELS_A_CLASS * class_count


def _entropies(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    found: NDArray[np.float64] = scipy.special.entr(chances).sum(axis=1)
    return found
