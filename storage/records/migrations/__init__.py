"""Bringing the records' tables up to this version, with Alembic."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from storage.errors import Refused

FOLDER = Path(__file__).parent
LOCK = 7_826_742  # any number that every process agrees on


def revisions() -> list[str]:
    """Oldest first. A file's name starts with its revision, so this needs no Alembic, which is slow to import."""
    return sorted(file.name.partition("_")[0] for file in (FOLDER / "versions").glob("[0-9]*.py"))


def upgrade(engine: Engine) -> None:
    """One transaction under a lock: of processes that start together one migrates, and a crash changes nothing."""
    with engine.connect() as connection:
        if _is_current(connection):
            return

    from alembic import command
    from alembic.config import Config

    with engine.begin() as connection:
        sqlite = engine.dialect.name == "sqlite"
        connection.execute(text("BEGIN IMMEDIATE" if sqlite else f"SELECT pg_advisory_xact_lock({LOCK})"))
        if not _is_current(connection):
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
            command.upgrade(config, "head")


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    stored, known = connection.scalar(text("SELECT version_num FROM alembic_version")), revisions()
    if stored and stored not in known:
        raise Refused(
            f"The records were written by a newer Rubricate (their format is {stored}, and this one knows up to "
            f"{known[-1]}). Upgrade Rubricate, or restore a backup from before the upgrade."
        )
    return bool(stored == known[-1])
