"""Moving a class's provisional grades to the teacher's scale. No model is asked."""

from bot.classroom import grading
from bot.classroom.gradebook import Gradebook
from bot.classroom.standing import Standing
from bot.classroom.terms import rubric_of
from graphs.essay.examples import calibration_for
from storage.records import Database
from storage.records.classwork import Assignment, AssignmentState, assignments


def move_grades(db: Database, assignment: Assignment, cause: str) -> list[Standing]:
    """Every draft's, so that one student's compare. Returns those that `cause` has moved, as they were read."""
    if not calibration_for(db, rubric_of(assignment), assignment.id).calibrated:
        return []
    drafts = (standing for own in Gradebook.of(db, assignment).drafts.values() for standing in own)
    return [standing for standing in drafts if grading.recalibrate(db, standing, cause)]


def sharing_its_scale(db: Database, assignment: Assignment) -> list[Assignment]:
    """It, and the course's open assignments that may learn from its marks."""

    def names(one: Assignment) -> set[str]:
        return {criterion.name for criterion in rubric_of(one).criteria}

    others = assignments(db, course_id=assignment.course_id, state=AssignmentState.OPEN)
    return [assignment, *(a for a in others if a.id != assignment.id and names(a) == names(assignment))]
