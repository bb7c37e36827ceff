"""A full disk, which SQLite reports with the same class of error as a locked file."""

import errno
import os
import sqlite3
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from bot.doctor import local
from bot.services import connect
from bot.settings import Settings
from storage import errors
from storage.records.replies import Reply


def cap(connection, _record):
    connection.execute("PRAGMA max_page_count=1")  # which SQLite raises to the pages in use


def test_a_full_store_is_named_and_is_seen_to_be_mended(tmp_path):
    with connect(Settings(_env_file=None, data_dir=tmp_path)) as services:
        db = services.db
        event.listen(db.engine, "connect", cap)
        db.engine.dispose()
        with pytest.raises(OperationalError) as raised:
            db.put(Reply(id="long", owner="U1", body={"text": "word " * 100_000}))

        full = errors.needs_person(raised.value)
        assert (full.service, full.cause) == ("disk", "the disk is full")
        assert services.probe(full.service).cause == full.cause

        event.remove(db.engine, "connect", cap)
        db.engine.dispose()
        assert services.probe(full.service) is None
        assert db.find(Reply, "room") is None


def test_a_locked_store_is_not_taken_for_a_full_one(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a")) as one, closing(sqlite3.connect(tmp_path / "a", 0)) as other:
        one.execute("BEGIN EXCLUSIVE")
        with pytest.raises(sqlite3.OperationalError) as raised:
            other.execute("CREATE TABLE marks (score)")

    assert errors.needs_person(raised.value) is None


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, ""), OSError(errno.EDQUOT, ""), psycopg.errors.DiskFull()])
def test_files_quotas_and_postgresql_count_too(error):
    assert errors.is_full_disk(error)


def test_doctor_gives_the_cure(tmp_path, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(local.tempfile, "TemporaryFile", full)
    finding = next(local.examine(Settings(_env_file=None, data_dir=tmp_path)))

    assert finding.status == "failed" and finding.fix.startswith("Make room")
