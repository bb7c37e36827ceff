"""Bringing an assignment's marks to its teacher's scale, and telling everyone who should know."""

import time
from collections.abc import Sequence

from sqlalchemy import func, select

from bot.actions import workflows
from bot.classroom import blind, scale
from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.cases import failed_for_good
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from bot.classroom.work import StudentWork
from bot.features.marking import blind_views as views
from bot.features.marking import cases
from bot.features.marking.ids import MarkingJob
from bot.features.reviews import showing
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.slack.context import Bot, Handlers
from bot.slack.posting import Place
from bot.slack.telling_teachers import tell_teachers
from graphs.marking.evidence import FEWEST
from graphs.marking.examples import calibration_for, marker_of, unscored
from graphs.review import Review
from storage.records import digest
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment, Draft
from storage.records.runs import Run, RunState

_SCORED = "scored"
_MOVED = "I have learned from essays that your teacher marked, and have put your marks on their scale."


def after_marks(assignment_id: str, cause: str) -> Job:
    """For when a teacher has marked blind, or imported marks."""
    return Job(MarkingJob.RECALIBRATE, assignment_id, assignment_id, tag=digest(cause))


def after_review(bot: Bot, assignment: Assignment, run: Run) -> list[Job]:
    """What it would take to put a review's marks on the teacher's scale, if they are not."""
    review = Review.model_validate(run.result)
    if review.on_scale or not review.marked:
        return []
    if calibration_for(bot.db, rubric_of(assignment), assignment.id, review.marker).calibrated:
        return [after_marks(assignment.id, run.id)]  # the last blind mark came while it was under way
    if review.read_by_model and _needs_scores(bot, assignment):
        return [_scoring(assignment, f"{review.marker}:{time.time() // 3600}")]  # a failure is tried again each hour
    if assignment.asked_for_marks:
        return []
    (drafts,) = bot.db.all(select(func.count(Draft.id)).filter_by(assignment_id=assignment.id))
    return [Job(MarkingJob.ASK_FOR_MARKS, assignment.id, assignment.id, tag=run.id)] if drafts > FEWEST else []


def ask_for_marks(bot: Bot, job: Job) -> list[Job]:
    assignment = bot.db.get(Assignment, job.id)
    ask = None if assignment.asked_for_marks else blind.ask_of(bot.db, Gradebook.of(bot.db, assignment))
    if ask and not ask.check:
        said, owner = views.invitation(assignment, ask), OF_AN_ASSIGNMENT + assignment.id
        tell_teachers(
            bot, f"{assignment.id}:blind", said, owner, assignment.course_id, settings_of(assignment).assistant
        )
        bot.db.change(assignment, asked_for_marks=True)
    return []


def score_examples(bot: Bot, job: Job) -> list[Job]:
    """Another model, or other prompts, has another bias. So it marks the teacher's essays too."""
    bot.services.require_budget()
    workflows.score_examples(bot.services, bot.db.get(Assignment, job.id))
    return [Job(MarkingJob.RECALIBRATE, job.id, job.id, tag=f"{job.tag}:{_SCORED}")]


def recalibrate(bot: Bot, job: Job) -> list[Job]:
    assignment, cause = bot.db.get(Assignment, job.id), digest(job.key)
    if not job.tag.endswith(_SCORED) and _needs_scores(bot, assignment):
        return [_scoring(assignment, job.tag)]
    moved = [s for one in scale.sharing_its_scale(bot.db, assignment) for s in scale.move_grades(bot.db, one, cause)]
    redrawn = _compare(bot, assignment, len({s.draft.owner for s in moved if s.draft.assignment_id == assignment.id}))
    return [*_follow_up(bot, moved, cause), *redrawn]


def announce(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, job.id)
    draft_grade = StudentWork.holding(bot.db, bot.db.get(Draft, run.draft_id))[run.draft_id]
    if draft_grade.approved_by or not draft_grade.shows_marks or draft_grade.draft.run_id != run.id:
        return []
    return showing.announce(bot, job, _MOVED)


def _needs_scores(bot: Bot, assignment: Assignment) -> bool:
    about = (bot.db, rubric_of(assignment), assignment.id, marker_of(bot.services.model))
    return not calibration_for(*about).calibrated and bool(unscored(*about))


def _scoring(assignment: Assignment, tag: str) -> Job:
    return Job(MarkingJob.SCORE_EXAMPLES, assignment.id, assignment.id, tag=tag)


def _compare(bot: Bot, assignment: Assignment, moved: int) -> list[Job]:
    """Once for each round of blind marks, to whoever finished it."""
    calibration = calibration_for(bot.db, rubric_of(assignment), assignment.id)
    marked = [] if calibration.wanted else blind.last_round(Gradebook.of(bot.db, assignment))
    if essays := [essay for essay in map(blind.compared, marked) if essay.pairs]:
        teacher = marked[-1].approved_by
        said = views.side_by_side(assignment, essays, calibration.expectation(settings_of(assignment).total), moved)
        place = Place(OF_AN_ASSIGNMENT + assignment.id, bot.poster.dm(teacher))
        bot.poster.post(f"{marked[-1].draft.id}:compared", place, said)
        return [refresh_home(bot.db, teacher)]
    return []


def _follow_up(bot: Bot, moved: Sequence[DraftGrade], cause: str) -> list[Job]:
    """A mark may have crossed the pass mark. A student hears of their latest draft, and of the one that counts."""
    jobs, ids = [], {draft_grade.draft.id for draft_grade in moved}
    for draft in {draft_grade.draft.work_id: draft_grade.draft for draft_grade in moved}.values():
        work = StudentWork.holding(bot.db, draft)
        cases.close_moot(bot, work, by=cause)
        for draft_grade in (s for s in work.live if s.draft.id in ids and (s is work.counting or s is work.live[-1])):
            if (run := bot.db.get(Run, draft_grade.draft.run_id)).state != RunState.DONE:
                continue
            for case in failed_for_good(bot.db, work, run):
                bot.db.add(case)
            if draft_grade.shows_marks:
                jobs.append(Job(MarkingJob.ANNOUNCE_SCALE, run.id, draft.work_id, tag=cause))
    return jobs


HANDLERS: Handlers = {
    MarkingJob.ASK_FOR_MARKS: ask_for_marks,
    MarkingJob.SCORE_EXAMPLES: score_examples,
    MarkingJob.RECALIBRATE: recalibrate,
    MarkingJob.ANNOUNCE_SCALE: announce,
}
