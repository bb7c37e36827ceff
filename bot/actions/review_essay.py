"""Reviewing an essay that is nobody's draft, for a caller who waits: the command line, the API and calibration."""

from uuid import uuid4

from bot.actions.runs import research_for
from bot.actions.workflow import Workflow
from bot.classroom.guidance import guidance_for
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.essay.result import review_of
from graphs.essay.state import EssayContext, Submission
from graphs.language import require_essay
from graphs.review import Review
from graphs.revisions.changes import Earlier
from storage.documents import Document
from storage.records import Database, new_id
from storage.records.classwork import Assignment
from storage.records.courses import FIRST
from storage.records.files import save_document
from storage.records.preferences import feedback_language_of
from storage.records.runs import Run, RunKind, RunState


def review_workflow(
    services: Services,
    submission: Submission,
    session: ModelSession,
    course_id: str = FIRST,
    earlier: Earlier | None = None,
    guidance: str = "",
) -> Workflow[Review]:
    """Return a review, ready to run. Every review is put together here, wherever it was asked for."""
    assignment = services.db.find(Assignment, submission.assignment_id) if submission.assignment_id else None
    research = research_for(services, session, course_id, assignment)
    context = EssayContext(research, services.policy, earlier, looks_up=services.registry is not None)
    inputs = {"submission": as_of_today(services.db, submission, session.owner).model_dump(), "guidance": guidance}
    return Workflow("essay", inputs, context, lambda end: review_of(end.state, context, end.paused))


def as_of_today(db: Database, submission: Submission, student: str) -> Submission:
    """Return a submission with today's guidance from its teacher, and the language that its student reads."""
    assignment = db.find(Assignment, submission.assignment_id) if submission.assignment_id else None
    guidance = guidance_for(db, assignment, submission.course_id)
    return submission.model_copy(update={"guidance": guidance, "feedback_language": feedback_language_of(db, student)})


def review_unattended(services: Services, submission: Submission, session: ModelSession) -> Review:
    """Return the review of a stored document. Nobody will come back to a pause, so it leaves no checkpoint."""
    return review_workflow(services, submission, session, submission.course_id).run_once()


def review_essay(services: Services, essay: Document, terms: Submission, session: ModelSession) -> Review:
    """Store an essay and return its review. Of the review, only what `rubricate stats` counts is kept."""
    require_essay(essay, terms.question)
    db, owner = services.db, session.owner
    review = review_unattended(
        services, terms.model_copy(update={"document_id": save_document(db, owner, essay)}), session
    )
    kept = review.model_dump(mode="json", include={"status", "rounds"})
    db.add(Run(id=new_id(uuid4().hex), owner=owner, kind=RunKind.ESSAY, state=RunState.DONE, result=kept))
    return review
