"""Alembic's entry. Labeller migrates a project when it opens it, and passes the connection.

To draft a migration after changing labeller/store/tables.py:

    alembic upgrade head && alembic revision --autogenerate --rev-id 0002 -m "what changes"
"""

from alembic import context
from sqlalchemy import Connection, create_engine

from labeller.store.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with create_engine("sqlite:///.scratch.db").begin() as scratch:
        migrate(scratch)
