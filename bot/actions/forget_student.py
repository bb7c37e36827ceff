"""Deleting a student's work at their request. What they handed in for an assignment goes only if a teacher agrees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from bot.actions.cases import close_every_case
from bot.services import Services
from storage.erasure import erase, erase_leftovers
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work, drafts_of
from storage.records.concerns import concerns_of
from storage.records.runs import Case, Run, open_cases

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
    _erase(services, student, asked_at, cause, on_closed, keep_assessed=bool(_assessed(services.db, student)))
    return kept_of(services.db, student, asked_at)


def forget_assessed_work(
    services: Services, student: str, course_id: str, asked_at: float, cause: str, on_closed: OnClosed
) -> None:
    """Delete a student's assessed work in a course whose teacher has agreed. Each course decides on its own marks."""
    has_more = bool(_assessed(services.db, student).keys() - {course_id})
    _erase(services, student, asked_at, cause, on_closed, keep_assessed=has_more, but_in=course_id)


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
        _assessed(db, student),
        later_work=bool(db.all(first_runs.where(Run.created >= asked_at))),
        concern=any(concern.forgotten for concern in concerns_of(db, student)),
    )


def _assessed(db: Database, student: str) -> dict[str, list[str]]:
    """Return, by course, the assignments on which a student has a draft or a teacher's decision."""
    has_record = Work.id.in_(select(Draft.work_id)) | Work.excused | Work.extension.is_not(None)
    query = select(Assignment).join(Work, Work.assignment_id == Assignment.id).where(Work.owner == student, has_record)
    names: dict[str, list[str]] = {}
    for assignment in db.all(query.order_by(Assignment.name)):
        names.setdefault(assignment.course_id, []).append(assignment.name)
    return names


def _erase(
    services: Services,
    student: str,
    before: float,
    cause: str,
    on_closed: OnClosed,
    *,
    keep_assessed: bool,
    but_in: str = "",
) -> None:
    db = services.db
    assessed = {draft.id for draft in drafts_of(db, owner=student) if draft.assignment_id and keep_assessed}
    for run in (db.get(Run, case.run_id) for case in open_cases(db) if case.owner == student):
        if (run.draft_id not in assessed or run.course_id == but_in) and run.created < before:
            on_closed(close_every_case(services, run.id, cause))
    erase(db, services.saver, before=before, owner=student, keep_assessed=keep_assessed, but_in=but_in)
