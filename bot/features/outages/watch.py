"""The thread that watches over outages. It is no job, since a full disk or a dead token stops every job."""

from collections.abc import Callable
from functools import partial

from bot.features.outages import alerts
from bot.jobs import deferred_jobs
from bot.jobs.names import Jobs
from bot.jobs.runner import log_failure
from bot.slack.context import Bot
from storage import clock
from storage.errors import Service
from storage.records.outages import Outage

_EVERY = 30  # seconds between tries of a service
_ABANDONED = 600  # seconds untried, after which another worker takes an outage over


def keep_watch(bot: Bot, jobs: Jobs, publish_home: Callable[[Bot, str], None]) -> None:
    started = clock.now()
    while not bot.stopped.is_set():
        bot.outages.changed.clear()
        _safely(bot.outages.store)
        _safely(bot.outages.read)
        for outage in bot.outages.known:
            if outage.worker == bot.outages.worker or clock.now() - outage.tried > _ABANDONED:
                _safely(partial(_attend_to, bot, outage, started, publish_home))
        _safely(partial(deferred_jobs.resume, bot, jobs))
        if not clock.wait(bot.outages.changed, _EVERY) and not bot.stopped.is_set():
            _safely(bot.api.probe)  # an app with a dead token may get no event that would show it


def _attend_to(bot: Bot, outage: Outage, started: float, publish_home: Callable[[Bot, str], None]) -> None:
    """Try an outage's service if that is due, and tell the teachers what has changed.

    A restart is the cure for many, so an outage from before it is tried at once.
    """
    if outage.tried > max(started, clock.now() - _EVERY) or alerts.lasts(bot, outage):
        if outage.told:
            return
        alerts.tell(bot, outage)
    if outage.service == Service.DISK:  # opening Home makes a job, which cannot be stored
        for teacher in alerts.staff_of(bot, outage):
            publish_home(bot, teacher)


def _safely(step: Callable[[], object]) -> None:
    try:
        step()
    except Exception as error:
        log_failure("watching over outages", error)
