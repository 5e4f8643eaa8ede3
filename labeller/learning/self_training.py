"""Guesses at unlabelled samples' classes that are safe enough to learn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from labeller.learning.lesson import Floats, Lesson, SampleIds
from labeller.learning.scores import margins

SURE = 0.7
TRUST, MASTERY = 0.75, 0.95  # of the pool that a model must be sure of, to count as each
USUAL_SHARE, MASTERY_SHARE = 0.9, 0.98  # the most of a predicted class that is taken
DISPUTE = 0.2  # of a class's labels, confidently contradicted, that discredits its guesses

MAP_LABELS_A_CLASS = 30  # the atlas's say fades to nothing as the labels reach this many
MAP_TRUST = 0.5  # how much of the way from chance to perfect it must get on held-out labels
MAP_SHARE = 0.8  # the least that is taken when it passes
FOLDS, JUDGES = 5, 60


@dataclass(frozen=True)
class Guesses:
    samples: SampleIds  # one that should be seen more often is listed more often
    targets: NDArray[np.int64]
    trusted: bool = False  # whether they may move the boundaries, or only shape the features


NO_GUESSES = Guesses(np.empty(0, np.int64), np.empty(0, np.int64))


def guess(lesson: Lesson, opinions: Floats | None) -> Guesses:
    """From the previous model's probabilities, if there is one, and from the atlas.

    The surest of each predicted class are taken (Zou et al., 2018). The less sure the model is of
    the pool, the fewer, and fewer still of the classes that it finds hardest.
    """
    samples, taught = lesson.unlabelled, np.unique(lesson.targets)
    if len(taught) < 2 or not len(samples):
        return NO_GUESSES
    beliefs = np.zeros((len(samples), lesson.class_count), np.float32)
    share, ease = 0.0, np.ones(lesson.class_count)
    if opinions is not None:
        beliefs = opinions[samples]
        predicted, sure = beliefs.argmax(axis=1), beliefs.max(axis=1) > SURE
        share = sure.mean()
        for each in np.unique(predicted[sure]):
            ease[each] = min(1, sure[predicted == each].mean() / share) ** 3
        beliefs[_disputed(lesson, opinions)[predicted]] = 0

    say = (1 - len(lesson.labelled) / (MAP_LABELS_A_CLASS * len(taught))) / 2
    mapped = _atlas_opinions(lesson) if say > 0 else None
    # Trust is the model's to earn. On the atlas's word alone, it would learn the atlas's mistakes.
    trusted, mastered = bool(share >= TRUST), mapped is None and share >= MASTERY
    if mapped is not None:
        samples, own, on_map = np.intersect1d(samples, lesson.atlas.samples, return_indices=True)
        beliefs = (1 - say) * beliefs[own] + say * mapped[on_map]
        beliefs /= beliefs.sum(axis=1, keepdims=True) + 1e-12
        share = max(share, MAP_SHARE)

    targets, lead = beliefs.argmax(axis=1), margins(beliefs)
    surest = np.argsort(-lead, kind="stable")[: np.count_nonzero(lead)]
    shares = np.minimum(share * ease, MASTERY_SHARE if mastered else USUAL_SHARE)
    taken = []
    for each in taught:
        members = surest[targets[surest] == each]
        members = members[: int(len(members) * shares[each])]
        # A master learns little from the easy ones, so its hardest quarter count five times.
        taken += [members, *[members[len(members) * 3 // 4 :]] * (4 if mastered else 0)]
    rows = np.concatenate(taken)
    return Guesses(samples[rows], targets[rows], trusted)


def _disputed(lesson: Lesson, opinions: Floats) -> NDArray[np.bool_]:
    """For each class, whether the labels show that the model has mistaken another for it.

    That happens when a class is added or labels are corrected. Without this, the model's
    thousands of old guesses would outvote the person's few new labels.
    """
    said = opinions[lesson.labelled]
    guesses = said.argmax(axis=1)
    wrong = (guesses != lesson.targets) & (said.max(axis=1) > SURE)
    counts = [np.bincount(each, minlength=lesson.class_count) for each in (guesses[wrong], guesses)]
    return counts[0] > DISPUTE * counts[1]


def _atlas_opinions(lesson: Lesson) -> Floats | None:
    """Probabilities for the mapped samples, or None if the atlas fails on held-out labels."""
    rows = lesson.atlas.rows(lesson.labelled)
    taught, columns = np.unique(lesson.targets, return_inverse=True)
    # The earliest labels judge it: later ones were asked for because they are hard.
    order = np.arange(len(rows))
    folds = np.where(order < JUDGES, order % FOLDS, -1)
    seeds = np.zeros((len(lesson.atlas.samples), FOLDS + 1, len(taught)), np.float32)
    for fold in range(FOLDS + 1):  # the last holds nothing out
        seeds[rows[folds != fold], fold, columns[folds != fold]] = 1
    mass = lesson.atlas.spread(seeds.reshape(len(seeds), -1)).reshape(seeds.shape)
    mass /= mass.sum(axis=0) + 1e-12

    judges = order[(folds >= 0) & (seeds.sum(axis=0)[folds, columns] > 0)]
    right = mass[rows[judges], folds[judges]].argmax(axis=1) == columns[judges]
    chance = np.sum((np.bincount(columns) / len(columns)) ** 2)
    if not len(judges) or right.mean() - chance < MAP_TRUST * (1 - chance):
        return None
    opinions = np.zeros((len(seeds), lesson.class_count), np.float32)
    opinions[:, taught] = mass[:, -1] / (mass[:, -1].sum(axis=1, keepdims=True) + 1e-12)
    return opinions
