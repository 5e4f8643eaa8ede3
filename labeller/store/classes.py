"""Classes, and their example images."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, insert, select, update

from labeller.store.database import Transaction
from labeller.store.tables import answers, classes, examples, samples


@dataclass(frozen=True)
class ClassRow:
    id: int
    name: str
    position: int
    key: str | None
    note: str
    retired: bool
    merged_into: int | None
    origin: int | None

    @property
    def active(self) -> bool:
        return not self.retired and self.merged_into is None


def every(tx: Transaction) -> list[ClassRow]:
    return [ClassRow(*row) for row in tx.execute(select(classes).order_by(classes.c.position))]


def add(tx: Transaction, name: str, position: int, origin: int | None) -> int:
    values = {"name": name, "position": position, "origin": origin, "note": "", "retired": False}
    new: int = tx.execute(insert(classes).values(values).returning(classes.c.id)).scalar_one()
    return new


def change(tx: Transaction, class_id: int, **values: Any) -> None:
    tx.execute(update(classes).where(classes.c.id == class_id).values(values))


def example_samples(tx: Transaction) -> list[tuple[int, int]]:
    """Pairs of a class, as it was given, and a sample."""
    marked = answers.c.event_id.in_(select(examples))
    query = select(answers.c.class_id, answers.c.sample_id).where(marked)
    return [(class_id, sample) for class_id, sample in tx.execute(query.order_by("event_id"))]


def mark_example(tx: Transaction, sample: int, marked: bool) -> None:
    event = select(answers.c.event_id).where(
        answers.c.sample_id == sample, answers.c.verdict == "label"
    )
    tx.execute(delete(examples).where(examples.c.event_id.in_(event)))
    if marked:
        tx.execute(insert(examples).from_select(["event_id"], event))


def latest_samples(tx: Transaction, class_ids: list[int], count: int) -> list[int]:
    """The samples most recently given any of these classes, leaving out the audit's."""
    query = (
        select(answers.c.sample_id)
        .join(samples)
        .where(answers.c.class_id.in_(class_ids), samples.c.audit.is_(False))
        .order_by(answers.c.event_id.desc())
    )
    return list(tx.scalars(query.limit(count)))
