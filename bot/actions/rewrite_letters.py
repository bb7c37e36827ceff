"""Writing again, under today's guidance, the letters that no student has seen."""

from sqlalchemy import select

from bot.actions.review_draft import is_overtaken
from bot.actions.run_again import review_again
from bot.actions.runs import work_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.edits import may_be_rewritten
from bot.classroom.gradebook import Gradebook
from bot.classroom.guidance import guidance_for
from bot.payloads import EssayInputs
from storage.records import Database, digest
from storage.records.messages import Request
from storage.records.runs import Run, RunState


def letters_to_rewrite(db: Database, book: Gradebook) -> list[DraftGrade]:
    """Return the drafts whose held letters were written under other guidance, and are not being rewritten already."""
    held = list(filter(may_be_rewritten, book.held_feedback))
    version = guidance_for(db, book.assignment, "").version if held else ""
    stale = (each for each in held if each.provisional and each.provisional.gist.guidance_version != version)
    return [each for each in stale if db.find(Run, _id_of_rewrite(db, each, version)) is None]


def count_under_way(db: Database, book: Gradebook) -> int:
    """Return how many of the class's held letters are being rewritten."""
    if not (held := {each.draft.id for each in book.held_feedback}):
        return 0
    queued = db.all(select(Run).filter_by(state=RunState.QUEUED, course_id=book.assignment.course_id))
    return sum(run.draft_id in held and bool(EssayInputs.of(run).rewrites) for run in queued)


def start_rewrites(db: Database, book: Gradebook, request: Request) -> list[Run]:
    """Store a run for each letter to rewrite, and return the runs that this request has started.

    A run's id comes from the letter and the guidance, so a second press, by anyone, starts none.
    """
    version = guidance_for(db, book.assignment, "").version
    for each in letters_to_rewrite(db, book):
        old = db.get(Run, each.draft.run_id)
        review_again(db, old, _id_of_rewrite(db, each, version), request, rewrites=old.id)
    return _rewrites_of(db, request)


def is_still_wanted(db: Database, run: Run) -> bool:
    """Say whether a rewrite that has waited its turn should still be paid for."""
    work = work_of(db, run)
    return run.state != RunState.REPLACED and work is not None and not is_overtaken(run, work)


def count_rewritten(db: Database, request: Request) -> tuple[int, int] | None:
    """Return how many of a request's letters were rewritten and how many were left, once none is still to do."""
    states = [run.state for run in _rewrites_of(db, request)]
    left = states.count(RunState.REPLACED)
    return None if RunState.QUEUED in states else (len(states) - left, left)


def _rewrites_of(db: Database, request: Request) -> list[Run]:
    """Return the runs that one press started."""
    return db.all(select(Run).where(Run.inputs["asked_in"].as_string() == request.id).order_by(Run.created))


def _id_of_rewrite(db: Database, draft_grade: DraftGrade, version: str) -> str:
    """Return the id for a letter's rewrite under some guidance. One that was given up makes way for another."""
    run_id = f"{draft_grade.draft.id}g{digest(draft_grade.draft.run_id, version)[:8]}"
    while (tried := db.find(Run, run_id)) and tried.state == RunState.REPLACED:
        run_id += "r"
    return run_id
