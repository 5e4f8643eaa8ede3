"""When a project's next round is due, and running it."""

from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter

import numpy as np

from labeller.learning.lesson import Lesson, Memory, Progress
from labeller.learning.picking import cover
from labeller.learning.settings import Settings
from labeller.learning.strategies import NEED_NO_MODEL
from labeller.learning.weights import read_weights, write_weights
from labeller.pool.cache import Pool, read_array, write_array
from labeller.project.classes import meanings
from labeller.project.questions import learned_classes, logits_file, read_settings
from labeller.store import classes, labels, projects, rounds
from labeller.store.database import Database, Transaction
from labeller.store.rounds import RoundRow

# A round queues more than a round's worth, since labelling goes on while the next one trains.
SHORTEST_QUEUE = 300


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


class Trainer:
    """Runs one project's rounds. It keeps the atlas between them."""

    def __init__(self, database: Database, folder: Path, pool: Pool) -> None:
        from labeller.learning.atlas import Atlas

        self._database, self._folder, self._pool = database, folder, pool
        with database.read() as tx:
            self._seed = int(projects.read(tx).id, 16)
            self._atlas = Atlas(pool.pixels, np.array(projects.outside_audit(tx), np.int64))

    def open_queue(self) -> None:
        """Before any round, queues samples that cover the pool, if the strategy wants that."""
        with self._database.read() as tx:
            wanted = read_settings(tx).strategy in NEED_NO_MODEL
            if not wanted or rounds.latest(tx) or rounds.queued(tx, 1):
                return
            lesson, _ = self._lesson(tx)
        if len(lesson.unlabelled):
            known, rng = (lesson.labelled, lesson.unlabelled), np.random.default_rng(self._seed)
            chosen = cover(self._atlas.appearance, *known, SHORTEST_QUEUE, rng)
            with self._database.write() as tx:
                rounds.replace_queue(tx, chosen.tolist())

    def train(self, progress: Progress) -> RoundRow | None:
        """One round, on the labels as they stand. The database is free while it runs."""
        from labeller.learning.rounds import run_round

        began = perf_counter()
        with self._database.read() as tx:
            settings, latest, rows = read_settings(tx), rounds.latest(tx), classes.every(tx)
            (lesson, outputs), last_event = self._lesson(tx), labels.last_event(tx)
        if not lesson.has_contrast:
            return None

        number = latest.number + 1 if latest else 1
        lesson = replace(lesson, memory=self._memory(latest, settings, outputs) if latest else None)
        count = max(2 * settings.round_size, SHORTEST_QUEUE)
        rng = np.random.default_rng([self._seed, number])
        result = run_round(lesson, settings, count, rng, progress)

        # Only test images of the classes that this project has can be marked.
        test, by_origin = self._pool.test, {row.origin: outputs.get(row.id, -1) for row in rows}
        truth = np.array([by_origin.get(origin, -1) for origin in test.classes.tolist()])
        known = truth >= 0
        error = result.error(test.pixels[known], truth[known]) if known.any() else None

        write_array(logits_file(self._folder, number), result.scores.logits)
        write_weights(self._weights_file(number), result.model.weights())
        with self._database.write() as tx:
            rounds.replace_queue(tx, result.chosen.tolist())
            finished = rounds.add(
                tx,
                number=number,
                labels=len(lesson.labelled),
                error=error,
                seconds=perf_counter() - began,
                device=result.device,
                settings=asdict(settings),
                meanings=list(meanings(rows).items()),
                last_event=last_event,
            )
        # The previous round's files stay, for a reader who looked just before this one ended.
        for file in self._weights_file(number).parent.iterdir():
            if not file.name.startswith((f"{number}-", f"{number - 1}-")):
                file.unlink()
        return finished

    def _lesson(self, tx: Transaction) -> tuple[Lesson, dict[int, int]]:
        """Also gives, for each class id that is learned, the model's output for it."""
        meaning = list(meanings(classes.every(tx)).items())
        places = {class_id: place for place, class_id in enumerate(learned_classes(meaning))}
        outputs = {given: places[heir] for given, heir in meaning if heir is not None}
        standing = labels.standing(tx, with_audit=False)
        pairs = [(sample, outputs[given]) for sample, given in standing if given in outputs]
        labelled, targets = np.array(pairs, np.int64).reshape(-1, 2).T.copy()
        unlabelled = np.sort(np.array(rounds.unanswered(tx, audit=False), np.int64))
        known = (labelled, targets, len(places), unlabelled, read_settings(tx).self_training)
        return Lesson(self._pool.pixels, self._atlas, *known), outputs

    def _memory(self, last: RoundRow, now: Settings, outputs: dict[int, int]) -> Memory | None:
        then = Settings(**last.settings)
        alike = (then.learner, then.self_training) == (now.learner, now.self_training)
        if not alike or not (weights := read_weights(self._weights_file(last.number))):
            return None
        heirs = np.array([outputs.get(class_id, -1) for class_id in learned_classes(last.meanings)])
        return Memory(weights, heirs, read_array(logits_file(self._folder, last.number)))

    def _weights_file(self, number: int) -> Path:
        return logits_file(self._folder, number).with_name(f"{number}-weights.safetensors")
