"""`rubricate transfer`, on the data that 0.1.0 left: a paused review, one half done and one queued."""

import io
import json
import os
import shutil
import sqlite3
from contextlib import closing, redirect_stdout
from pathlib import Path
from unittest import mock

import psycopg
import pytest
from sqlalchemy import MetaData, insert, select

from bot.app import sole_worker
from bot.cli import transfer as command
from bot.cli.commands import app as rubricate
from bot.services import connect
from bot.settings import Settings
from storage.errors import Refused
from storage.records.runs import Run
from tests.stored.test_releases import restore_messages
from tests.support.ports import spare_port
from tests.support.postgres import needs_postgres

pytestmark = needs_postgres
RELEASE = Path(__file__).parents[2] / "stored/0.1.0"


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(RELEASE / "data", tmp_path / "data")


def run(*arguments, **env):
    """Not with `CliRunner`: DBOS would keep its standard error, which it closes."""
    with mock.patch.dict(os.environ, env), redirect_stdout(io.StringIO()) as printed:
        rubricate(list(arguments), standalone_mode=False)
    return printed.getvalue()


def change(file, sql, *values):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(sql, values)


def ask(url, sql):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def tables_in(connection):
    """As the database has them, so that one which the transfer does not know of is among them."""
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if "owner" in table.c]


def everything(**settings):
    with connect(Settings(**settings)) as services, services.db.engine.connect() as connection:
        tables = tables_in(connection)
        rows = {table.name: {row.id: row._asdict() for row in connection.execute(select(table))} for table in tables}
        return rows, {json.dumps(found.config, sort_keys=True): found[1:] for found in services.saver.list(None)}


def test_every_table_and_every_kind_of_column_arrives(postgres, data):
    samples = {str: "Zoë's\t\\N", int: 2**31 - 1, float: 1798761600.123456, bool: True, bytes: b"\0\xff\\"}
    with connect(Settings()) as services, services.db.engine.begin() as connection:
        for table in tables_in(connection):
            row = {column.name: samples.get(column.type.python_type, {"a": [1.5, "é\n"]}) for column in table.c}
            connection.execute(insert(table).values(row))
    run("transfer", url := postgres())

    records, _ = everything(database_url=url)
    assert records == everything()[0]
    assert records["grades"] and all(records.values())


def test_everything_arrives_and_the_unfinished_work_is_finished(postgres, data, app, sandbox, people, model):
    url, before = postgres(), {file: file.read_bytes() for file in data.iterdir()}
    said = run("transfer", url)

    assert {file: file.read_bytes() for file in data.iterdir() if file.suffix != ".lock"} == before
    assert "        3  runs\n" in said and said.endswith("Every count is the same on both sides.\n")
    (records, checkpoints), (old_records, old_checkpoints) = everything(database_url=url), everything()
    assert checkpoints == old_checkpoints and checkpoints
    assert records == old_records and records["files"] and records["passages"]
    shutil.rmtree(data)
    assert "sleep" in run("library", "search", "how long teenagers rest", RUBRICATE_DATABASE_URL=url)

    restore_messages(sandbox, RELEASE / "messages.jsonl")
    paused, queued = (person.messages()[0].thread for person in (people.student, people.classmate))
    app.start(model, RUBRICATE_DATABASE_URL=url)
    app.settle()
    assert queued.text.count("32 / 40") == 2
    assert len(model.prompts("Synthesis")) == 1  # the half-done review had its draft already
    people.teacher.click(people.teacher.wait_for("The quality loop ran out", "CTEACHERS"), "Send back")
    people.teacher.submit({"Guidance": "Name the objection about bus timetables."})
    paused.wait_for("32 / 40")
    app.settle()
    assert app.db.all(select(Run.state)) == ["done"] * 3
    app.stop()


def test_one_that_is_cut_short_leaves_nothing_and_can_be_run_again(postgres, data, monkeypatch):
    def cut(rows, table, count):
        if table == "writes":
            ask(url, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE mode = 'ExclusiveLock' AND relation > 0")
        return rows

    url = postgres()
    change(data / "records.sqlite", "UPDATE requests SET text = ?", "Tab\t, \\N, line\n, 𝒳 and NUL\0")
    for track, cause in ((cut, "can be run again"), (lambda rows, *_: list(rows)[1:], "rows of .* arrived")):
        with monkeypatch.context() as patch, pytest.raises(Refused, match=cause):
            patch.setattr(command, "_shown", track)
            run("transfer", url)
        assert ask(url, "SELECT id FROM runs UNION SELECT thread_id FROM checkpoints") == []
    shutil.copytree(RELEASE / "data", data / "unfinished-transfer")  # as a kill leaves it

    assert "Every count" in run("transfer", url)
    assert ask(url, "SELECT DISTINCT text FROM requests") == [("Tab\t, \\N, line\n, 𝒳 and NUL\ufffd",)]
    assert not (data / "unfinished-transfer").exists()
    assert run("transfer", url, RUBRICATE_DATABASE_URL=url) == "This data is in that database already.\n"

    change(data / "records.sqlite", "UPDATE runs SET title = 'Changed since'")
    with pytest.raises(Refused, match="holds other data"):
        run("transfer", url)


def test_someone_elses_database_is_left_alone(postgres, data):
    ask(url := postgres(), "CREATE TABLE invoices AS SELECT 1 AS number")

    with pytest.raises(Refused, match=r"holds other data \(in invoices\)"):
        run("transfer", url)
    assert ask(url, "SELECT tablename FROM pg_tables WHERE schemaname IN ('public', 'dbos')") == [("invoices",)]


def test_each_mistake_is_named_and_the_password_is_not(data):
    nowhere = f"postgresql://me:hunter2@127.0.0.1:{spare_port()}/none"

    def refusal(url=nowhere, **env):
        with pytest.raises(Refused) as refused:
            run("transfer", url, **env)
        assert "hunter2" not in str(refused.value)
        return str(refused.value)

    assert "Connection refused" in refusal()
    assert all("must look like" in refusal(url) for url in ("", "mysql://me:hunter2@127.0.0.1/none", "hunter2"))
    assert "must look like" in refusal(nowhere.replace("hunter2", "hunter2%zz"))
    assert "pg_dump" in refusal(RUBRICATE_DATABASE_URL=f"{nowhere}-other")
    assert "nothing to transfer" in refusal(RUBRICATE_DATA_DIR="elsewhere")
    with sole_worker(Settings()):
        assert "Stop it" in refusal()
    (data / "jobs.sqlite").write_text("Not a database, whatever its name says.")
    assert "not a database" in refusal()
