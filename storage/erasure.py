"""Deleting what people handed in: on request, or by age."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, delete, false, select, text, update
from sqlalchemy.orm import Session

from storage.checkpoints import Saver, scrub
from storage.records.classwork import (
    OF_A_CLASS,
    OF_AN_ASSIGNMENT,
    Assignment,
    AssignmentState,
    Draft,
    MarkedEssay,
    Thread,
    Work,
)
from storage.records.concerns import Concern
from storage.records.courses import Enrolment, Role, in_slack
from storage.records.database import Database
from storage.records.files import File, StoredDocument
from storage.records.grades import Adjustment, Grade
from storage.records.guidance import VoiceComment
from storage.records.messages import Person, Post, Request
from storage.records.overlaps import Indexed
from storage.records.papers import PaperGraph
from storage.records.preferences import Preferences
from storage.records.replies import Reply
from storage.records.runs import Case, Run

BATCH = 500


def erase(
    db: Database,
    saver: Saver,
    *,
    before: float,
    owner: str | None = None,
    keep_assessed: bool = False,
    but_in: str | None = None,
) -> None:
    """Delete one person's work, or everyone's, from before a time. Assignments and the library stay.

    So does a concern, until it has been followed up.
    With `keep_assessed`, work on assignments stays too, with all that it needs, `but_in` one course.
    """

    def due(table: Any) -> list[ColumnElement[bool]]:
        return [table.created < before, *([table.owner == owner] if owner else [])]

    kept = select(Assignment.id).where(Assignment.course_id != (but_in or "") if keep_assessed else false())
    kept_drafts = select(Draft.id).where(Draft.assignment_id.in_(kept))
    doomed_drafts = select(Draft.id).where(*due(Draft), Draft.assignment_id.not_in(kept))
    doomed_runs = select(Run).where(
        Run.draft_id.in_(doomed_drafts) | Run.id.in_(select(Run.id).where(*due(Run), Run.draft_id.not_in(kept_drafts)))
    )
    doomed_works = select(Work.id).where(
        *due(Work), Work.assignment_id.not_in(kept), Work.id.not_in(select(Draft.work_id))
    )
    # Checkpoints go first: once a run's row is gone, nothing says where they are.
    for run in db.all(doomed_runs):
        saver.delete_thread(run.checkpoint)
    with db.write() as session:
        run_ids = doomed_runs.with_only_columns(Run.id)
        session.execute(delete(Request).where(Request.about.in_(run_ids)))
        classes = select(OF_A_CLASS + Draft.assignment_id).where(Draft.id.in_(doomed_drafts))
        session.execute(delete(Request).where(Request.about.in_(classes)))
        session.execute(delete(Reply).where(Reply.owner.in_(classes)))
        session.execute(delete(Case).where(Case.run_id.in_(run_ids)))
        session.execute(delete(Run).where(Run.id.in_(run_ids)))
        session.execute(delete(MarkedEssay).where(MarkedEssay.id.in_(doomed_drafts)))
        session.execute(delete(Grade).where(Grade.draft_id.in_(doomed_drafts)))
        session.execute(delete(VoiceComment).where(VoiceComment.draft_id.in_(doomed_drafts)))
        session.execute(delete(Indexed).where(Indexed.id.in_(doomed_drafts)))
        session.execute(delete(Draft).where(Draft.id.in_(doomed_drafts)))
        if owner is None:
            session.execute(delete(MarkedEssay).where(*due(MarkedEssay)))
        session.execute(delete(Request).where(Request.about.in_(doomed_works)))
        session.execute(delete(Adjustment).where(Adjustment.work_id.in_(doomed_works)))
        session.execute(delete(Work).where(Work.id.in_(doomed_works)))
        session.execute(delete(Thread).where(*due(Thread), Thread.work_id.not_in(select(Work.id))))
        session.execute(delete(Concern).where(*due(Concern), Concern.followed_up_by != ""))
        session.execute(update(Concern).where(*due(Concern)).values(forgotten=True))
        for table in (Request, Reply, PaperGraph):
            session.execute(delete(table).where(*due(table)))
        if owner:  # a reply that was cached since may be about what has now gone
            session.execute(delete(Reply).filter_by(owner=owner))
        if not keep_assessed:
            session.execute(delete(Post).where(*due(Post), ~Post.owner.startswith(OF_AN_ASSIGNMENT)))
        in_use = select(Draft.document_id).union(select(Run.document_id), select(MarkedEssay.document_id))
        session.execute(delete(StoredDocument).where(*due(StoredDocument), StoredDocument.id.not_in(in_use)))
        files_in_use = {file for ids in session.scalars(select(Draft.file_ids)) for file in ids}
        files_in_use.update(session.scalars(select(Work.rubric_file)))
        _delete_by(session, File.id, set(session.scalars(select(File.id).where(*due(File)))) - files_in_use)
        if not keep_assessed:
            _delete_people(session, {owner} if owner else _unneeded_people(session))
    if db.engine.dialect.name == "sqlite":
        with db.read() as session:  # the write-ahead log still holds the old pages
            session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    scrub(saver)


def erase_leftovers(db: Database, owner: str, since: float) -> None:
    """Deletes what a job cached for someone after they were forgotten."""
    with db.write() as session:
        for table in (Reply, PaperGraph):
            session.execute(delete(table).where(table.owner == owner, table.created >= since))


def _unneeded_people(session: Session) -> set[str]:
    """Returns the people whom no kept work, open assignment or concern names."""
    rosters = session.scalars(select(Assignment.roster).filter_by(state=AssignmentState.OPEN))
    named = session.scalars(select(Work.owner).union(select(Grade.by), select(Adjustment.by), select(Concern.owner)))
    known = session.scalars(select(Person.id).where(Person.human).union(select(Enrolment.owner)))
    return set(known).difference(named, *rosters)


def _delete_people(session: Session, people: Collection[str]) -> None:
    _delete_by(session, Person.id, people)
    _delete_by(session, Preferences.id, people)
    _delete_by(session, Enrolment.owner, people, Enrolment.role == Role.STUDENT)
    if nameless := {person for person in people if not in_slack(person)}:  # only Slack can name someone again
        for assignment in session.scalars(select(Assignment)).all():
            assignment.roster = [student for student in assignment.roster if student not in nameless]


def _delete_by(session: Session, column: Any, values: Collection[str], *more: ColumnElement[bool]) -> None:
    ordered = sorted(values)
    for start in range(0, len(ordered), BATCH):
        session.execute(delete(column.class_).where(column.in_(ordered[start : start + BATCH]), *more))
