"""Deleting what people handed in: on request, or by age.

Rows are found by their owner, so one person's deletion costs what their own data costs. They go a few at a time, so no
other write waits long, and in an order that can be cut short and begun again.
"""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from sqlalchemy import delete, select, union, update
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
from storage.records.concerns import Concern, delete_concerns
from storage.records.courses import Enrolment, Role, in_slack
from storage.records.database import BUSY_SECONDS, Database
from storage.records.deletions import DeletionRequest, Part, Scope
from storage.records.files import File, StoredDocument
from storage.records.grades import Adjusting, Adjustment, Grade
from storage.records.guidance import VoiceComment
from storage.records.messages import Person, Post, Request
from storage.records.outages import Unanswered
from storage.records.overlaps import Indexed
from storage.records.papers import PaperGraph
from storage.records.preferences import Preferences
from storage.records.replies import Reply
from storage.records.runs import Case, Run, RunKind, RunState, checkpoint_of, course_holding

PEOPLE_AT_ONCE, ROWS_AT_ONCE, FILES_AT_ONCE = 20, 100, 10
_STAND_ASIDE = 0.01  # seconds
_PERSONAL = (Request, Reply, PaperGraph)  # these go by their date alone
_WITH_ALL = (MarkedEssay, Unanswered)  # and these too, unless assessed work is to stay
_DATED = (*_PERSONAL, *_WITH_ALL, DeletionRequest, Draft, Run, Work, Thread, Concern, StoredDocument, File, Post)
_UNFINISHED = (RunState.QUEUED, RunState.PAUSED, RunState.FAILED)


def erase(db: Database, saver: Saver, person: str, scope: Scope) -> None:
    """Delete one person's data. Assignments and the library stay, and so does a concern until it is followed up.

    The bytes can still be in a log until `overwrite` is called.
    """
    _erase(db, saver, [person], scope)
    _delete(db, Reply, _ids(db, Reply, [person]))  # one that was cached since may be about what has now gone
    if scope.part == Part.COURSE:
        _delete_papers_graphs(db, saver, person)
        _leave(db, [person], Enrolment.course_id == scope.of)
    elif scope.part == Part.ALL:
        is_name_needed = not in_slack(person) and _ids(db, Concern, [person])  # by whoever is to follow it up
        _leave(db, [person]) if is_name_needed else _forget_people(db, [person])


def erase_older(db: Database, saver: Saver, before: float) -> None:
    """Delete everyone's data from before a time, and then the names that nothing needs."""
    owners = db.all(select(union(*(select(table.owner).where(table.created < before) for table in _DATED)).subquery()))
    for some in _batches(owners, PEOPLE_AT_ONCE):
        _erase(db, saver, some, Scope(before))
    for some in _batches(_unneeded_people(db, before), PEOPLE_AT_ONCE):
        _forget_people(db, some)
    overwrite(db, saver)


def erase_leftovers(db: Database, owner: str, since: float) -> None:
    """Delete what a job cached for someone after they were forgotten."""
    with db.write() as session:
        for table in (Reply, PaperGraph):
            session.execute(delete(table).where(table.owner == owner, table.created >= since))


def overwrite(db: Database, saver: Saver) -> None:
    """Empty SQLite's write-ahead logs, which still hold the deleted pages."""
    scrub(saver)
    if db.engine.dialect.name != "sqlite":
        return
    # This holds writers off while it waits for readers, such as a backup. So it waits briefly, and often.
    with closing(db.engine.raw_connection()) as pooled, closing(pooled.cursor()) as cursor:
        pooled.detach()
        cursor.execute("PRAGMA busy_timeout=200")
        give_up = time.monotonic() + BUSY_SECONDS
        while time.monotonic() < give_up:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            if not cursor.fetchall()[0][0]:
                return
            time.sleep(0.2)


