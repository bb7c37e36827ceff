"""Run by Alembic: on the connection that `upgrade` passes, or on a scratch file for `make migration`."""

from typing import Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator, create_engine

from storage.records.database import schema


def _plain_type(kind: str, item: object, _: object) -> str | Literal[False]:
    """A migration names what the database holds, and none of our classes, which may move."""
    return f"sa.{item.impl_instance!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def migrate(connection: Connection) -> None:
    # SQLite alters a column by copying its table, which is what a batch does.
    context.configure(connection, target_metadata=schema(), render_as_batch=True, render_item=_plain_type)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with create_engine("sqlite:///build/migration.sqlite").begin() as scratch:
        migrate(scratch)
