"""Deleting in batches, by the owner's index, and again after a restore."""

from contextlib import closing

import pytest
from sqlalchemy import event, select

from storage import erasure
from storage.checkpoints import sqlite_saver
from storage.deletion_list import DeletionList
from storage.documents import from_text
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import Draft, Work
from storage.records.database import schema
from storage.records.deletions import Deletion, Part, Scope, deletions_covering
from storage.records.files import StoredDocument, save_document, save_file
from storage.records.runs import Run, RunKind, RunState

LATER = 2e10


@pytest.fixture
def saver(tmp_path):
    with sqlite_saver(tmp_path / "checkpoints.sqlite") as saver:
        yield saver


def hand_in(db, student, key, assignment="A1", sent_at=5.0, state=RunState.DONE):
    own = {"id": key, "owner": student}
    essay = {"title": "", "document_id": save_document(db, student, from_text(f"This is essay {key}."))}
    draft = {"number": 1, "run_id": key, "file_ids": [save_file(db, student, key, b"essay")], "sent_at": sent_at}
    db.add(Work(**own, assignment_id=assignment))
    db.add(Draft(**own, **essay, **draft, work_id=key, assignment_id=assignment))
    db.add(run := Run(**own, **essay, kind=RunKind.ESSAY, state=state, draft_id=key))
    return run


def owners(db):
    return {owner for table in schema().tables.values() for owner in db.all(select(table.c.owner))}


def test_retention_takes_a_few_drafts_in_each_write(db, saver, monkeypatch):
    monkeypatch.setattr(erasure, "ROWS_AT_ONCE", 2)
    for number in range(5):
        hand_in(db, "U1", f"d{number}")
    left = []
    event.listen(db.engine, "commit", lambda connection: left.append(len(connection.execute(select(Draft.id)).all())))

    erasure.erase_older(db, saver, LATER)

    assert sorted(set(left)) == [0, 1, 3] and owners(db) == set()


@pytest.mark.parametrize("scope", [Scope(LATER), Scope(LATER, Part.COURSE, "first")])
def test_deleting_one_student_reads_no_table_of_the_whole_school(db, saver, scope):
    hand_in(db, "U1", "mine")
    hand_in(db, "U2", "theirs")
    steps = []

    @event.listens_for(db.engine, "before_cursor_execute")
    def explain(connection, cursor, statement, parameters, *_):
        steps.extend(row[3] for row in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall())

    erasure.erase(db, saver, "U1", scope)
    event.remove(db.engine, "before_cursor_execute", explain)

    scans = {step.split()[1] for step in steps if step.startswith("SCAN") or "_created" in step or "_state" in step}
    assert scans & schema().tables.keys() <= {"assignments"}
    assert len(steps) > 20 and owners(db) == {"U2"}


def test_a_paused_review_that_stays_keeps_its_screened_copy(db, saver):
    run = hand_in(db, "U1", "assessed", state=RunState.PAUSED)
    hand_in(db, "U1", "practice", assignment="")
    screened = save_document(db, "U1", from_text("This is screened."))
    place = {"configurable": {"thread_id": run.checkpoint, "checkpoint_ns": ""}}
    saver.put(place, {"id": "1", "channel_values": {"screened_id": screened}}, {}, {})

    erasure.erase(db, saver, "U1", Scope(LATER, Part.UNASSESSED))

    assert set(db.all(select(StoredDocument.id))) == {run.document_id, screened}


def test_a_listed_deletion_is_made_once_in_records_that_lack_it_and_spares_what_it_spared(db, saver, tmp_path):
    listed = DeletionList(tmp_path / "list", tmp_path)
    listed.file.write_text('{"id": "cut sho')
    hand_in(db, "U1", "assessed", sent_at=5.0)
    listed.carry_out(db, saver, {"U1": Scope(LATER, Part.UNASSESSED)})
    hand_in(db, "U1", "practice", assignment="", sent_at=6.0)

    listed.catch_up(db, saver)
    assert len(db.all(select(Draft))) == 2

    db.delete(Deletion, db.all(select(Deletion.id))[0])  # as in an earlier backup
    listed.catch_up(db, saver)
    assert db.all(select(Draft.id)) == ["assessed"]
    assert [len(deletions_covering(db, "U1", sent_at)) for sent_at in (5.0, 6.0, LATER + 1)] == [0, 1, 0]


def test_a_backup_is_not_served_until_its_list_is_found_or_given_up(tmp_path):
    (backup := tmp_path / "backup").mkdir()
    first, restored = DeletionList(tmp_path / "old list", tmp_path), DeletionList(tmp_path / "new list", backup)
    first.note_in(backup)
    restored.require_after_a_restore()

    first.file.unlink()
    with pytest.raises(Refused, match="list of deletions is not at"):
        restored.require_after_a_restore()
    restored.file.touch()
    restored.require_after_a_restore()


def test_deleting_on_either_database(new_url, saver, tmp_path):
    with closing(Database(new_url())) as db:
        for student in ("U1", "U2", "U3"):
            hand_in(db, student, student)
        listed = DeletionList(tmp_path / "list", tmp_path)
        listed.carry_out(db, saver, {"U1": Scope(LATER), "U2": Scope(LATER, Part.COURSE, "first")})
        assert db.all(select(Draft.owner)) == ["U3"]

        erasure.erase_older(db, saver, LATER)
        assert owners(db) == {digest("U1"), digest("U2")}
