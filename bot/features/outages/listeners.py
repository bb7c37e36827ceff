"""The buttons that run again what failed: one job, or every review that a service let down."""

from bot.actions.cases import decides_on
from bot.features.outages.ids import OutageAction, OutageJob
from bot.jobs.names import Job, job_named
from bot.slack.blocks import Message, notice
from bot.slack.ids import SharedAction
from bot.slack.people import NOT_YOURS, ONLY_A_TEACHER
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.messages import Request
from storage.records.runs import Run


def register(router: Router) -> None:
    router.click(SharedAction.RETRY_JOB, _retry_job)
    router.click(OutageAction.RETRY_FAILED, _retry_failed_reviews)


def _retry_job(act: Act) -> Message:
    job_name, record, lane, tag = act.values
    row = act.bot.db.find(Run, record) or act.bot.db.get(Request, record)
    if act.user != row.owner and not (isinstance(row, Run) and decides_on(act.bot.services, act.user, row)):
        raise Refused(NOT_YOURS)
    act.jobs.enqueue(Job(job_named(job_name), record, lane, tag, retry=act.message_ts))
    return notice("Trying again.")


def _retry_failed_reviews(act: Act) -> None:
    if not act.bot.people.courses.roles(act.user):
        raise Refused(ONLY_A_TEACHER)
    act.enqueue(OutageJob.RETRY_FAILED)
