"""Runs again every review that a service let down."""

from bot.actions.run_again import next_try, review_again
from bot.classroom.failed_reviews import failed_reviews
from bot.features.outages import alerts
from bot.features.outages.ids import OutageJob
from bot.features.outages.views import running_again
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.jobs.run_jobs import job_for
from bot.slack.context import Bot, Handlers
from storage.errors import Service
from storage.records.runs import Run

_LEAD = "A service had failed when I first reviewed this, so I have reviewed it again."


def retry_failed_reviews(bot: Bot, job: Job) -> list[Job]:
    """Run again the failed reviews in the presser's courses. One whose service is still failing is left for later."""
    request = bot.request(job)
    own = alerts.running_courses_of(bot, request.owner)
    for outage in alerts.outages_of(bot, own):
        alerts.lasts(bot, outage, watching=own)
    runs = failed_reviews(bot.db, own, under_way=True)
    failing = {outage.service: outage.cause for outage in bot.outages.known}
    if runs and Service.MODEL not in failing and (down := bot.services.probe(Service.MODEL)):
        bot.services.on_failure(down)
        failing[Service.MODEL] = str(down)
    causes = [failing[service] for run in runs for service in _needs(run) if service in failing]
    ready = [run for run in runs if failing.keys().isdisjoint(_needs(run))]
    jobs = [
        job_for(review_again(bot.db, run, next_try(bot.db, run.id), request, lead=_LEAD, mends=run.id)) for run in ready
    ]
    bot.whisper(request, running_again(len(ready), len(runs) - len(ready), list(dict.fromkeys(causes))))
    return [*jobs, refresh_home(bot.db, request.owner)]


def _needs(run: Run) -> tuple[str, ...]:
    return Service.MODEL, Service.BUDGET, run.setback


HANDLERS: Handlers = {
    OutageJob.RETRY_FAILED: retry_failed_reviews,
}
