"""The buttons that run again what failed: one job, or every review that a service let down."""

from functools import partial

from bot.actions.cases import decides_on
from bot.features.outages.alerts import running_courses_of
from bot.features.outages.ids import OutageAction, OutageJob
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job, job_named
from bot.jobs.unanswered import forget_failure, unanswered_in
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
    router.click(OutageAction.RETRY_UNANSWERED, partial(_clear_unanswered, run_again=True))
    router.click(OutageAction.DISMISS_UNANSWERED, partial(_clear_unanswered, run_again=False))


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


def _clear_unanswered(act: Act, *, run_again: bool) -> None:
    """Take the failures that the teacher was shown off their Home. Any that fails again comes back."""
    db = act.bot.db
    if not (courses := running_courses_of(act.bot, act.user)):
        raise Refused(ONLY_A_TEACHER)
    for row in unanswered_in(db, courses):
        if row.created <= float(act.values[0]):
            if run_again:
                act.jobs.enqueue(Job(job_named(row.job), row.record_id, row.lane, row.tag, retry=str(row.created)))
            forget_failure(db, row)
    act.jobs.enqueue(refresh_home(db, act.user))
