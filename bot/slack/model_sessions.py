"""A job's use of the model: within the day's budget, and with a word to whoever it keeps waiting."""

import threading
from functools import partial

from bot.classroom.failed_reviews import note_setback
from bot.jobs.views import waiting
from bot.payloads import RunInputs
from bot.slack.context import Bot
from graphs.clients.model import ModelSession
from storage.errors import RubricateError
from storage.records.messages import Request
from storage.records.runs import Run

# Seconds in all. Any busy server queues a little, and in a burst one more post each would hold up the reviews.
_LONG_AT_A_LIMIT, _LONG_IN_A_QUEUE = 5, 60


def session_on(bot: Bot, about: Run | Request, assignment_id: str = "", *, rationed: bool = True) -> ModelSession:
    """Once the budget is spent, a `rationed` one gets no more answers."""
    fresh_since = about.created if isinstance(about, Run) and about.fresh else 0
    session = bot.services.session(about.owner, fresh_since, assignment_id)
    if rationed:
        session.before_call = bot.services.require_budget
    if is_awaited(about):
        session.on_wait = partial(_tell_of_a_wait, bot, about, threading.Lock())
    if isinstance(about, Run):
        session.on_failure = partial(_note_failure, bot, about)
    return session


def is_awaited(about: Run | Request) -> bool:
    """By its owner, who knows nothing of a run that a teacher asked for."""
    return isinstance(about, Request) or RunInputs.of(about).asked_by in ("", about.owner)


def _tell_of_a_wait(bot: Bot, about: Run | Request, once: threading.Lock, seconds: float, limited: bool) -> None:
    if seconds >= (_LONG_AT_A_LIMIT if limited else _LONG_IN_A_QUEUE) and once.acquire(blocking=False):
        bot.say(about, waiting(limited), key="waiting")


def _note_failure(bot: Bot, run: Run, error: RubricateError) -> None:
    bot.services.on_failure(error)
    note_setback(bot.db, run, error)
