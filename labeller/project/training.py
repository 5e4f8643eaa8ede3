"""When a project's next round is due, and running it."""

from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter

import numpy as np

from labeller.learning.lesson import Lesson, Progress
from labeller.learning.settings import Settings
from labeller.pool.cache import Pool, write_array
from labeller.project.classes import meanings
from labeller.project.questions import learned_classes, logits_file
from labeller.store import classes, labels, projects, rounds
from labeller.store.database import Database, Transaction
from labeller.store.rounds import RoundRow

# A round queues more than a round's worth, since labelling goes on while the next one trains.
SHORTEST_QUEUE = 300


def read_settings(tx: Transaction) -> Settings:
    return Settings(**projects.read(tx).settings)


def fresh_labels(tx: Transaction) -> int:
    """Labels that the model has not yet learned from."""
    latest = rounds.latest(tx)
    return labels.count_since(tx, latest.last_event if latest else 0)


def is_due(tx: Transaction, folder: Path) -> bool:
    latest, settings, now = rounds.latest(tx), read_settings(tx), meanings(classes.every(tx))
    if len({now[class_id] for class_id in labels.classes_in_use(tx)} - {None}) < 2:
        return False
    fresh = fresh_labels(tx)
    if fresh >= settings.round_size or (fresh and not rounds.unanswered(tx, False, 1)):
        return True
    return latest is not None and (
        replace(Settings(**latest.settings), round_size=settings.round_size) != settings
        or any(now[given] != meaning for given, meaning in latest.meanings)
        or not logits_file(folder, latest.number).exists()
    )


def train(database: Database, folder: Path, pool: Pool, progress: Progress) -> RoundRow | None:
    """One round, on the labels as they stand. The database is free while it runs."""
    with database.read() as tx:
        seed, settings, latest = int(projects.read(tx).id, 16), read_settings(tx), rounds.latest(tx)
        rows, last_event = classes.every(tx), labels.last_event(tx)
        standing = labels.standing(tx, with_audit=False)
        unlabelled = np.sort(np.array(rounds.unanswered(tx, audit=False), dtype=np.int64))

    meaning = list(meanings(rows).items())
    outputs = {class_id: output for output, class_id in enumerate(learned_classes(meaning))}
    target = {given: outputs[heir] for given, heir in meaning if heir is not None}
    pairs = [(sample, target[given]) for sample, given in standing if given in target]
    labelled, targets = np.array(pairs, dtype=np.int64).reshape(-1, 2).T.copy()
    lesson = Lesson(pool.pixels, labelled, targets, len(outputs), unlabelled)
    if not lesson.has_contrast:
        return None

    progress("Starting", 0)
    from labeller.learning.rounds import run_round

    began, number = perf_counter(), latest.number + 1 if latest else 1
    count = max(2 * settings.round_size, SHORTEST_QUEUE)
    result = run_round(lesson, settings, count, np.random.default_rng([seed, number]), progress)

    # Only test images of the classes that this project has can be marked.
    by_origin = {row.origin: target[row.id] for row in rows if row.id in target}
    truth = np.array([by_origin.get(origin, -1) for origin in pool.test.classes.tolist()])
    known = truth >= 0
    error = result.error(pool.test.pixels[known], truth[known]) if known.any() else None

    scores = logits_file(folder, number)
    write_array(scores, result.scores.logits)
    result.model.save(scores.with_name(f"{number}-weights.safetensors"))
    with database.write() as tx:
        finished = rounds.add(
            tx,
            result.chosen.tolist(),
            number=number,
            labels=len(labelled),
            error=error,
            seconds=perf_counter() - began,
            device=result.device,
            settings=asdict(settings),
            meanings=meaning,
            last_event=last_event,
        )
    # The previous round's files stay, for a reader who looked just before this one ended.
    for file in scores.parent.iterdir():
        if not file.name.startswith((f"{number}-", f"{number - 1}-")):
            file.unlink()
    return finished
