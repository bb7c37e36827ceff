"""Deleting a student's work. What they handed in for an assignment goes only if a teacher of its course agrees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select, union

from bot.actions.cases import close_every_case
from bot.lms.students import former_ids
from bot.services import Services
from storage.erasure import erase_leftovers
from storage.records import Database, digest
from storage.records.classwork import Assignment, Draft, Work, drafts_of
from storage.records.concerns import Concern, concerns_of
from storage.records.courses import Enrolment
from storage.records.deletions import DeletionRequest, Part, Scope
from storage.records.messages import Person
from storage.records.runs import Case, CaseState, Run, course_holding

# Called with the cases that a deletion closes, while their runs can still be read.
OnClosed = Callable[[Sequence[Case]], None]


@dataclass(frozen=True)
class Kept:
    """What is still stored of a student."""

    assessed: dict[str, list[str]]  # by course, the names of the assignments
    later_work: bool  # sent since they asked, which they may want marked
    concern: bool  # until a person has followed it up


def forget_student(services: Services, student: str, asked_at: float, cause: str, on_closed: OnClosed) -> Kept:
    """Delete all that a student sent before they asked, but for assessed work, and return what stays."""
    part = Part.UNASSESSED if assessed_work(services.db, student) else Part.ALL
    delete_data(services, {student: Scope(asked_at, part)}, cause, on_closed)
    return kept_of(services.db, student, asked_at)


def forget_assessed_work(
    services: Services, student: str, course_id: str, asked_at: float, cause: str, on_closed: OnClosed
) -> None:
    """Delete a student's assessed work in a course whose teacher has agreed. Each course decides on its own marks."""
    has_more = assessed_work(services.db, student).keys() - {course_id}
    scope = Scope(asked_at, Part.COURSE, course_id) if has_more else Scope(asked_at)
    delete_data(services, {student: scope}, cause, on_closed)


def scope_for_staff(db: Database, student: str, course_id: str, before: float) -> Scope:
    """Return what a course's teachers may delete: its own part, or all if the student is in no other.

    With no course, it is all.
    """
    is_elsewhere_too = course_id and courses_holding(db, student) - {course_id}
    return Scope(before, Part.COURSE, course_id) if is_elsewhere_too else Scope(before)


def courses_holding(db: Database, student: str) -> set[str]:
    """Return the ids of the courses that a student is enrolled in, or has anything in."""
    each = (select(table.course_id).filter_by(owner=student) for table in (Enrolment, Work, Run, Concern))
    return set(db.all(select(union(*each).subquery())))


def delete_data(
    services: Services, scopes: Mapping[str, Scope], cause: str, on_closed: OnClosed = lambda cases: None
) -> None:
    """Delete some of each person's data for good, once the cases about it are closed."""
    db = services.db
    for person, scope in scopes.items():
        drafts = {draft.id: draft for draft in drafts_of(db, owner=person)}
        waiting = {case.run_id for case in db.all(select(Case).filter_by(owner=person)) if case.state == CaseState.OPEN}
        for run in (db.get(Run, run_id) for run_id in sorted(waiting)):
            if _goes(run, drafts.get(run.draft_id), scope):
                on_closed(close_every_case(services, run.id, cause))
    places = db.all(select(Enrolment).where(Enrolment.owner.in_(scopes)))
    in_backups = {
        former: scopes[place.owner] for place in places for former in former_ids(place) if not db.find(Person, former)
    }
    services.settings.deletions.carry_out(db, services.saver, {**in_backups, **scopes})


def ask_for_deletion(db: Database, student: str, course_id: str, asked_at: float) -> None:
    """Store a request about assessed work, which waits for a teacher as a case does."""
    key = digest(student, course_id, repr(asked_at))
    db.add(DeletionRequest(id=key, owner=student, course_id=course_id, created=asked_at))


def requests_from(db: Database, student: str, course_id: str, until: float) -> list[DeletionRequest]:
    """Return the waiting requests that an answer to the one made at this time settles, oldest first."""
    theirs = select(DeletionRequest).filter_by(owner=student, course_id=course_id)
    return db.all(theirs.where(DeletionRequest.created <= until).order_by(DeletionRequest.created))


def forget_what_a_check_left(db: Database, student: str, since: float) -> None:
    """Drop the replies cached while a forgotten student's words were checked, and mark any concern to go in time."""
    erase_leftovers(db, student, since)
    for concern in concerns_of(db, student):
        if concern.created >= since:
            db.change(concern, forgotten=True)


def kept_of(db: Database, student: str, asked_at: float) -> Kept:
    """Return what is still stored of a student who asked to be forgotten."""
    first_runs = select(Run.id).where(Run.owner == student, Run.draft_id.in_((Run.id, "")))
    return Kept(
        assessed_work(db, student),
        later_work=bool(db.all(first_runs.where(Run.created >= asked_at))),
        concern=any(concern.forgotten for concern in concerns_of(db, student)),
    )


def assessed_work(db: Database, student: str) -> dict[str, list[str]]:
    """Return, by course, the names of the assignments that a student is assessed on."""
    names: dict[str, list[str]] = {}
    for assignment in assessed_on(db, student):
        names.setdefault(assignment.course_id, []).append(assignment.name)
    return names


def assessed_on(db: Database, student: str) -> list[Assignment]:
    """Return the assignments on which a student has a draft, a group's mark or a teacher's decision."""
    drafts = select(Draft.id).where(
        Draft.assignment_id == Work.assignment_id, Draft.owner.in_((student, Work.group_of))
    )
    has_record = drafts.exists() | Work.excused | Work.extension.is_not(None)
    query = select(Assignment).join(Work, Work.assignment_id == Assignment.id).where(Work.owner == student, has_record)
    return db.all(query.order_by(Assignment.name))


def _goes(run: Run, draft: Draft | None, scope: Scope) -> bool:
    if draft is None:
        return scope.holds(run.created, course_holding(run.kind, run.channel, run.course_id))
    return scope.holds(draft.created, run.course_id, draft.assignment_id, imported=draft.imported)
