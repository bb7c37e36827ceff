"""Reviewing a draft, and all that follows from it: its grade, its cases, and any concern. Safe to do again."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import Enum, auto

from bot.actions import practice
from bot.actions.cases import close_moot_cases, closed_as_moot, open_pause_case, pause_reached
from bot.actions.look_up_sources import look_up_sources, store_look_ups
from bot.actions.raise_concern import Raised, Source, an_essay_for, raise_concern
from bot.actions.review_essay import review_workflow
from bot.actions.runs import (
    OnNode,
    advance_run,
    assignment_for,
    ignore_progress,
    note_unjudged,
    session_for,
    set_aside,
    work_of,
)
from bot.budget import likely_tokens, reserved
from bot.classroom import adjustments, grading
from bot.classroom.cases import cases_in, raised_by
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.edits import may_be_rewritten
from bot.classroom.failed_reviews import NEED_A_PERSON, went_no_better
from bot.classroom.growth import last_faults
from bot.classroom.work import StudentWork
from bot.payloads import EssayInputs
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.gate import Decision
from graphs.review import Review
from graphs.revisions.changes import Earlier
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Draft, Work
from storage.records.files import load_document
from storage.records.runs import Case, Run, RunState, Setback

_ANOTHER_RUBRIC = "Send another rubric in this thread, or send the essay again and I will use the built-in one."


class Ending(Enum):
    REVIEWED = auto()
    PAUSED = auto()  # for a teacher
    NO_BETTER = auto()  # than the review that it was to replace, which stands
    DROPPED = auto()  # it was rejected or replaced, or its draft was withdrawn


@dataclass(frozen=True)
class Reviewed:
    """What came of a review."""

    ending: Ending
    work: StudentWork | None = None  # as it now stands; a teacher's sample has none
    opened: Sequence[Case] = ()
    closed: Sequence[Case] = ()  # which this review has made moot
    concern: Raised | None = None


def review_draft(
    services: Services,
    run: Run,
    session: ModelSession,
    decision: Decision | None = None,
    on_node: OnNode = ignore_progress,
) -> Reviewed:
    """Review a draft, from its last checkpoint if it was cut short, and record the outcome.

    `decision` is a teacher's, who has sent a paused review back.
    """
    db = services.db
    if pause := pause_reached(db, run, decision):
        work = work_of(db, run)
        closed = closed_as_moot(cases_in(db, work), run.id) if work else []
        return Reviewed(Ending.PAUSED, work, [pause], closed, _raise_its_concern(services, run))
    try:
        with _within_budget(services, run, session):
            advance_review(services, run, session, decision, on_node)
    except Refused as refusal:
        if decision is None:
            _take_back_the_draft(db, run, refusal)
        raise
    if run.setback in (Setback.MODEL, Setback.BUDGET, Setback.OUTAGE):
        note_unjudged(db, run, True)
    if run.state not in (RunState.PAUSED, RunState.DONE):
        return Reviewed(Ending.DROPPED)
    concern, work, closed = _raise_its_concern(services, run), work_of(db, run), list[Case]()
    if work:
        if ending := _record_grade(services, run, work):
            set_aside(services, run)
            return Reviewed(ending, work, concern=concern)
        work = StudentWork.holding(db, work[run.draft_id].draft)
        if len(work.drafts) > 1 or run.id != run.draft_id:
            closed = close_moot_cases(services, work, run.id)
    if run.state == RunState.PAUSED:
        return Reviewed(Ending.PAUSED, work, [open_pause_case(db, run)], closed, concern)
    opened = raised_by(db, work, run) if work else []
    for case in opened:
        db.add(case)
    return Reviewed(Ending.REVIEWED, work, opened, closed, concern)


def _within_budget(services: Services, run: Run, session: ModelSession) -> AbstractContextManager[None]:
    """Reserve a new run's tokens, if there is a budget. A hand-in waits for them, and practice goes without."""
    budget = services.settings.daily_tokens
    if not (budget and services.model and run.state in (RunState.QUEUED, RunState.FAILED)):
        return nullcontext()
    submission = EssayInputs.of(run).submission
    tokens = likely_tokens(len(load_document(services.db, submission.document_id).text) + len(submission.question))
    is_a_hand_in = bool(run.draft_id and assignment_for(services.db, run))
    return reserved(session, run.id, tokens, budget, must_wait=is_a_hand_in)


