"""A job's use of the model: within the day's budget, and with a word to whoever it keeps waiting."""

import threading
from functools import partial

from bot.classroom.spoiled import note_setback
from bot.payloads import RunInputs
from bot.turns.bot import Bot
from bot.views.troubles import waiting
from graphs.model import Asker
from storage.errors import RubricateError
from storage.records.messages import Request
from storage.records.runs import Run

# Seconds in all. Any busy server queues a little, and in a burst one more post each would hold up the reviews.
_LONG_AT_A_LIMIT, _LONG_IN_A_QUEUE = 5, 60


def asker_on(bot: Bot, about: Run | Request, assignment_id: str = "", *, rationed: bool = True) -> Asker:
    """Once the budget is spent, a `rationed` one gets no more answers."""
    fresh_since = about.created if isinstance(about, Run) and about.fresh else 0
    asker = bot.services.asker(about.owner, fresh_since, assignment_id)
    if rationed:
        asker.before_call = bot.services.require_budget
    if is_awaited(about):
        asker.on_wait = partial(_tell_of_a_wait, bot, about, threading.Lock())
    if isinstance(about, Run):
        asker.on_failure = partial(_note_failure, bot, about)
    return asker


def is_awaited(about: Run | Request) -> bool:
    """By its owner, who knows nothing of a run that a teacher asked for."""
    return isinstance(about, Request) or RunInputs.of(about).asked_by in ("", about.owner)


def _tell_of_a_wait(bot: Bot, about: Run | Request, once: threading.Lock, seconds: float, limited: bool) -> None:
    if seconds >= (_LONG_AT_A_LIMIT if limited else _LONG_IN_A_QUEUE) and once.acquire(blocking=False):
        bot.say(about, waiting(limited), key="waiting")


def _note_failure(bot: Bot, run: Run, error: RubricateError) -> None:
    bot.services.on_failure(error)
    note_setback(bot.db, run, error)
