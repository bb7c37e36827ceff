"""The literature matrix of several papers, in a thread of its own. A reply adds a column, and a file adds a row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sqlalchemy import select

from bot.actions.allowance import charge_allowance
from bot.actions.fill_matrix import MatrixInputs, add_papers, add_questions, open_matrix, stored_rows
from bot.features.papers import matrix_views as views
from bot.features.papers.ids import PaperJob
from bot.features.papers.payloads import OnRuns
from bot.features.papers.private_threads import move_to_dm
from bot.jobs.deferred_jobs import defer_behind
from bot.jobs.names import Job, lane_of
from bot.payloads import OnRun
from bot.reports.matrix_files import matrix_files
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place, Posted
from graphs.clients.model import ModelSession
from storage.errors import Refused
from storage.records.messages import Request
from storage.records.runs import Run, RunKind, RunState, paper_in_thread

_AGAIN = "+"


def start(bot: Bot, job: Job) -> list[Job]:
    """Start the matrix of the papers that one request sent, once each has had its turn."""
    request = bot.request(job)
    papers = [bot.db.get(Run, run_id) for run_id in OnRuns.of(request).runs]
    if (later := _behind(bot, job, papers)) is not None:
        return later
    if not any(paper.document_id for paper in papers):
        return []  # each thread has said why
    # A paper that raised a concern has been moved out of the channel, and the matrix would quote it.
    channel = request.channel if all(paper.channel == request.channel for paper in papers) else ""
    root = bot.poster.post(f"{job.key}:root", Place(request.owner, channel), views.reading(0, len(papers)))
    _fill(bot, job, open_matrix(bot.db, f"{request.id}-matrix", papers, (root.channel, root.ts)), root, [])
    return []


def extend(bot: Bot, job: Job) -> list[Job]:
    """Add a column for each line of a reply or, if it brought files, fill their rows."""
    request = bot.request(job)
    if not (matrix := matrix_in(bot, request)):
        raise Refused("There is no matrix here any more. Send the papers again with /paper.")
    papers = bot.db.all(select(Run).where(Run.id.in_(MatrixInputs.of(matrix).papers)))
    if request.files and (later := _behind(bot, job, papers)) is not None:
        return later
    asked = [] if request.files else add_questions(bot.db, matrix, request.text)
    _fill_in_thread(bot, job, matrix, asked)
    return []


def try_again(bot: Bot, job: Job) -> list[Job]:
    """Fill the cells that the model left when it failed."""
    request = bot.request(job)
    charge_allowance(bot.services, request)
    bot.try_the_model_again()
    _fill_in_thread(bot, job, bot.db.get(Run, OnRun.of(request).run), [])
    return []


def with_papers(bot: Bot, request: Request, matrix: Run, papers: Sequence[Run]) -> Job:
    """Add papers to a matrix, and return the job that fills their rows. In their lane it runs after them."""
    add_papers(bot.db, matrix, papers)
    return Job(PaperJob.EXTEND_MATRIX, request.id, lane_of(request.owner))


def matrix_in(bot: Bot, request: Request) -> Run | None:
    """Return the sender's own matrix, if the request is in its thread."""
    return paper_in_thread(bot.db, request.channel, request.thread_ts, owner=request.owner, kind=RunKind.MATRIX)


def _behind(bot: Bot, job: Job, papers: Sequence[Run]) -> list[Job] | None:
    """Put a job off until the papers that an outage held up are read, and return what follows. With none, return None.

    Such a paper is either still deferred, or has been queued again behind this job.
    """
    unread = [paper.id for paper in papers if paper.state == RunState.QUEUED and not paper.document_id]
    if defer_behind(bot, job, unread):
        return []
    return [replace(job, retry=job.retry + _AGAIN)] if unread and not job.retry.endswith(_AGAIN) else None


def _fill_in_thread(bot: Bot, job: Job, matrix: Run, asked: Sequence[str]) -> None:
    papers = bot.db.all(select(Run).where(Run.id.in_(MatrixInputs.of(matrix).papers)))
    if any(place_of(paper).private for paper in papers):
        move_to_dm(bot, matrix)
    begun = views.reading(0, len(MatrixInputs.of(matrix).papers))
    _fill(bot, job, matrix, bot.poster.post(job.key, place_of(matrix), begun), asked)


def _fill(bot: Bot, job: Job, matrix: Run, posted: Posted, asked: Sequence[str]) -> None:
    """Fill the matrix, counting the papers in a posted message, which then gives way to the result."""
    rows, total = [], len(MatrixInputs.of(matrix).papers)
    for row in stored_rows(bot.services, matrix, partial(_session, bot, bot.request(job), matrix)):
        rows.append(row)
        bot.progress.show(posted, views.reading(len(rows), total))
    result = views.filled(rows, asked, matrix.id)
    if not bot.progress.finish(posted, result):
        bot.poster.edit(posted, result)
    files = matrix_files(rows)
    bot.poster.upload(f"{job.key}:files", place_of(matrix), {"matrix.xlsx": files["matrix.xlsx"]} if asked else files)


def _session(bot: Bot, request: Request, matrix: Run) -> ModelSession:
    """Return the request's session, so that each request is told of its own wait, with the matrix's model."""
    session = session_on(bot, request)
    session.model = bot.services.model_for(matrix)
    return session


HANDLERS: Handlers = {
    PaperJob.COMPARE_PAPERS: start,
    PaperJob.EXTEND_MATRIX: extend,
    PaperJob.MATRIX_AGAIN: try_again,
}
