"""Answers, undo and redo, as events that are only ever added."""

from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Select, bindparam, delete, func, insert, select, update

from labeller.errors import LabellerError
from labeller.store.database import Transaction
from labeller.store.tables import actions, answers, classes, label_events, samples

Verdict = Literal["label", "skip", "unsure"]
LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class Answer:
    """What a person said about a sample. `key` is theirs to make up, and is used once."""

    key: str
    kind: Verdict
    sample: int
    class_id: int | None = None
    how: Literal["typed", "guess"] = "typed"  # "guess": they accepted the model's
    why: str = "chosen"  # a strategy's name, "audit", "skipped", "fix", or "chosen" by the person


@dataclass(frozen=True)
class Reversal:
    """Undoes or redoes the answer whose key is `target`."""

    key: str
    kind: Literal["undo", "redo"]
    target: str


Action = Answer | Reversal


def apply(tx: Transaction, action: Action, annotator: str) -> None:
    """Records the action, unless its key has been seen."""
    if tx.scalar(select(actions.c.id).where(actions.c.key == action.key)) is not None:
        return
    if isinstance(action, Answer):
        answer_id = _add_answer(tx, action, annotator)
    else:
        answer_id = _add_reversal(tx, action, annotator)
    for statement in _REFRESH:
        tx.execute(statement, {"answer": answer_id})


def undoable(tx: Transaction, annotator: str, count: int) -> list[Answer]:
    """A person's latest answers, the next to undo first."""
    query = _answers_of(annotator).where(actions.c.undone_by.is_(None))
    return [Answer(*row) for row in tx.execute(query.order_by(actions.c.id.desc()).limit(count))]


def redoable(tx: Transaction, annotator: str, count: int) -> list[Answer]:
    """The answers that a person has undone since their last new one, the next to redo first."""
    theirs = select(actions.c.id).where(
        actions.c.annotator == annotator, actions.c.kind == "answer"
    )
    latest = tx.scalar(theirs.order_by(actions.c.id.desc()).limit(1)) or 0
    query = _answers_of(annotator).where(actions.c.undone_by > latest)
    query = query.order_by(actions.c.undone_by.desc()).limit(count)
    return [Answer(*row) for row in tx.execute(query)]


def tally(tx: Transaction) -> dict[tuple[Verdict, int | None], int]:
    """How many samples stand at each verdict and class."""
    groups = (answers.c.verdict, answers.c.class_id)
    rows = tx.execute(select(*groups, func.count()).group_by(*groups))
    return {(verdict, class_id): count for verdict, class_id, count in rows}


def classes_in_use(tx: Transaction) -> list[int]:
    """The classes, as they were given, that have a label outside the audit."""
    labelled = (answers.c.verdict == "label", answers.c.class_id == classes.c.id)
    example = select(1).where(*labelled, _OUTSIDE_AUDIT)
    return list(tx.scalars(select(classes.c.id).where(example.exists())))


def standing(tx: Transaction, with_audit: bool) -> list[tuple[int, int]]:
    """Pairs of a sample and its class, as it was given, oldest first."""
    query = select(answers.c.sample_id, answers.c.class_id).where(answers.c.verdict == "label")
    if not with_audit:
        query = query.where(_OUTSIDE_AUDIT)
    return [(sample, class_id) for sample, class_id in tx.execute(query.order_by("event_id"))]


def count_since(tx: Transaction, event: int) -> int:
    """The standing labels, outside the audit, that came after this event."""
    fresh = (answers.c.event_id > event, answers.c.class_id.is_not(None), _OUTSIDE_AUDIT)
    return tx.execute(select(func.count()).where(*fresh)).scalar_one()


def last_event(tx: Transaction) -> int:
    return tx.scalar(select(func.max(label_events.c.id))) or 0


def _add_answer(tx: Transaction, answer: Answer, annotator: str) -> int:
    if max(abs(answer.sample), abs(answer.class_id or 0)) > LARGEST_ID:
        raise LabellerError(f"No id is larger than {LARGEST_ID:,}.")
    audit = tx.scalar(select(samples.c.audit).where(samples.c.id == answer.sample))
    if audit is None:
        raise LabellerError(f"This project has no sample {answer.sample}.")
    class_id = answer.class_id if answer.kind == "label" else None
    # A class that was merged or retired a moment ago still takes the answer: none is dropped.
    if answer.kind == "label" and not tx.scalar(select(1).where(classes.c.id == class_id)):
        raise LabellerError(f"This project has no class with the id {class_id}.")
    action_id = _add_action(tx, key=answer.key, kind="answer", annotator=annotator)
    event = {
        "action_id": action_id,
        "sample_id": answer.sample,
        "verdict": answer.kind,
        "class_id": class_id,
        "how": answer.how,
        "why": "audit" if audit else answer.why,
    }
    tx.execute(insert(label_events), event)
    return action_id


def _add_reversal(tx: Transaction, reversal: Reversal, annotator: str) -> int:
    wanted = (actions.c.key == reversal.target, actions.c.kind == "answer")
    target: int | None = tx.scalar(select(actions.c.id).where(*wanted))
    if target is None:
        raise LabellerError(f"The answer to {reversal.kind} is not in this project.")
    own = _add_action(tx, key=reversal.key, kind=reversal.kind, target=target, annotator=annotator)
    undone_by = own if reversal.kind == "undo" else None
    tx.execute(update(actions).where(actions.c.id == target).values(undone_by=undone_by))
    return target


def _add_action(tx: Transaction, **values: Any) -> int:
    new: int = tx.execute(insert(actions).returning(actions.c.id), values).scalar_one()
    return new


def _answers_of(annotator: str) -> Select[*tuple[Any, ...]]:
    event = label_events.c
    return (
        select(actions.c.key, event.verdict, event.sample_id, event.class_id, event.how, event.why)
        .join_from(actions, label_events)
        .where(actions.c.annotator == annotator)
    )


def _refresh_statements() -> list[Any]:
    """Work out again which event stands, for the samples of the action bound as `answer`."""
    own, rival, event = label_events.alias(), label_events.alias(), label_events.c
    touched = select(own.c.sample_id).where(own.c.action_id == bindparam("answer"))
    winner = (
        select(rival.c.id)
        .join_from(rival, actions)
        .where(rival.c.sample_id == event.sample_id, actions.c.undone_by.is_(None))
        # The latest wins, but a skip (from a second tab, say) never hides a real answer.
        .order_by(rival.c.verdict == "skip", rival.c.id.desc())
        .limit(1)
        .scalar_subquery()
    )
    winners = select(event.sample_id, event.id, event.verdict, event.class_id).where(
        event.sample_id.in_(touched), event.id == winner
    )
    return [
        delete(answers).where(answers.c.sample_id.in_(touched)),
        insert(answers).from_select(answers.c.keys(), winners),
    ]


# Not a join, which SQLite would begin by walking the whole pool.
_OUTSIDE_AUDIT = answers.c.sample_id.not_in(select(samples.c.id).where(samples.c.audit.is_(True)))
_REFRESH = _refresh_statements()
