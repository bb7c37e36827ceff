"""Reviews that a service let down, and which of them are worth another run."""

from collections.abc import Collection

from sqlalchemy import exists, select
from sqlalchemy.orm import aliased

from bot.classroom.counting import in_the_running
from bot.classroom.work import StudentWork
from graphs.clients.model_errors import ModelDeclined, ModelDown
from graphs.review import Review
from storage import clock
from storage.errors import NeedsPerson, RubricateError
from storage.records import Database
from storage.records.classwork import Draft
from storage.records.grades import TEACHERS, Grade
from storage.records.messages import DAY
from storage.records.runs import Run, RunState, Setback

NEED_A_PERSON = (Setback.MODEL, Setback.BUDGET, Setback.WEB, Setback.EMBEDDINGS)
_MENDABLE = (*NEED_A_PERSON, Setback.OUTAGE)
_PRACTICE_FOR = 7 * DAY  # after which its writer has moved on


def note_setback(db: Database, run: Run, error: RubricateError) -> None:
    """Record on a run which service let it down.

    It is stored at once, since a resumed run does not meet the failure again.
    """
    match error:
        case NeedsPerson():
            setback = Setback(error.service)
        case ModelDown():
            setback = Setback.OUTAGE
        case ModelDeclined():
            setback = Setback.DECLINED
        case _:
            return
    if list(Setback).index(setback) < list(Setback).index(run.setback):
        db.change(run, setback=setback)


def failed_reviews(db: Database, course_ids: Collection[str], *, under_way: bool = False) -> list[Run]:
    """Return the latest review of each draft that a service let down, oldest first.

    With `under_way`, those that are being run again already are included. Left out are drafts that a teacher has
    graded, and those that a later one with a sound review has put out of play.
    """
    again, later, its_run = aliased(Run), aliased(Draft), aliased(Run)
    overtaken = exists().where(
        later.work_id == Draft.work_id,
        later.created > Draft.created,
        ~later.withdrawn,
        its_run.id == later.run_id,
        its_run.state == RunState.DONE,
        its_run.setback == Setback.NONE,
    )
    query = (
        select(Run, Draft, overtaken)
        .join(Draft, Draft.id == Run.draft_id)
        .where(Run.setback.in_(_MENDABLE), Run.state == RunState.DONE, Run.course_id.in_(course_ids))
        .where(Draft.run_id == Run.id, ~Draft.withdrawn)
        .where((Draft.assignment_id != "") | (Run.created > clock.now() - _PRACTICE_FOR))
        .where(~exists().where(Grade.draft_id == Draft.id, Grade.origin.in_(TEACHERS)))
    )
    if not under_way:
        query = query.where(~exists().where(again.draft_id == Draft.id, again.state == RunState.QUEUED))
    with db.read() as session:
        rows = session.execute(query.order_by(Draft.created)).all()
    return [run for run, draft, behind in rows if not behind or _could_count(db, draft)]


def went_no_better(before: Run, run: Run) -> bool:
    """Say whether a second try failed too, with no more of the model's marks.

    It is then not worth the student's reading.
    """
    old, new = (Review.model_validate(each.result) for each in (before, run))
    return new.can_retry and run.setback != Setback.DECLINED and _by_the_model(new) <= _by_the_model(old)


def _by_the_model(review: Review) -> int:
    return sum(mark.model_score is not None for mark in review.marks)


def _could_count(db: Database, draft: Draft) -> bool:
    work = StudentWork.holding(db, draft)
    return work.assignment is not None and work[draft.id] in in_the_running(work.drafts)
