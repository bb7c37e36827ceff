"""Moving a class's provisional grades to the teacher's scale. No model is asked."""

from bot.classroom import grading
from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from graphs.marking.examples import calibration_for
from storage.records import Database
from storage.records.classwork import Assignment, AssignmentState, assignments


def move_grades(db: Database, assignment: Assignment, cause: str) -> list[DraftGrade]:
    """Every draft's, so that one student's compare. Returns those that `cause` has moved, as they were read."""
    if settings_of(assignment).feedback_only:
        return []
    if not calibration_for(db, rubric_of(assignment), assignment.id).calibrated:
        return []
    drafts = (draft_grade for own in Gradebook.of(db, assignment).drafts.values() for draft_grade in own)
    return [draft_grade for draft_grade in drafts if grading.recalibrate(db, draft_grade, cause)]


def sharing_its_scale(db: Database, assignment: Assignment) -> list[Assignment]:
    """Return the assignment, and the course's open assignments that may learn from its marks."""

    def names(one: Assignment) -> set[str]:
        return {criterion.name for criterion in rubric_of(one).criteria}

    others = assignments(db, course_id=assignment.course_id, state=AssignmentState.OPEN)
    return [assignment, *(a for a in others if a.id != assignment.id and names(a) == names(assignment))]


def agreement(db: Database, assignment: Assignment) -> str:
    """Say how well the bot agrees with the teacher, with every figure out of the assignment's total."""
    if settings_of(assignment).feedback_only:
        return ""
    rubric, total = rubric_of(assignment), settings_of(assignment).total
    calibration = calibration_for(db, rubric, assignment.id)
    expected = [calibration.expectation(total)] if calibration.calibrated or calibration.loses_to_guessing else []
    return " ".join([calibration.agreement(total), *expected])
