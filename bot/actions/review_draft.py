"""Reviewing imported work with no Slack to post in. Its cases gather on the desk."""

from functools import cache, partial

from bot.actions import workflows
from bot.actions.import_submissions import note_concern
from bot.classroom import grading
from bot.classroom.assignment_settings import settings_of
from bot.classroom.cases import raised_by
from bot.classroom.failed_reviews import note_setback
from bot.classroom.work import StudentWork
from bot.features.marking.cases import pause_case
from bot.payloads import EssayInputs
from bot.services import Services
from graphs.essay.graph import build
from graphs.review import Review
from storage.records.classwork import Assignment
from storage.records.files import load_document
from storage.records.runs import Run, RunState, Setback

_graph = cache(build)


def review(services: Services, assignment: Assignment, run: Run) -> Run:
    """From its last checkpoint, if it was cut short."""
    db = services.db
    if run.state in (RunState.QUEUED, RunState.FAILED):
        _advance(services, assignment, run)
    said = [found.quote for found in Review.model_validate(run.result).concern] if run.result.get("concern") else []
    note_concern(db, assignment, run.owner, said)
    if run.state == RunState.PAUSED:
        db.add(pause_case(run))
    else:
        services.saver.delete_thread(run.checkpoint)
    grading.record(db, StudentWork.on(db, assignment, run.owner), run)
    for case in raised_by(db, StudentWork.on(db, assignment, run.owner), run) if run.state == RunState.DONE else []:
        db.add(case)
    return run


def _advance(services: Services, assignment: Assignment, run: Run) -> None:
    services.require_budget()
    session = services.session(run.owner, assignment_id=assignment.id)
    session.on_failure = partial(note_setback, services.db, run)
    library = services.library.of(assignment.course_id, assignment_id=assignment.id)
    research = services.research(session, settings_of(assignment).readings, library)
    workflow = workflows.review(services, EssayInputs.of(run).submission, research)
    result, outcome = workflow.advance(_graph(services.saver), run.checkpoint)
    if services.registry and not outcome.paused:
        result = workflows.looked_up(services, load_document(services.db, run.document_id), result)
    services.db.change(
        run,
        state=RunState.PAUSED if outcome.paused else RunState.DONE,
        result=result.model_dump(mode="json"),
        loop=outcome.state.get("loop", 0),
        setback=run.setback if result.can_retry else Setback.NONE,
    )
