"""Finished rounds, and the queue that the latest one left."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, insert, select

from labeller.store.database import Transaction
from labeller.store.tables import answers, queue, rounds, samples


@dataclass(frozen=True)
class RoundRow:
    number: int
    labels: int
    error: float | None
    seconds: float
    device: str
    settings: dict[str, Any]
    meanings: list[tuple[int, int | None]]
    last_event: int
    finished: datetime


def replace_queue(tx: Transaction, chosen: Sequence[int]) -> None:
    tx.execute(delete(queue))
    if chosen:
        rows = [{"position": place, "sample_id": sample} for place, sample in enumerate(chosen)]
        tx.execute(insert(queue), rows)


def add(tx: Transaction, **values: Any) -> RoundRow:
    return RoundRow(**tx.execute(insert(rounds).values(values).returning(rounds)).one()._mapping)


def every(tx: Transaction) -> list[RoundRow]:
    return [RoundRow(*row) for row in tx.execute(select(rounds).order_by(rounds.c.number))]


def latest(tx: Transaction) -> RoundRow | None:
    row = tx.execute(select(rounds).order_by(rounds.c.number.desc()).limit(1)).first()
    return RoundRow(*row) if row else None


def queued(tx: Transaction, count: int) -> list[int]:
    query = select(queue.c.sample_id).where(_unanswered(queue.c.sample_id))
    return list(tx.scalars(query.order_by(queue.c.position).limit(count)))


def unanswered(tx: Transaction, audit: bool, count: int | None = None) -> list[int]:
    """Samples with no answer, from the audit or from the rest, in their fixed random order."""
    query = select(samples.c.id).where(samples.c.audit.is_(audit), _unanswered(samples.c.id))
    return list(tx.scalars(query.order_by(samples.c.position).limit(count)))


def skipped(tx: Transaction, count: int) -> list[tuple[int, bool]]:
    """Skipped samples, longest ago first, each with whether it is in the audit."""
    query = select(samples.c.id, samples.c.audit).join(answers).where(answers.c.verdict == "skip")
    rows = tx.execute(query.order_by(answers.c.event_id).limit(count))
    return [(sample, audit) for sample, audit in rows]


def _unanswered(sample_id: ColumnElement[int]) -> ColumnElement[bool]:
    return ~exists().where(answers.c.sample_id == sample_id)
