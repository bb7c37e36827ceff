"""Waiting, at the start, for a service that is down."""

import logging
from collections.abc import Callable
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential

from storage import clock
from storage.downloads import Unreachable

log = logging.getLogger("rubricate.start")

T = TypeVar("T")
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 10  # seconds
_TRIES_BETWEEN_REMINDERS = 30  # about five minutes


def once_reachable(attempt: Callable[[], T], wait: bool = True) -> T:
    """Returns what `attempt` returns. With `wait`, it is tried again for as long as it raises `Unreachable`."""
    retrying = Retrying(
        retry=retry_if_exception(lambda error: wait and isinstance(error, Unreachable)),
        wait=wait_exponential(_FIRST_PAUSE, max=_LONGEST_PAUSE),
        before_sleep=_remind,
        sleep=clock.sleep,
    )
    return retrying(attempt)


def _remind(tries: RetryCallState) -> None:
    if tries.outcome and tries.attempt_number % _TRIES_BETWEEN_REMINDERS == 1:
        log.warning("%s Waiting for it; press Ctrl-C to stop.", tries.outcome.exception())
