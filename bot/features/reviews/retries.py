"""Try again: another run of a review or a brief that a service let down."""

from bot.actions.run_again import retry_run
from bot.features.reviews.ids import ReviewJob
from bot.jobs.names import Job
from bot.jobs.run_jobs import job_for
from bot.payloads import OnRun
from bot.slack.context import Bot, Handlers
from storage.records.runs import Run


def try_again(bot: Bot, job: Job) -> list[Job]:
    """Start a user's retry, and tell them where its result will be."""
    request = bot.request(job)
    asked = OnRun.of(request)
    again = retry_run(bot.services, bot.db.get(Run, asked.run), asked.again or f"{asked.run}r", request)
    bot.try_the_model_again()
    bot.whisper(request, "Trying again. The result will appear in the same thread.")
    return [job_for(again)]


HANDLERS: Handlers = {ReviewJob.RERUN: try_again}
