"""The project's own row, and its samples."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, insert, select, update

from labeller.store.database import Transaction
from labeller.store.tables import actions, project, samples


@dataclass(frozen=True)
class ProjectRow:
    id: str
    name: str
    source: str
    data_dir: str | None
    settings: dict[str, Any]
    created: datetime


def create(tx: Transaction, **values: Any) -> None:
    tx.execute(insert(project).values(values))


def read(tx: Transaction) -> ProjectRow:
    return ProjectRow(*tx.execute(select(project)).one())


def save_settings(tx: Transaction, settings: dict[str, Any]) -> None:
    tx.execute(update(project).values(settings=settings))


def last_used(tx: Transaction) -> datetime:
    latest = tx.scalar(select(actions.c.time).order_by(actions.c.id.desc()).limit(1))
    return latest or read(tx).created


def add_samples(tx: Transaction, rows: Iterable[tuple[int, bytes, bool, int]]) -> None:
    """Each row is an id, a digest, whether it is for the audit, and a position."""
    names = samples.c.keys()
    tx.execute(insert(samples), [dict(zip(names, row, strict=True)) for row in rows])


def sample_count(tx: Transaction) -> int:
    last: int = tx.scalar(select(func.coalesce(func.max(samples.c.id), -1)))  # ids have no gaps
    return last + 1


def audit_count(tx: Transaction) -> int:
    return tx.execute(select(func.count()).where(samples.c.audit.is_(True))).scalar_one()


def outside_audit(tx: Transaction) -> list[int]:
    return list(tx.scalars(select(samples.c.id).where(~samples.c.audit).order_by(samples.c.id)))


def digests(tx: Transaction) -> list[bytes]:
    return list(tx.scalars(select(samples.c.digest).order_by(samples.c.id)))
