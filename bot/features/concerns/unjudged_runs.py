"""Having the model check the essays and papers that only the rules could read while it was down."""

from sqlalchemy import select

from bot.actions.runs import assignment_for
from bot.features.concerns.checks import OWED_FOR, Writing, check_for_concern, in_a_paper
from bot.features.concerns.ids import ConcernJob
from bot.jobs.names import Job
from bot.payloads import EssayInputs
from bot.slack.context import Bot, Handlers
from storage.records import Database
from storage.records.files import load_document
from storage.records.runs import Run, RunKind


def runs_to_check(db: Database, now: float) -> list[Job]:
    """Return a job for each run whose text the model has still to check."""
    owed = select(Run.id).where(Run.created > now - OWED_FOR, Run.inputs["unjudged"].as_boolean())
    return [Job(ConcernJob.CHECK_RUN, run_id, lane=run_id, tag=str(now)) for run_id in db.all(owed)]


def check_run(bot: Bot, job: Job) -> list[Job]:
    if (run := bot.db.find(Run, job.id)) and run.document_id:
        document = load_document(bot.db, run.document_id)
        is_an_essay = run.kind == RunKind.ESSAY
        writing = (
            Writing(document, EssayInputs.of(run).submission.question)
            if is_an_essay
            else in_a_paper(f"{document.left_out}\n\n{document.text}")
        )
        check_for_concern(bot, run, writing, assignment_for(bot.db, run), patient=True)
    return []


HANDLERS: Handlers = {ConcernJob.CHECK_RUN: check_run}
