"""Run by Alembic: on the connection that `upgrade` passes, or on a scratch file for `make migration`."""

from alembic import context
from sqlalchemy import Connection, create_engine

from storage.records.database import schema


def migrate(connection: Connection) -> None:
    # SQLite alters a column by copying its table, which is what a batch does.
    context.configure(connection, target_metadata=schema(), render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with create_engine("sqlite:///build/migration.sqlite").begin() as scratch:
        migrate(scratch)
