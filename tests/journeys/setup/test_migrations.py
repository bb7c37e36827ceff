import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from storage.errors import Refused
from storage.records import Database, migrations
from storage.records.database import schema
from storage.records.files import File, save_file

OPEN_ON_A_SIGNAL = """
import sys, alembic.command
from storage.records.database import Database, schema
from storage.records.files import save_file
schema()
for url in sys.argv[1:]:
    print(flush=True)
    name = input()
    save_file(Database(url), "U1", name, b"")
"""
NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9998", "{}"
def upgrade():
    op.add_column("files", sa.Column("note", sa.String()))
    {}
"""


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(then="pass"):
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
        (folder / "versions/9998_next.py").write_text(NEXT_MIGRATION.format(migrations.revisions()[-1], then))
        monkeypatch.setattr(migrations, "FOLDER", folder)

    return add


def columns_of_files(db):
    return {column["name"] for column in inspect(db.engine).get_columns("files")}


def test_the_migrations_make_the_tables_that_the_models_describe(new_url):
    with closing(Database(new_url())) as db, db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema()) == [], "run `make migration`"


def test_file_names_give_the_order_that_alembic_gives():
    newest_first = [script.revision for script in ScriptDirectory(migrations.FOLDER).walk_revisions()]
    assert migrations.revisions() == newest_first[::-1]


def test_processes_that_start_together_all_open_an_empty_database(new_url):
    urls = [new_url() for _ in range(5)]
    command = [sys.executable, "-c", OPEN_ON_A_SIGNAL, *urls]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(3)]
    for _ in urls:
        assert all(process.stdout.readline() for process in processes)
        for number, process in enumerate(processes):
            process.stdin.write(b"%d\n" % number)
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    for url in urls:
        with closing(Database(url)) as db:
            assert sorted(db.all(text("SELECT name FROM files"))) == ["0", "1", "2"]


def test_a_new_file_that_another_process_holds_is_waited_for(tmp_path):
    other = sqlite3.connect(tmp_path / "records.sqlite", check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.3, other.close).start()
    with closing(Database(f"sqlite:///{tmp_path}/records.sqlite")) as db:
        assert db.all(text("PRAGMA journal_mode")) == ["wal"]


def test_a_current_database_opens_without_alembic(db):
    code = "import sys; from storage.records import Database; Database(sys.argv[1]); print('alembic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, str(db.engine.url)], text=True) == "False\n"


def test_an_upgrade_keeps_the_rows(new_url, add_migration):
    with closing(Database(url := new_url())) as db:
        file = save_file(db, "U1", "essay.txt", b"Words.")
    add_migration()
    with closing(Database(url)) as db:
        assert "note" in columns_of_files(db)
        assert db.get(File, file).data == b"Words."


def test_a_migration_that_fails_changes_nothing(new_url, add_migration):
    with closing(Database(url := new_url())) as db:
        add_migration(then="raise RuntimeError('half way')")
        with pytest.raises(RuntimeError, match="half way"):
            Database(url)
        assert "note" not in columns_of_files(db)


def test_records_from_a_newer_version_are_refused(new_url):
    with closing(Database(url := new_url())) as db, db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refused, match=r"newer Rubricate .*9999.*Upgrade Rubricate"):
        Database(url)
