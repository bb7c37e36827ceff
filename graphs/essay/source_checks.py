"""The sources branch. Its exact comments always reach the student, and the writer keeps or drops the others."""

from langgraph.runtime import Runtime

from graphs.citations.audit import audit
from graphs.citations.look_ups import known_faults
from graphs.essay.state import EssayContext, EssayState, submission_of
from graphs.review import Comment
from storage.records.files import load_document


def check(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    context, submission = runtime.context, submission_of(state)
    essay = load_document(context.session.db, submission.document_id)
    comments = audit(essay, context.research.library, submission.question)
    comments += known_faults(essay, context.session.db) if context.looks_up else []
    return {"sources": [comment.model_dump() for comment in comments]}


def comments_of(state: EssayState) -> list[Comment]:
    """The run's comments on sources. A run that 0.1.0 began has none."""
    return [Comment.model_validate(comment) for comment in state.get("sources", [])]