def _erase(db: Database, saver: Saver, owners: list[str], scope: Scope) -> None:
    with db.read() as session:
        drafts = session.execute(
            select(Draft.id, Draft.created, Draft.assignment_id, Draft.days_late, Work.course_id)
            .outerjoin(Work, Work.id == Draft.work_id)
            .where(Draft.owner.in_(owners))
        ).all()
        columns = (Run.id, Run.kind, Run.created, Run.course_id, Run.draft_id, Run.channel, Run.thread_ts)
        runs = session.execute(select(*columns).where(Run.owner.in_(owners))).all()
    goes = {
        d.id: scope.holds(d.created, d.course_id, d.assignment_id, imported=d.days_late is not None) for d in drafts
    }
    held = {run.id: scope.holds(run.created, course_holding(run.kind, run.channel, run.course_id)) for run in runs}
    doomed = [run for run in runs if goes.get(run.draft_id, held[run.id])]
    for run in doomed:  # first, since once a run's row is gone nothing says where its checkpoints are
        saver.delete_thread(checkpoint_of(run.channel, run.thread_ts, run.id))
    if not scope.is_personal:
        going = {run.id for run in doomed}
        in_use = {(run.channel, run.thread_ts) for run in runs if run.id not in going}
        emptied = {(run.channel, run.thread_ts) for run in doomed if run.channel} | _threads_of(db, owners, scope)
        emptied -= in_use
        _delete_messages_in(db, owners, emptied, scope.before)  # elsewhere, a message goes with the run it is about
    for some in _batches((draft for draft, is_doomed in goes.items() if is_doomed), ROWS_AT_ONCE):
        with _in_turn(db) as session:
            _delete_drafts(session, some)
    for some in _batches((run.id for run in doomed if run.draft_id not in goes), ROWS_AT_ONCE):
        with _in_turn(db) as session:
            _delete_runs(session, some)
    with _in_turn(db) as session:
        _delete_empty_works(session, owners, scope)
        _release_concerns(session, owners, scope)
    _delete_loose_rows(db, owners, scope)
    screened = _copies_in_use(db, saver, owners)
    _delete_unused(db, StoredDocument, partial(_documents_in_use, screened), owners, scope.before, ROWS_AT_ONCE)
    _delete_unused(db, File, _files_in_use, owners, scope.before, FILES_AT_ONCE)


def _delete_drafts(session: Session, ids: list[str]) -> None:
    """Delete some drafts with their reviews and grades, and whatever was drawn from their whole class."""
    _delete_class_wide(session, session.scalars(select(Draft.assignment_id).where(Draft.id.in_(ids))))
    _delete_runs(session, session.scalars(select(Run.id).where(Run.draft_id.in_(ids))).all())
    _delete_in(session, ids, MarkedEssay.id, Grade.draft_id, VoiceComment.draft_id, Indexed.id, Draft.id)


def _delete_class_wide(session: Session, assignment_ids: Iterable[str]) -> None:
    """Delete what was drawn from these assignments' whole classes, which can name or quote any student."""
    _delete_in(session, {OF_A_CLASS + each for each in assignment_ids}, Request.about, Reply.owner)


def _delete_runs(session: Session, ids: Collection[str]) -> None:
    _delete_in(session, ids, Request.id, Request.about, Case.run_id, Run.id)


def _threads_of(db: Database, owners: list[str], scope: Scope) -> set[tuple[str, str]]:
    """Return the threads for handing in to the course that is being left, where a message may wait to be read."""
    theirs = select(Thread).join(Work, Work.id == Thread.work_id).where(Thread.owner.in_(owners))
    in_course = db.all(theirs.where(Work.course_id == scope.of)) if scope.part == Part.COURSE else []
    return {(thread.channel, thread.ts) for thread in in_course}


def _delete_messages_in(db: Database, owners: list[str], threads: set[tuple[str, str]], before: float) -> None:
    theirs = db.all(select(Request).where(Request.owner.in_(owners), Request.created < before))
    _delete(db, Request, (sent.id for sent in theirs if (sent.channel, sent.thread_ts or sent.ts) in threads))


