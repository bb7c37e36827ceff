"""A class that 0.1.0's own code stored, which is taken from the repository's history."""

import io
import json
import os
import signal
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

from bot.classroom.gradebook import Gradebook
from storage.records import Database
from storage.records.classwork import assignments
from tests.support.processes import ROOT

RELEASE = "fa4a574"
FILL_A_CLASS = ROOT / "tests/stored/fill_a_class.py"  # it runs under the release's code, so it cannot be imported
OPEN_AND_DIE = """
import os, signal, sys
from sqlalchemy import Engine, event
from storage.records import Database

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *rest):
    if statement.strip().startswith(tuple(sys.argv[2:])):
        os.kill(os.getpid(), signal.SIGKILL)

Database(sys.argv[1])
"""


@pytest.fixture(scope="module")
def stored_by_the_release(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE, "bot", "graphs", "storage"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("This checkout does not have 0.1.0 in its history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(code := tmp_path_factory.mktemp("release"), filter="data")

    def store(url, students):
        command = [sys.executable, FILL_A_CLASS, url, str(students)]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(code)}, cwd=code))

    return store


def test_300_students_export_the_same_after_an_upgrade_that_was_killed_twice(stored_by_the_release, new_url):
    before = stored_by_the_release(url := new_url(), 300)
    assert len({row[-2] for row in before["Best"][1:]}) >= 5  # kinds of status

    for statements in (["INSERT INTO grades"], ["DROP TABLE drafts", "ALTER TABLE drafts DROP"]):
        killed = subprocess.run([sys.executable, "-c", OPEN_AND_DIE, url, *statements], cwd=ROOT)
        assert killed.returncode == -signal.SIGKILL

    with closing(Database(url)) as db:
        assert {assignment.name: Gradebook.of(db, assignment).rows(db) for assignment in assignments(db)} == before
