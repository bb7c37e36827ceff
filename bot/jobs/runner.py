"""Runs a job with its handler, and decides what happens when that fails."""

import logging
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain, repeat

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from bot.actions.runs import mark_failed
from bot.jobs import deferred_jobs, unanswered, views
from bot.jobs.names import Job, JobName, TellFailure
from bot.slack.blocks import Message, notice
from bot.slack.context import Bot, JobHandler, place_of
from bot.slack.failures import TokenRefused, UploadsRefused, passed_over
from bot.slack.posting import Place
from bot.slack.which_course import WhichCourse
from storage import clock
from storage.downloads import Unreachable
from storage.errors import Refused, RubricateError, Service, is_full_disk, needs_person
from storage.records.messages import Request
from storage.records.runs import Run

log = logging.getLogger("rubricate.jobs")

BACK_OFF = (0.5, 1, 2, 4, 8)  # seconds before each further try
TRIES_ON_A_FAULT = 2  # a fault of ours seldom passes
LONGEST_WAIT = 15
PASSING = (Unreachable, OperationalError)
_OUTLASTED = (*PASSING, TokenRefused)


def perform(handlers: Mapping[JobName, JobHandler], bot: Bot, job: Job) -> list[Job]:
    """Run a job, and return the jobs that follow it.

    It never raises: a refusal is told to the user, and a failure is tried again and then offered for a retry.
    """
    tries = 0
    while True:
        try:
            following = handlers[job.name](bot, job)
            unanswered.note_success(bot.db, job)
            return following
        except Exception as error:
            fault = needs_person(error)
            if fault and deferred_jobs.can_wait_for(fault):
                return _see_through(bot, job, partial(deferred_jobs.defer, bot, job, fault))
            if isinstance(error, WhichCourse):
                return _give_up(bot, job, views.which_course(error.courses, error.request_id, job))
            if isinstance(error, Refused):
                _see_through(bot, job, partial(unanswered.note_success, bot.db, job))  # a refusal is an answer
                return _give_up(bot, job, notice(str(error)))
            if isinstance(error, UploadsRefused):
                return _give_up(bot, job, notice(views.NO_UPLOADS))
            log_failure(job.key, error)
            if _sat_out_an_outage(bot, error):
                continue
            if (tries := tries + 1) >= (len(BACK_OFF) + 1 if isinstance(error, PASSING) else TRIES_ON_A_FAULT):
                cause = fault.advice if fault else str(error) if isinstance(error, RubricateError) else ""
                _see_through(bot, job, partial(unanswered.note_failure, bot.db, job, cause or views.OUR_FAULT))
                return _give_up(bot, job, views.failed(cause, job))
            _pause(bot, BACK_OFF[tries - 1])


def log_failure(what: str, error: BaseException) -> None:
    """Log where something failed, and the kind of error.

    Another library's message can quote an essay or a key, so it is left out.
    """
    if isinstance(said := needs_person(error) or error, RubricateError):
        log.warning("%s: %s", what, said)
    else:
        log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


def _sat_out_an_outage(bot: Bot, error: Exception) -> bool:
    """Wait until Slack and the database can be used, and say whether either was down. Such a wait uses up no tries."""
    waits, down = _ever_longer(), False
    while not _all_up(bot, is_full_disk(error)):
        _pause(bot, next(waits))
        down = True
    return down


def _all_up(bot: Bot, disk_in_doubt: bool) -> bool:
    try:
        if disk_in_doubt and (full := bot.services.probe(Service.DISK)):
            bot.services.on_failure(full)
            return False
        bot.db.all(select(1))
        bot.api.call("auth.test")
    except Exception as error:
        return not isinstance(error, _OUTLASTED)
    return True


def _pause(bot: Bot, seconds: float) -> None:
    if clock.wait(bot.stopped, seconds):
        raise SystemExit  # not an Exception, so the job stays unfinished, for the next start


def _ever_longer() -> Iterator[float]:
    return chain(BACK_OFF, repeat(LONGEST_WAIT))


def _give_up(bot: Bot, job: Job, said: Message) -> list[Job]:
    return _see_through(bot, job, partial(_tell, bot, job, said))


def _see_through(bot: Bot, job: Job, ending: Callable[[], None]) -> list[Job]:
    """Run a job's last step until it succeeds. The user has to hear of it, so this outlasts any outage."""
    for wait in _ever_longer():
        try:
            ending()
            break
        except Exception as error:
            log_failure(job.key, error)
            if not isinstance(error, _OUTLASTED):
                break
            _pause(bot, wait)
    return []


def _tell(bot: Bot, job: Job, said: Message) -> None:
    run, request = bot.db.find(Run, job.id), bot.db.find(Request, job.id)
    if run:
        mark_failed(bot.db, run)
    if (about := run or request) is None:
        return
    in_thread = run or job.name.tell_failure == TellFailure.IN_THREAD
    for place in (place_of(about) if in_thread else Place(about.owner), Place(about.owner)):
        with passed_over():
            bot.poster.post(f"{job.key}:{job.retry}:failed:{place.channel}", place, said)
            return
