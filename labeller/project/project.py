"""The project: all that the pages, the routes and the command line do goes through here."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from labeller.errors import LabellerError
from labeller.images.sources import source_named
from labeller.learning.lesson import Progress, quietly
from labeller.learning.settings import Settings
from labeller.paths import absolute, home
from labeller.pool.cache import Pool, digests, read_pool, write_pool
from labeller.project import questions, training
from labeller.project.classes import Class, Classes, describe, heirs
from labeller.project.creation import DATABASE, POOL, create_project, project_folder
from labeller.project.questions import Question
from labeller.store import classes, labels, projects, rounds
from labeller.store.database import Database, Transaction
from labeller.store.labels import Action, Answer
from labeller.store.rounds import RoundRow


@dataclass(frozen=True)
class Status:
    images: int
    labelled: int
    skipped: int
    unsure: int
    unreadable: int
    missing: int
    audit: int
    rounds: int
    error: float | None  # the latest model's, on the test split
    fresh: int  # labels since the latest round
    settings: Settings


@dataclass(frozen=True)
class Desk:
    """All that a person needs in order to label, as it stood at one moment."""

    status: Status
    classes: list[Class]
    upcoming: list[Question]
    undoable: list[tuple[Answer, Question]]
    redoable: list[tuple[Answer, Question]]


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._database = Database(folder / DATABASE)
        self._file = (folder / DATABASE).stat()
        with self._database.read() as tx:
            row = projects.read(tx)
        self.id, self.name, self.source = row.id, row.name, source_named(row.source)
        self.data_dir = Path(row.data_dir) if row.data_dir else None
        self.classes = Classes(self._database, self.source.classes)
        self.annotator = "owner"

    @classmethod
    def create(
        cls,
        name: str,
        source: str,
        classes: Sequence[str] | None = None,
        settings: Settings | None = None,
        data_dir: str | Path | None = None,
    ) -> "Project":
        """A new project, with the source's own classes unless others are given."""
        found, folder = source_named(source), absolute(data_dir) if data_dir else None
        return cls(
            create_project(name, found, classes or found.classes, settings or Settings(), folder)
        )

    @classmethod
    def open(cls, name: str) -> "Project":
        if not cls.exists(name):
            known = ", ".join(f'"{project.name}"' for project in cls.all()[0])
            advice = f"Choose from: {known}." if known else "Make one with: labeller new"
            raise LabellerError(f'There is no project "{name}". {advice}')
        return cls(project_folder(name))

    @staticmethod
    def exists(name: str) -> bool:
        return project_folder(name).exists()

    @classmethod
    def all(cls) -> tuple[list["Project"], list[LabellerError]]:
        """The projects, the last used first, and why any others could not be opened."""
        found, problems = [], []
        for folder in home("projects").glob("[!.]*/"):
            try:
                found.append(cls(folder))
            except LabellerError as problem:
                problems.append(problem)
        return sorted(found, key=lambda project: project.last_used, reverse=True), problems

    @property
    def is_present(self) -> bool:
        """False once its database has been deleted, moved or replaced."""
        path = self.folder / DATABASE
        return path.exists() and os.path.samestat(path.stat(), self._file)

    @property
    def has_source_classes(self) -> bool:
        """Whether its classes are just the source's own, so that a simulation does the same job."""
        with self._database.read() as tx:
            origins = [row.origin for row in classes.every(tx) if row.active]
        return Counter(origins) == Counter(range(len(self.source.classes)))

    @property
    def last_used(self) -> datetime:
        with self._database.read() as tx:
            return projects.last_used(tx)

    @property
    def settings(self) -> Settings:
        with self._database.read() as tx:
            return questions.read_settings(tx)

    def configure(self, **changes: Any) -> None:
        """Changes settings. If that changes what the model would choose, a round falls due."""
        with self._database.write() as tx:
            projects.save_settings(tx, asdict(replace(questions.read_settings(tx), **changes)))

    @cached_property
    def pool(self) -> Pool:
        """The images. If their cache is gone, it is rebuilt from the same originals."""
        if pool := read_pool(self.folder / POOL):
            return pool
        data = self.source.read(self.data_dir)
        with self._database.read() as tx:
            if digests(data.pool.pixels) != projects.digests(tx):
                raise LabellerError(
                    f"The files of {self.source.title} in {self.data_dir or 'the downloads'} are "
                    f'not those that "{self.name}" was made from. Put the first ones back.'
                )
        return write_pool(self.folder / POOL, data)

    def status(self) -> Status:
        with self._database.read() as tx:
            return _status(tx)

    def next_questions(self, count: int = 1) -> list[Question]:
        with self._database.read() as tx:
            return questions.with_guesses(tx, self.folder, questions.next_samples(tx, count))

    def desk(self, ahead: int, behind: int) -> Desk:
        with self._database.read() as tx:
            undoable = labels.undoable(tx, self.annotator, behind)
            redoable = labels.redoable(tx, self.annotator, behind)
            asked = [(answer.sample, answer.why) for answer in undoable + redoable]
            asked += questions.next_samples(tx, ahead)
            found = iter(questions.with_guesses(tx, self.folder, asked))
            past = [[(answer, next(found)) for answer in each] for each in (undoable, redoable)]
            return Desk(_status(tx), describe(tx), list(found), *past)

    def apply(self, *actions: Action) -> None:
        """Saves answers, undos and redos in order, all or none. Repeats change nothing."""
        with self._database.write() as tx:
            for action in actions:
                labels.apply(tx, action, self.annotator)

    def label(self, sample: int, class_name: str) -> None:
        self.apply(Answer(uuid4().hex, "label", int(sample), self.classes.named(class_name).id))

    def labels(self) -> dict[int, str]:
        """Each labelled sample's class."""
        with self._database.read() as tx:
            rows, standing = classes.every(tx), labels.standing(tx, with_audit=True)
        heir, name = heirs(rows), {row.id: row.name for row in rows}
        return {sample: name[heir[class_id]] for sample, class_id in standing}

    def probabilities(self, sample: int) -> dict[str, float]:
        """The latest model's opinion of a sample, by class. Empty before the first round."""
        with self._database.read() as tx:
            name = {row.id: row.name for row in classes.every(tx)}
            class_ids, table = questions.class_probabilities(tx, self.folder, [sample])
        return dict(zip((name[class_id] for class_id in class_ids), table[0].tolist(), strict=True))

    def rounds(self) -> list[RoundRow]:
        with self._database.read() as tx:
            return rounds.every(tx)

    def is_due(self) -> bool:
        """Whether enough has changed for another round."""
        with self._database.read() as tx:
            return training.is_due(tx, self.folder)

    def train(self, progress: Progress = quietly) -> RoundRow | None:
        """Runs a round. There is none, and None comes back, until two classes have labels."""
        with FileLock(self.folder / "round.lock"):
            return self._trainer.train(progress)

    def open_queue(self) -> None:
        """Chooses the first questions well, before there is a model. It takes a few seconds."""
        with FileLock(self.folder / "round.lock"):
            self._trainer.open_queue()

    @cached_property
    def _trainer(self) -> training.Trainer:
        return training.Trainer(self._database, self.folder, self.pool)

    def close(self) -> None:
        self._database.close()

    def delete(self) -> None:
        """Removes the project with its labels. The source's files stay."""
        self.close()
        shutil.rmtree(self.folder.rename(self.folder.with_name(f".deleted-{self.id}")))


def _status(tx: Transaction) -> Status:
    totals, latest = Counter[str](), rounds.latest(tx)
    for (verdict, _), total in labels.tally(tx).items():
        totals[verdict] += total
    return Status(
        images=projects.sample_count(tx),
        labelled=totals["label"],
        skipped=totals["skip"],
        unsure=totals["unsure"],
        unreadable=0,  # a public data set is read whole or refused
        missing=0,
        audit=projects.audit_count(tx),
        rounds=latest.number if latest else 0,
        error=latest.error if latest else None,
        fresh=training.fresh_labels(tx),
        settings=questions.read_settings(tx),
    )
