"""Starting another run on the same text: a user's retry, a teacher's send-back, or marking again."""

from typing import Any

from sqlalchemy import select

from bot.actions import practice
from bot.actions.allowance import charge_allowance
from bot.actions.cases import OUT_OF_DATE
from bot.actions.runs import work_of
from bot.classroom.assignment_settings import rubric_of, settings_of, submission_for
from bot.classroom.cases import suspicion_decided
from bot.classroom.gradebook import Gradebook
from bot.payloads import EssayInputs
from bot.services import Services
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import Assignment
from storage.records.messages import Request
from storage.records.runs import Run, RunKind, RunState, cases_of, open_case_of

_SAME_COLUMNS = ("owner", "kind", "channel", "thread_ts", "title", "document_id", "draft_id", "course_id")
_INPUTS_OF_ONE_RUN = ("guidance", "lead", "receipt", "asked_by", "asked_in", "mends", "rewrites", "unjudged")


def next_try(db: Database, run_id: str) -> str:
    """Return the id for a run's next try. Two presses get the same, unless the first one's run has been set aside."""
    tried = db.find(Run, again := f"{run_id}r")
    return next_try(db, again) if tried and tried.state == RunState.REPLACED else again


def check_retry(db: Database, run: Run) -> str:
    """Return the id for a run's retry, or refuse if the run has been replaced or is in a teacher's hands."""
    work, again = work_of(db, run), next_try(db, run.id)
    if db.find(Run, again) or (work and work.drafts[-1].draft.run_id != run.id):
        raise Refused(OUT_OF_DATE)
    case = open_case_of(db, run.id)
    if run.state != RunState.DONE or (work and work[run.draft_id].approved_by) or (case and case.cards):
        raise Refused("This is in a teacher's hands now, so I cannot try it again.")
    return again


def retry_run(services: Services, run: Run, run_id: str, request: Request) -> Run:
    """Store a user's retry, which goes past the cache and counts against their limits, and return it."""
    db = services.db
    charge_allowance(services, request)
    if request.owner == run.owner and (work := work_of(db, run)) and not work.assignment:
        if not db.find(Run, run_id):
            practice.require_one_left(services, request)
        practice.use_one(services, run.owner, run_id)
    if run.kind == RunKind.ESSAY:
        return review_again(db, run, run_id, request, fresh=True)
    return _add_run_like(db, run, run_id, fresh=True, inputs={})


def review_again(db: Database, run: Run, run_id: str, request: Request, *, fresh: bool = False, **inputs: str) -> Run:
    """Store another review of the same essay, on the assignment's settings of today, and return it.

    A suspicion that a teacher has decided is not raised again, and the note with which they sent it back still holds.
    """
    work, submission = work_of(db, run), EssayInputs.of(run).submission
    if work:
        submission = submission_for(work.assignment, run.document_id) if work.assignment else submission
        submission = submission.model_copy(update={"cleared": suspicion_decided(db, work, run.document_id)})
    inputs = {"guidance": _sent_back_with(db, run)} | inputs
    new_inputs = EssayInputs(submission=submission, asked_by=request.owner, asked_in=request.id).stored(**inputs)
    return _add_run_like(db, run, run_id, fresh=fresh, inputs=new_inputs)


def mark_again(db: Database, assignment: Assignment, request: Request, lead: str) -> tuple[list[Run], int]:
    """Store another review of each draft that an older rubric or question marked. `lead` tells its writer why.

    Return the runs, and how many drafts were left because they are paused for a teacher. A second request gets the
    same runs while the first one's are under way.
    """
    stale = [db.get(Run, grade.draft.run_id) for grade in Gradebook.of(db, assignment).out_of_date]
    ready = [run for run in stale if run.state != RunState.PAUSED]
    runs = [review_again(db, run, _marking_again(db, assignment, run, request), request, lead=lead) for run in ready]
    return runs, len(stale) - len(runs)


def is_being_reviewed(db: Database, draft_id: str) -> bool:
    """Say whether a review of this draft is under way."""
    return bool(db.all(select(Run.id).filter_by(draft_id=draft_id, state=RunState.QUEUED)))


def _sent_back_with(db: Database, run: Run) -> str:
    """Return a teacher's latest note for this review. That of a paused one is in the decision that resumed it."""
    notes = [case.decision["note"] for case in cases_of(db, run.id) if case.decision.get("action") == "send_back"]
    return notes[-1] if notes else EssayInputs.of(run).guidance


def _marking_again(db: Database, assignment: Assignment, run: Run, request: Request) -> str:
    """Return the id of the run that marks this one again. Every request gets the same, until one comes to nothing."""
    seed = digest(run.id, rubric_of(assignment).version, settings_of(assignment).question)
    while (tried := db.find(Run, f"{run.draft_id}m{seed[:8]}")) and tried.state in (RunState.REPLACED, RunState.FAILED):
        if EssayInputs.of(tried).asked_in == request.id:
            break
        seed = digest(seed)
    return f"{run.draft_id}m{seed[:8]}"


def _add_run_like(db: Database, run: Run, run_id: str, *, fresh: bool, inputs: dict[str, Any]) -> Run:
    kept = {name: value for name, value in run.inputs.items() if name not in _INPUTS_OF_ONE_RUN}
    db.add(new := Run(id=run_id, inputs=kept | inputs, fresh=fresh, **{c: getattr(run, c) for c in _SAME_COLUMNS}))
    return new
