"""A job's use of the model, with a word in Slack to whoever it keeps waiting."""

import threading
from functools import partial

from bot.actions.runs import session_for
from bot.jobs.views import waiting
from bot.payloads import RunInputs
from bot.slack.context import Bot
from graphs.clients.model import ModelSession
from storage.records.messages import Request
from storage.records.runs import Run

# Seconds in all. Any busy server queues a little, and in a burst one more post each would hold up the reviews.
_LONG_AT_A_LIMIT, _LONG_IN_A_QUEUE = 5, 60


def session_on(bot: Bot, about: Run | Request, assignment_id: str = "") -> ModelSession:
    """Return the session for a run or a request, which tells its owner once if the model keeps them waiting."""
    session = session_for(bot.services, about) if isinstance(about, Run) else quiet_session(bot, about, assignment_id)
    if is_awaited(about):
        session.on_wait = partial(_tell_of_a_wait, bot, about, threading.Lock())
    return session


def quiet_session(bot: Bot, about: Run | Request, assignment_id: str) -> ModelSession:
    """Return a session that says nothing of a wait, and gets no more answers once the day's budget is spent."""
    session = bot.services.session(about.owner, assignment_id=assignment_id)
    session.before_call = bot.services.require_budget
    return session


def is_awaited(about: Run | Request) -> bool:
    """Say whether its owner is waiting for it. They know nothing of a run that a teacher asked for."""
    return isinstance(about, Request) or RunInputs.of(about).asked_by in ("", about.owner)


def _tell_of_a_wait(bot: Bot, about: Run | Request, once: threading.Lock, seconds: float, limited: bool) -> None:
    if seconds >= (_LONG_AT_A_LIMIT if limited else _LONG_IN_A_QUEUE) and once.acquire(blocking=False):
        bot.say(about, waiting(limited), key="waiting")
