"""Deleting the essays that a teacher imported for an assignment."""

from sqlalchemy import select

from bot.actions.forget_student import OnClosed, assessed_on, delete_data
from bot.lms.students import Students
from bot.services import Services
from storage.records import Database
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment, Draft, MarkedEssay, Work, assignments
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

    Those who are known only from the LMS leave the assignment, and go altogether unless another assignment has them.
    """
    db, writers = services.db, writers_of_imports(services.db, assignment)
    listed = {each.id: each.roster for each in assignments(db)}
    from_the_lms = {student for student in (*writers, *listed.pop(assignment.id)) if not in_slack(student)}
    members = db.all(select(Work.owner).filter_by(assignment_id=assignment.id).where(Work.group_of != ""))
    scopes = dict.fromkeys((*writers, *members, *from_the_lms), Scope(before, Part.IMPORTED, assignment.id))
    for student in sorted(from_the_lms.difference(*listed.values())):
        if all(other.id == assignment.id for other in assessed_on(db, student)):
            scopes[student] = Scope(before)
    delete_data(services, scopes, cause, on_closed)
    Students(db, assignment).forget_the_assignment()
    stored = db.get(Assignment, assignment.id)
    db.change(stored, roster=[student for student in stored.roster if student not in from_the_lms])
    return len(writers)
