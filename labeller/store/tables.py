"""The schema as it is now. Its history is in db/versions, and a test keeps the two in step."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

REVISION = "0001"  # the newest in db/versions, so that opening a project needs no Alembic

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _time(name: str) -> Column[datetime]:
    """In UTC. It is stored without a zone, because SQLite has none."""
    return Column(
        name, DateTime, nullable=False, default=lambda: datetime.now(UTC).replace(tzinfo=None)
    )


project = Table(
    "project",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("data_dir", Text),
    Column("settings", JSON, nullable=False),
    _time("created"),
)

samples = Table(
    "samples",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # its row in the pool's arrays
    Column("digest", LargeBinary, nullable=False),
    Column("audit", Boolean, nullable=False),
    Column("position", Integer, nullable=False),  # in a random order, fixed for good
    Index(None, "audit", "position"),
)

classes = Table(
    "classes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("key", Text),  # only a key that the user chose
    Column("note", Text, nullable=False),
    Column("retired", Boolean, nullable=False),
    Column("merged_into", ForeignKey("classes.id")),
    Column("origin", Integer),  # which of the source's own classes this is, if any
)

# One row for each thing that a person did. Only `undone_by` ever changes.
actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # made by the client: a repeat is harmless
    Column("kind", Text, nullable=False),  # answer, undo or redo
    Column("target", ForeignKey("actions.id")),
    Column("undone_by", ForeignKey("actions.id"), index=True),
    Column("annotator", Text, nullable=False),
    _time("time"),
)

# What each answer said about each sample. Rows are never changed or removed.
label_events = Table(
    "label_events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("action_id", ForeignKey("actions.id"), nullable=False, index=True),
    Column("sample_id", ForeignKey("samples.id"), nullable=False, index=True),
    Column("verdict", Text, nullable=False),  # label, skip or unsure
    Column("class_id", ForeignKey("classes.id")),
    Column("how", Text, nullable=False),
    Column("why", Text, nullable=False),
)

# The event that stands for each answered sample. It follows from the two tables above.
answers = Table(
    "answers",
    metadata,
    Column("sample_id", ForeignKey("samples.id"), primary_key=True, autoincrement=False),
    Column("event_id", ForeignKey("label_events.id"), nullable=False, index=True),
    Column("verdict", Text, nullable=False),
    Column("class_id", ForeignKey("classes.id")),
    Index(None, "verdict", "class_id"),
)

# Tied to an event, so that an image stops being an example when it is relabelled.
examples = Table(
    "examples",
    metadata,
    Column("event_id", ForeignKey("label_events.id"), primary_key=True, autoincrement=False),
)

rounds = Table(
    "rounds",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("labels", Integer, nullable=False),
    Column("error", Float),
    Column("seconds", Float, nullable=False),
    Column("device", Text, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("meanings", JSON, nullable=False),  # pairs: a class, and the class it was learned as
    Column("last_event", Integer, nullable=False),
    _time("finished"),
)

queue = Table(
    "queue",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("sample_id", ForeignKey("samples.id"), nullable=False),
)