def review_while_waiting(services: Services, run: Run) -> Run:
    """Review a draft and look its sources up, for a caller with no jobs to follow, and return its run."""
    reviewed = review_draft(services, run, session_for(services, run))
    if reviewed.ending == Ending.REVIEWED and (review := look_up_sources(services, run)):
        store_look_ups(services, run, review)
    return run


def advance_review(
    services: Services, run: Run, session: ModelSession, decision: Decision | None, on_node: OnNode = ignore_progress
) -> None:
    """Take a review's graph to its end or its next pause, with the draft before this one to compare."""
    db, inputs = services.db, EssayInputs.of(run)
    draft = db.get(Draft, run.draft_id) if run.draft_id else None
    submission, earlier = inputs.submission, None
    if draft and draft.number > 1:
        work = StudentWork.holding(db, draft)
        submission = submission.model_copy(update={"draft_number": work.place_of(draft)})
        earlier = before[1] if (before := draft_before(db, work, draft)) else None
    if draft and (assignment := assignment_for(db, run)):
        submission = submission.model_copy(update={"last_faults": last_faults(db, draft.owner, assignment)})
    workflow = review_workflow(services, submission, session, run.course_id, earlier, inputs.guidance)
    advance_run(services, run, workflow, decision, on_node)


def draft_before(db: Database, work: StudentWork, draft: Draft) -> tuple[DraftGrade, Earlier] | None:
    """Return the last draft before this one whose review the student was given, with its text and review."""
    for before in reversed(
        [each for each in work.live if each.draft.created < draft.created and not each.feedback_held]
    ):
        if (run := db.get(Run, before.draft.run_id)).state == RunState.DONE:
            return before, Earlier(load_document(db, run.document_id), before.review(run))
    return None


def spares_a_draft(run: Run, work: StudentWork) -> bool:
    """Say whether this is a hand-in's first review, and a fault on our side spoiled it."""
    return run.setback in NEED_A_PERSON and work.assignment is not None and run.id == run.draft_id


def is_overtaken(run: Run, work: StudentWork) -> bool:
    """Say whether this run rewrites a held letter that has since been released, edited or replaced."""
    old, draft_grade = EssayInputs.of(run).rewrites, work[run.draft_id]
    if not old or draft_grade.draft.run_id == run.id:
        return False
    return draft_grade.draft.run_id != old or not may_be_rewritten(draft_grade)


def _take_back_the_draft(db: Database, run: Run, refusal: Refused) -> None:
    """Discard a draft whose review was refused, so that it is not used up, and drop an own rubric that may be why."""
    if (draft := db.find(Draft, run.id)) is None:
        return
    adjustments.discard(db, draft)
    if not run.result and EssayInputs.of(run).submission.rubric_file:
        db.change(db.get(Work, draft.work_id), rubric_file="")
        raise Refused(f"{refusal} {_ANOTHER_RUBRIC}") from None


def _raise_its_concern(services: Services, run: Run) -> Raised | None:
    if not run.result.get("concern"):
        return None
    assignment = assignment_for(services.db, run)
    source = Source(
        run.id, run.owner, services.courses.for_concerns(run.course_id, assignment), an_essay_for(assignment)
    )
    return raise_concern(services, source, Review.model_validate(run.result).concern)


def _record_grade(services: Services, run: Run, work: StudentWork) -> Ending | None:
    """Record the review's grade, or return why it is not to stand."""
    db, draft, mends = services.db, work[run.draft_id].draft, EssayInputs.of(run).mends
    if draft.withdrawn and not draft.grades:  # while it was being reviewed
        return Ending.DROPPED
    if is_overtaken(run, work):
        return Ending.DROPPED
    _make_up_for_a_setback(db, run, work)
    # Once a teacher has sent it back, it has already taken the first review's place.
    is_no_better = mends and not run.loop and went_no_better(db.get(Run, mends), run)
    return Ending.NO_BETTER if is_no_better or not grading.record(db, work, run) else None


def _make_up_for_a_setback(db: Database, run: Run, work: StudentWork) -> None:
    """Give back the draft or the practice that a spoiled review used. Our fault is never at the student's cost."""
    if run.setback and not run.result["can_retry"]:  # the graph got round it
        db.change(run, setback=Setback.NONE)
    if run.setback in NEED_A_PERSON:
        practice.give_back(db, run.id)
    if spares_a_draft(run, work):
        adjustments.spare(db, work, run.draft_id)
