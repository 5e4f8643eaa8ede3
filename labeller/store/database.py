"""Connections, transactions and migrations. All that is particular to SQLite is here."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, column, create_engine, event, inspect, select, table
from sqlalchemy.exc import DBAPIError

from labeller.errors import LabellerError
from labeller.paths import app_folder
from labeller.store.tables import REVISION

Transaction = Connection
BUSY_SECONDS = 5


class DatabaseError(LabellerError):
    """The database, not the request, is at fault: the same request may work later."""


class Database:
    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        # Only a new project may make a file: an old handle must not revive a deleted one.
        query = {"uri": "true", "mode": "rwc" if create else "rw"}
        url = URL.create("sqlite", database=path.as_uri(), query=query)
        self._engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS})
        event.listen(self._engine, "connect", _set_up)
        with self.read() as tx:
            revision = _revision(tx)
        if revision is None and not create:
            raise DatabaseError(f"{path} is empty, or is not a project's database.")
        if revision != REVISION:
            self._migrate()

    def read(self) -> AbstractContextManager[Transaction]:
        """One consistent view. It never waits for a writer."""
        return self._transaction("BEGIN", "read")

    def write(self) -> AbstractContextManager[Transaction]:
        """All or nothing, and on disk when it ends."""
        return self._transaction("BEGIN IMMEDIATE", "written")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str, verb: str) -> Iterator[Transaction]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DBAPIError as error:
            raise DatabaseError(f"{self.path} cannot be {verb}: {error.orig}.") from error

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(app_folder() / "db").replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with self.write() as tx:
            if _revision(tx) not in {None, *known}:
                raise LabellerError(
                    f"{self.path} was saved by a newer Labeller. Upgrade to open it."
                )
            config.attributes["connection"] = tx
            command.upgrade(config, "head")


def _set_up(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, before reads and DDL too
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _revision(tx: Transaction) -> str | None:
    if not inspect(tx).has_table("alembic_version"):
        return None
    return tx.scalar(select(column("version_num")).select_from(table("alembic_version")))
