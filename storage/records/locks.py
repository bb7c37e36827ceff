"""A lock that every process on the same records shares, and that ends with the process that holds it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from storage.errors import Refused
from storage.records.database import Database, digest


@contextmanager
def alone(db: Database, name: str, refusal: str) -> Iterator[None]:
    """Hold the lock of this name until the block ends, or refuse at once if another thread or process has it."""
    if db.engine.dialect.name == "sqlite":
        try:
            held = FileLock(Path(db.engine.url.database or "").with_name(f"{digest(name)}.lock"), timeout=0).acquire()
        except Timeout:
            raise Refused(refusal) from None
        with held:
            yield
        return
    key = func.hashtext("alone"), func.hashtext(name)
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if not connection.scalar(select(func.pg_try_advisory_lock(*key))):
            raise Refused(refusal)
        try:
            yield
        finally:
            with suppress(DBAPIError):  # a connection that was lost has let go already
                connection.execute(select(func.pg_advisory_unlock(*key)))
