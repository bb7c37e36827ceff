"""Bringing an assignment's provisional marks to its teacher's scale."""

from dataclasses import dataclass, field
from enum import Enum, auto

from sqlalchemy import func, select

from bot.actions.cases import close_moot_cases
from bot.actions.review_essay import review_unattended
from bot.actions.workflow import side_by_side
from bot.classroom import scale
from bot.classroom.assignment_settings import rubric_of, submission_for
from bot.classroom.cases import failed_for_good
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.work import StudentWork
from bot.services import Services
from graphs.marking.evidence import FEWEST
from graphs.marking.examples import add_scores, calibration_for, marker_of, unscored
from graphs.review import Review
from storage.records.classwork import Assignment, Draft, MarkedEssay
from storage.records.runs import Case, Run, RunState


class Need(Enum):
    """What it would take to put a review's marks on the teacher's scale."""

    MOVING = auto()  # the last blind mark came while the review was under way
    SCORES = auto()  # the model's own, on the essays that the teacher marked
    BLIND_MARKS = auto()


@dataclass
class Recalibrated:
    moved: list[DraftGrade]
    to_tell: list[Draft] = field(default_factory=list)  # whose writers can see the marks that moved
    closed: list[Case] = field(default_factory=list)


def need_of(services: Services, assignment: Assignment, review: Review) -> Need | None:
    """Return what it would take to put a review's marks on the teacher's scale, if that can be done now."""
    if review.on_scale or not review.marked:
        return None
    if calibration_for(services.db, rubric_of(assignment), assignment.id, review.marker).calibrated:
        return Need.MOVING
    if review.read_by_model and needs_scores(services, assignment):
        return Need.SCORES
    if assignment.asked_for_marks:
        return None
    (drafts,) = services.db.all(select(func.count(Draft.id)).filter_by(assignment_id=assignment.id))
    return Need.BLIND_MARKS if drafts > FEWEST else None


def needs_scores(services: Services, assignment: Assignment) -> bool:
    """Say whether calibration waits for today's model to score essays that the teacher has marked."""
    about = (services.db, rubric_of(assignment), assignment.id, marker_of(services.model))
    return not calibration_for(*about).calibrated and bool(unscored(*about))


def score_examples(services: Services, assignment: Assignment) -> None:
    """Have the model review the marked essays that it has not scored. Another model, or prompt, has another bias."""

    def score(example: MarkedEssay) -> None:
        session = services.session(example.owner, assignment_id=assignment.id)
        review = review_unattended(services, submission_for(assignment, example.document_id), session)
        add_scores(services.db, example.id, assignment.id, review)

    waiting = unscored(services.db, rubric_of(assignment), assignment.id, marker_of(services.model))
    list(side_by_side(services, score, waiting))


def recalibrate(services: Services, assignment: Assignment, cause: str) -> Recalibrated:
    """Move the provisional grades of every assignment on this scale, and mend the cases about the pass mark.

    A student is to hear of their latest draft, and of the one that counts.
    """
    db = services.db
    moved = [each for one in scale.sharing_its_scale(db, assignment) for each in scale.move_grades(db, one, cause)]
    result, ids = Recalibrated(moved), {each.draft.id for each in moved}
    for draft in {each.draft.work_id: each.draft for each in moved}.values():
        work = StudentWork.holding(db, draft)
        result.closed += close_moot_cases(services, work, cause)
        for each in work.live:
            matters = each.draft.id in ids and (each is work.counting or each is work.live[-1])
            if matters and (run := db.get(Run, each.draft.run_id)).state == RunState.DONE:
                for case in failed_for_good(db, work, run):
                    db.add(case)
                if each.shows_marks:
                    result.to_tell.append(each.draft)
    return result
