"""Deleting the essays that a teacher imported for an assignment."""

from sqlalchemy import select

from bot.actions.forget_student import OnClosed, assessed_on, delete_data
from bot.services import Services
from storage.records import Database
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment, Draft, MarkedEssay
from storage.records.courses import in_slack
from storage.records.deletions import Part, Scope


def marked_essays(db: Database, assignment: Assignment) -> list[str]:
    """Return the ids of the essays that came in sheets of marks."""
    return db.all(select(MarkedEssay.id).filter_by(owner=OF_AN_ASSIGNMENT + assignment.id))


def writers_of_imports(db: Database, assignment: Assignment) -> list[str]:
    """Return the writer of each draft that came from an LMS."""
    return db.all(select(Draft.owner).filter_by(assignment_id=assignment.id).where(Draft.days_late.is_not(None)))


def delete_marked_essays(services: Services, assignment: Assignment, before: float) -> int:
    """Delete the essays that came in sheets of marks, and count them. The grades that they moved stay as they are."""
    count = len(marked_essays(services.db, assignment))
    delete_data(services, {OF_AN_ASSIGNMENT + assignment.id: Scope(before)}, assignment.id)
    return count


def delete_submissions(
    services: Services, assignment: Assignment, before: float, cause: str, on_closed: OnClosed = lambda cases: None
) -> int:
    """Delete the drafts that came from an LMS, with their grades, and count them.

    A student who is known only from the LMS, and is assessed on nothing else, goes too.
    """
    db, writers = services.db, writers_of_imports(services.db, assignment)

    def scope(student: str) -> Scope:
        has_more = in_slack(student) or any(other.id != assignment.id for other in assessed_on(db, student))
        return Scope(before, Part.IMPORTED, assignment.id) if has_more else Scope(before)

    delete_data(services, {student: scope(student) for student in writers}, cause, on_closed)
    return len(writers)