def _delete_empty_works(session: Session, owners: list[str], scope: Scope) -> None:
    """Delete work that has no drafts left. Its age goes by its latest extension or excusal, if it has one."""
    has_drafts = select(Draft.id).where(Draft.work_id == Work.id).exists()
    decided = (Adjustment.work_id == Work.id, Adjustment.kind.in_((Adjusting.EXTEND, Adjusting.EXCUSE)))
    is_young = select(Adjustment.id).where(*decided, Adjustment.created >= scope.before).exists()
    empty = session.scalars(select(Work).where(Work.owner.in_(owners), ~has_drafts, ~is_young))
    going = [w for w in empty if scope.holds(w.created, w.course_id, w.assignment_id, imported=not in_slack(w.owner))]
    _delete_class_wide(session, (work.assignment_id for work in going))
    for group in (work for work in going if work.is_group):
        members = update(Work).filter_by(assignment_id=group.assignment_id, group_of=group.owner)
        session.execute(members.values(group_of=""))
    ids = [work.id for work in going]
    _delete_in(session, ids, Request.about, Adjustment.work_id, Thread.work_id, Work.id)
    has_work = select(Work.id).where(Work.id == Thread.work_id).exists()
    session.execute(delete(Thread).where(Thread.owner.in_(owners), Thread.created < scope.before, ~has_work))


def _release_concerns(session: Session, owners: list[str], scope: Scope) -> None:
    """Delete the concerns that have been followed up, and mark the others to go when they are."""
    theirs = session.scalars(select(Concern).where(Concern.owner.in_(owners)))
    due = Concern.id.in_([concern.id for concern in theirs if scope.holds(concern.created, concern.course_id)])
    delete_concerns(session, due, Concern.followed_up_by != "")
    session.execute(update(Concern).where(due).values(forgotten=True))


def _delete_loose_rows(db: Database, owners: list[str], scope: Scope) -> None:
    """Delete what hangs on no draft or run, such as messages, cached replies and essays from a sheet of marks."""

    def older(table: Any, *more: Any) -> None:
        _delete(db, table, _ids(db, table, owners, table.created < scope.before, *more))

    def answered(*more: Any) -> None:
        """A deletion that was asked for is dated at its request, which goes with it."""
        _delete(db, DeletionRequest, _ids(db, DeletionRequest, owners, DeletionRequest.created <= scope.before, *more))

    for table in _PERSONAL if scope.is_personal else ():
        older(table)
    if scope.part == Part.ALL:
        for assessed in _WITH_ALL:
            older(assessed)
        older(Post, ~Post.owner.startswith(OF_AN_ASSIGNMENT))
        answered()
    elif scope.part == Part.COURSE:
        for of_a_course in (Request, Unanswered):
            older(of_a_course, of_a_course.course_id == scope.of)
        answered(DeletionRequest.course_id == scope.of)


def _delete_papers_graphs(db: Database, saver: Saver, person: str) -> None:
    """Delete what was cached of someone's papers, but for what those that are unfinished will read again."""
    unfinished = db.all(select(Run).filter_by(owner=person, kind=RunKind.PAPER).where(Run.state.in_(_UNFINISHED)))
    earlier = [PaperGraph.created < run.created for run in unfinished if run.state == RunState.QUEUED]
    saved = repr([saver.get({"configurable": {"thread_id": run.checkpoint}}) for run in unfinished])
    _delete(db, PaperGraph, (each for each in _ids(db, PaperGraph, [person], *earlier) if each not in saved))


def _delete_unused(
    db: Database,
    table: Any,
    in_use: Callable[[Session, list[str]], set[str]],
    owners: list[str],
    before: float,
    most: int,
) -> None:
    """Delete old files or documents. Each batch looks again at which are used, as the same one may be sent again."""
    with db.read() as session:
        unused = set(_ids(db, table, owners, table.created < before)) - in_use(session, owners)
    for some in _batches(unused, most):
        with _in_turn(db) as session:
            _delete_in(session, set(some) - in_use(session, owners), table.id)


