"""A teacher releases held marks, or held feedback, as they are."""

from collections.abc import Sequence

from bot.classroom import grading
from bot.classroom.gradebook import Gradebook, graded_by
from bot.classroom.work import StudentWork
from storage.records import Database
from storage.records.classwork import Assignment, Draft
from storage.records.messages import Request


def drafts_to_release(db: Database, assignment: Assignment, section: str, up_to: float | None) -> tuple[list[str], int]:
    """Return the ids of the drafts whose held marks were complete by `up_to`, and how many others are held."""
    book = Gradebook.of(db, assignment, section)
    complete = [draft_grade.draft.id for draft_grade in graded_by(book.releasable, up_to)]
    held = (each for each in book.to_mark if each.held and not each.feedback_held)
    return complete, sum(each.draft.id not in complete for each in held)


def release_marks(db: Database, draft_ids: Sequence[str], teacher: str, cause: str) -> list[Draft]:
    """Approve these drafts' marks, and return those that `cause` has released, on any try."""
    drafts = filter(None, (db.find(Draft, draft_id) for draft_id in draft_ids))
    return [draft for draft in drafts if grading.release(db, StudentWork.holding(db, draft), draft.id, teacher, cause)]


def release_feedback(db: Database, work: StudentWork, draft_id: str, request: Request) -> bool:
    """Release a draft's held review unless it has been paused or withdrawn, and say whether this request has."""
    is_ready = work[draft_id].reviewed and not work[draft_id].summary.waiting
    return is_ready and grading.release_feedback(db, work, draft_id, request.owner, request.id)
