"""An assignment's state, and how its rubric would be marked."""

from bot.classroom.assignment_settings import rubric_of
from bot.classroom.criteria import succession
from graphs.marking.examples import calibration_for
from graphs.marking.outlook import Outlook, outlook
from graphs.rubrics import Rubric
from storage import clock
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, AssignmentState, drafts_of
from storage.records.courses import Course


def set_state(db: Database, assignment: Assignment, state: AssignmentState) -> None:
    """Open, close or reopen an assignment, or refuse with the reason."""
    if state == AssignmentState.CLOSED and assignment.state == AssignmentState.UNANNOUNCED:
        raise Refused(f"“{assignment.name}” has not been announced, so there is nothing to close.")
    if state == AssignmentState.OPEN and (course := db.find(Course, assignment.course_id)) and course.archived:
        raise Refused(f"“{course.title}” is archived. Restore it with /course list, or copy the assignment.")
    if state != assignment.state:
        reopened = assignment.state == AssignmentState.CLOSED  # and so as if it had been open all along
        db.change(assignment, state=state, state_since=0 if reopened else clock.now())


def require_a_rubric(assignment: Assignment) -> None:
    """Refuse work or marks for an assignment whose first rubric has still to be confirmed."""
    if assignment.state == AssignmentState.UNANNOUNCED and assignment.proposed:
        raise Refused(f"Confirm the rubric of “{assignment.name}” first, since its marks go by that.")


def has_marks(db: Database, assignment: Assignment) -> bool:
    return any(draft.grades for draft in drafts_of(db, assignment_id=assignment.id))


def outlook_of(db: Database, assignment: Assignment, rubric: Rubric, has_model: bool) -> list[Outlook]:
    """How each criterion would be marked, given the teacher's marks so far."""
    followed = succession(rubric_of(assignment), rubric).rubric
    return outlook(followed, has_model, None if has_model else calibration_for(db, followed, assignment.id))