def _documents_in_use(also: set[str], session: Session, owners: list[str]) -> set[str]:
    holders = (select(table.document_id).where(table.owner.in_(owners)) for table in (Draft, Run, MarkedEssay))
    return also.union(session.scalars(union(*holders)))


def _files_in_use(session: Session, owners: list[str]) -> set[str]:
    sent = session.scalars(select(Draft.file_ids).where(Draft.owner.in_(owners)))
    return set(session.scalars(select(Work.rubric_file).where(Work.owner.in_(owners)))).union(*sent)


def _copies_in_use(db: Database, saver: Saver, owners: list[str]) -> set[str]:
    """Return the ids of the screened copies of essays that unfinished reviews will read again."""
    with db.read() as session:
        theirs = session.execute(select(Run.channel, Run.thread_ts, Run.id, Run.state).where(Run.owner.in_(owners)))
        threads = [checkpoint_of(run.channel, run.thread_ts, run.id) for run in theirs if run.state in _UNFINISHED]
    saved = filter(None, (saver.get({"configurable": {"thread_id": thread}}) for thread in threads))
    return {each["channel_values"].get(key, "") for each in saved for key in ("screened_id", "searchable_id")}


def _unneeded_people(db: Database, before: float) -> set[str]:
    """Return the people whom nothing that is kept names, nor any assignment that has been open since that time."""
    with db.read() as session:
        was_open = (Assignment.state == AssignmentState.OPEN) | (Assignment.state_since >= before)
        rosters = session.scalars(select(Assignment.roster).where(was_open))
        choosing = select(Preferences.owner).where(Preferences.created >= before)
        named = session.scalars(
            union(select(Work.owner), select(Grade.by), select(Adjustment.by), select(Concern.owner), choosing)
        )
        known = session.scalars(union(select(Person.id).where(Person.human), select(Enrolment.owner)))
        return set(known).difference(named, *rosters)


def _forget_people(db: Database, people: list[str]) -> None:
    _leave(db, people)
    with _in_turn(db) as session:
        _delete_in(session, people, Person.id, Preferences.id)


def _leave(db: Database, people: list[str], *which: Any) -> None:
    """Take students out of their courses. One from an LMS leaves each roster too, as only Slack can name one again."""
    with _in_turn(db) as session:
        theirs = session.scalars(select(Enrolment).where(Enrolment.owner.in_(people), *which))
        places = [place for place in theirs if place.role == Role.STUDENT]
        nameless = {place.owner: place.course_id for place in places if not in_slack(place.owner)}
        assignments = session.scalars(select(Assignment).where(Assignment.course_id.in_(nameless.values()))).all()
        _delete_class_wide(session, (assignment.id for assignment in assignments))
        for assignment in assignments:
            assignment.roster = [student for student in assignment.roster if student not in nameless]
        _delete_in(session, [place.id for place in places], Enrolment.id)


@contextmanager
def _in_turn(db: Database) -> Iterator[Session]:
    """Write one batch, and then stand aside. The lock is not fair, so the next could go ahead of those waiting."""
    with db.write() as session:
        yield session
    time.sleep(_STAND_ASIDE)


def _ids(db: Database, table: Any, owners: list[str], *which: Any) -> list[str]:
    return db.all(select(table.id).where(table.owner.in_(owners), *which))


def _delete(db: Database, table: Any, ids: Iterable[str]) -> None:
    for some in _batches(ids, ROWS_AT_ONCE):
        with _in_turn(db) as session:
            _delete_in(session, some, table.id)


def _delete_in(session: Session, values: Iterable[str], *columns: Any) -> None:
    """Delete the rows that have one of the values in these columns, a table at a time."""
    for some in _batches(values, 5 * ROWS_AT_ONCE):
        for column in columns:
            session.execute(delete(column.class_).where(column.in_(some)).execution_options(synchronize_session=False))


def _batches(values: Iterable[str], size: int) -> Iterator[list[str]]:
    ordered = sorted(values)
    return (ordered[start : start + size] for start in range(0, len(ordered), size))
