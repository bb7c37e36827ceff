import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.commands import app
from storage.backup import copy_at_one_instant
from storage.errors import Refused
from storage.records.database import tune_sqlite
from tests.support.essay_replies import APPROVAL, ESSAY, EXAMPLES, GOOD_ESSAY, script_escalation
from tests.support.model_server import Failure
from tests.support.processes import Serve


def test_a_backup_of_a_working_bot_is_restored_and_its_work_is_finished(sandbox, people, model, tmp_path):
    script_escalation(model)
    reached, released = threading.Event(), threading.Event()

    def stall(prompt):
        reached.set()
        released.wait(120)
        return Failure(0)

    with Serve(sandbox, tmp_path / "before", model) as serve:
        assert serve.run("library", "add", EXAMPLES / "reading.md").returncode == 0
        serve.start()
        paused = people.student.dm(files=[("first.txt", ESSAY.encode())])
        card = people.teacher.wait_for("The quality loop ran out", "CTEACHERS")
        serve.settle()
        model.on("Critique", stall)
        under_way = people.classmate.dm(files=[("second.txt", GOOD_ESSAY.encode())])
        assert reached.wait(120)
        taken = serve.run("backup", tmp_path / "after/data")
        assert taken.returncode == 0, taken.stderr
        assert serve.jobs("PENDING")
    released.set()
    model.on("Critique", APPROVAL)
    drafts = len(model.prompts("Synthesis"))

    with Serve(sandbox, tmp_path / "after", model) as restored:
        assert sorted(file.name for file in restored.data_dir.glob("*.*")) == [
            f"{store}.sqlite" for store in ("checkpoints", "jobs", "records")
        ]
        assert restored.data_dir.stat().st_mode & 0o077 == 0
        restored.start()
        people.teacher.click(card, "Approve")
        assert "Approved by @Teacher One" in paused.wait_for("Total:").text
        under_way.wait_for("Total:")
        restored.settle()
        assert [thread.text.count("Total:") for thread in (paused, under_way)] == [1, 1]
        assert len(model.prompts("Synthesis")) == drafts
        assert "sleep" in restored.run("library", "search", "how long teenagers rest").stdout


def test_the_copies_are_of_one_instant(tmp_path):
    """A writer counts up in each file in turn, so at any instant the counts fall by at most one along the row."""
    files, stop, counted = [tmp_path / f"{name}.sqlite" for name in "cab"], threading.Event(), threading.Event()
    stores = [sqlite3.connect(file, check_same_thread=False, isolation_level=None) for file in files]
    for store in stores:
        tune_sqlite(store)
        store.executescript("CREATE TABLE counter AS SELECT 0 n; CREATE TABLE ballast AS SELECT zeroblob(1000000)")

    def count():
        while not stop.wait(0.001):
            for store in stores:
                store.execute("UPDATE counter SET n = n + 1")
            counted.set()

    def count_in(file):
        with closing(sqlite3.connect(file)) as copy:
            return copy.execute("SELECT n FROM counter").fetchone()[0]

    (writer := threading.Thread(target=count)).start()
    try:
        for attempt in range(15):
            counted.clear()
            assert counted.wait(60)
            (folder := tmp_path / str(attempt)).mkdir()
            copy_at_one_instant(sorted(files), folder)
            first, second, third = (count_in(folder / file.name) for file in files)
            assert first >= second >= third >= max(first - 1, attempt)
    finally:
        stop.set()
        writer.join()


def backup(*arguments, **env):
    return CliRunner().invoke(app, ["backup", *arguments], env=env, catch_exceptions=False)


def test_the_folder_is_named_for_the_time(db):
    made = Path(backup(RUBRICATE_DATA_DIR=".").stdout.strip())
    assert made.match("rubricate-backup-20??-*") and (made / "records.sqlite").exists()


@pytest.mark.parametrize(
    ("folder", "env", "words"),
    [
        ("copy", {"RUBRICATE_DATABASE_URL": "postgresql://127.0.0.1/rubricate"}, "pg_dump"),
        ("copy", {"RUBRICATE_DATA_DIR": "elsewhere"}, "nothing to back up"),
        (".", {"RUBRICATE_DATA_DIR": "."}, "not empty"),
        ("records.sqlite", {"RUBRICATE_DATA_DIR": "."}, "Not a directory"),
    ],
)
def test_refusals(db, folder, env, words):
    with pytest.raises(Refused, match=words):
        backup(folder, **env)


def test_a_backup_that_fails_leaves_nothing(db, tmp_path):
    (tmp_path / "jobs.sqlite").write_text("This is no database. " * 100)
    with pytest.raises(Refused, match="not a database"):
        backup("copies/today", RUBRICATE_DATA_DIR=".")
    assert list((tmp_path / "copies").iterdir()) == []
