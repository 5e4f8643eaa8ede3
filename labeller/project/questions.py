"""What to ask next, and what the model guesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from labeller.learning.scores import probabilities
from labeller.learning.settings import Settings
from labeller.learning.strategies import NEED_NO_MODEL, is_early
from labeller.pool.cache import read_array
from labeller.project.classes import meanings
from labeller.store import classes, projects, rounds
from labeller.store.database import Transaction

GUESSES = 3


@dataclass(frozen=True)
class Question:
    sample: int
    why: str  # a strategy's name, "audit" or "skipped"
    guesses: list[tuple[int, float]]  # class id and probability, likeliest first


def read_settings(tx: Transaction) -> Settings:
    return Settings(**projects.read(tx).settings)


def logits_file(folder: Path, number: int) -> Path:
    return folder / "model" / f"{number}-logits.npy"


def learned_classes(meanings: Sequence[tuple[int, int | None]]) -> list[int]:
    """The class id of each of a model's outputs."""
    return sorted({meaning for _, meaning in meanings if meaning is not None})


def next_samples(tx: Transaction, count: int) -> list[tuple[int, str]]:
    """With reasons: the strategy's choice, random order, the audit, and then what was skipped."""
    reason = _queue_reason(tx)
    whys = dict.fromkeys(rounds.queued(tx, count), reason) if reason else {}
    for why in ("random", "audit"):
        if len(whys) < count:
            for sample in rounds.unanswered(tx, why == "audit", count):
                whys.setdefault(sample, why)
    if len(whys) < count:
        whys |= {s: "audit" if audit else "skipped" for s, audit in rounds.skipped(tx, count)}
    return list(whys.items())[:count]


def with_guesses(tx: Transaction, folder: Path, asked: Sequence[tuple[int, str]]) -> list[Question]:
    """Pairs of a sample and a reason, as questions. Audit samples are asked blind."""
    class_ids, table = class_probabilities(tx, folder, [sample for sample, _ in asked])
    best = np.argsort(-table, axis=1, kind="stable")[:, :GUESSES].tolist()
    return [
        Question(sample, why, [(class_ids[i], row[i].item()) for i in top if why != "audit"])
        for (sample, why), row, top in zip(asked, table, best, strict=True)
    ]


def class_probabilities(
    tx: Transaction, folder: Path, samples: list[int]
) -> tuple[list[int], NDArray[np.float64]]:
    """Class ids, and a table of samples x those classes. It follows merges since the round."""
    latest = rounds.latest(tx)
    logits = read_array(logits_file(folder, latest.number)) if latest else None
    if latest is None or logits is None:
        return [], np.empty((len(samples), 0))
    now = meanings(classes.every(tx))
    class_ids = learned_classes([(given, now[given]) for given in learned_classes(latest.meanings)])
    columns = {class_id: column for column, class_id in enumerate(class_ids)}
    learned = probabilities(logits[samples])
    table = np.zeros((len(learned), len(class_ids)))
    for given, values in zip(learned_classes(latest.meanings), learned.T, strict=True):
        if (heir := now[given]) is not None:
            table[:, columns[heir]] += values
    return class_ids, table


def _queue_reason(tx: Transaction) -> str | None:
    """The strategy that filled the queue, or None if the queue is not to be used."""
    if not (latest := rounds.latest(tx)):
        return "coverage" if read_settings(tx).strategy in NEED_NO_MODEL else None
    strategy: str = latest.settings["strategy"]
    early = is_early(latest.labels, len(learned_classes(latest.meanings)))
    return "coverage" if strategy == "auto" and early else strategy
