"""Answering a student's question about their review, from what they have been shown."""

from sqlalchemy import select

from bot.actions.review_essay import as_of_today
from bot.actions.runs import research_for
from bot.classroom.work import StudentWork
from bot.payloads import EssayInputs
from bot.reports.shown import Shown
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.essay.answers import Answer, Thread, answer
from storage.records.messages import Request
from storage.records.runs import Run

_ANSWER = "answer"  # the field of a request that keeps it for later turns


def answer_question(
    services: Services, request: Request, run: Run, work: StudentWork, seen: Shown, session: ModelSession
) -> Answer:
    """Answer the question in a request, and keep the answer with it. `seen` is the review as the student has it."""
    db = services.db
    db.change(request, about=run.id)
    runs = [each.draft.run_id for each in work.drafts]
    asked = db.all(select(Request).where(Request.about.in_(runs), Request.id != request.id).order_by(Request.created))
    submission = as_of_today(db, EssayInputs.of(run).submission, request.owner)
    thread = Thread(
        essay=seen.essay,
        submission=submission.model_copy(update={"draft_number": work.place_of(work[run.draft_id].draft)}),
        review=seen.review,
        marks=[seen.total, *(criterion.line for criterion in seen.criteria)] if seen.criteria else [],
        standing=_standing(work, request.sent_at),
        turns=[(earlier.text, earlier.fields[_ANSWER]) for earlier in asked if _ANSWER in earlier.fields],
    )
    reply = answer(request.text, thread, research_for(services, session, run.course_id, work.assignment))
    if reply.answered:
        db.change(request, fields={**request.fields, _ANSWER: reply.text})
    return reply


def _standing(work: StudentWork, moment: float) -> str:
    """Say how many drafts the student has left, and by when."""
    if work.assignment is None:
        return "This is practice, so you can send another draft in this thread."
    if work.closed_at(moment):
        return "The assignment is closed, so it takes another draft only if a teacher allows one."
    due = work.settings.deadline
    left = f"You have used {work.used} of {work.allowed} drafts, so you have {max(work.allowed - work.used, 0)} left."
    return f"{left} The work is due {due}." if due else left
