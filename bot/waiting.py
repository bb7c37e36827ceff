"""Waiting, at the start, for a service that is down."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from storage.downloads import Unreachable

log = logging.getLogger("rubricate.start")

T = TypeVar("T")
_FIRST_PAUSE, LONGEST_PAUSE = 0.5, 10
_REMINDER = 300  # seconds


def once_reachable(attempt: Callable[[], T], wait: bool = True) -> T:
    """What `attempt` returns, however long that takes."""
    pause, remind_at = _FIRST_PAUSE, 0.0
    while True:
        try:
            return attempt()
        except Unreachable as error:
            if not wait:
                raise
            if time.monotonic() >= remind_at:
                log.warning("%s Waiting for it; press Ctrl-C to stop.", error)
                remind_at = time.monotonic() + _REMINDER
        time.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)
