"""Keeping to a service's rate limits.

Calls to the model, the web, arXiv, Wikipedia and Crossref go through a `CallQueue`, which stops them all when one is
refused. Slack limits each method and channel apart, so `bot/slack/pace.py` keeps an `Allowance` for each instead.
"""

import itertools
import logging
import math
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from graphs.clients.timing import RunTimer
from storage import clock
from storage.downloads import RateLimited

log = logging.getLogger("rubricate.waiting")

T = TypeVar("T")

_LONGEST_STAGGER = 0.25  # seconds between the calls that set off after a pause
_WORTH_LOGGING, _LOGGED_EVERY = 5, 60  # seconds
_FORGOTTEN_AFTER = 60  # quiet seconds, after which a refusal starts a new spell


class Allowance:
    """A steady rate of calls. Up to `saved_up` seconds of it that went unused may be spent at once."""

    def __init__(self, a_minute: int, saved_up: float) -> None:
        self._gap, self._saved_up = 60 / a_minute, saved_up
        self._free_at = -math.inf

    def seconds_to_wait(self) -> float:
        """Returns how long the next call has to wait to keep to the rate."""
        return max(self._free_at - clock.monotonic(), 0)

    def spend(self) -> None:
        """Counts a call that is being made now. One that did not wait, and may have been allowed, leaves no debt."""
        now = clock.monotonic()
        self._free_at = max(self._free_at, min(max(self._free_at, now - self._saved_up), now) + self._gap)

    def hold(self, seconds: float) -> None:
        """Allows no call for so long."""
        self._free_at = max(self._free_at, clock.monotonic() + seconds)


class CallQueue:
    """The calls to one service. So many go at once, and when one is told to wait they all do, keeping their order.

    `guesses` are the waits to try when the service names none, and `gap` is a rest after every call. A service that
    has answered nothing for `patience` seconds, or for all the guesses, is given up on: `RateLimited` is raised.
    """

    def __init__(self, name: str, slots: int, patience: float, guesses: Sequence[float], gap: float = 0) -> None:
        self._name, self._slots = name, threading.Semaphore(slots)
        self._patience, self._guesses, self.gap = patience, guesses, gap
        self._tickets = itertools.count()
        self._changed = threading.Condition()
        self._held: set[int] = set()
        self._paused_until = self._next_at = self._stagger = 0.0
        self._refused_since: float | None = None
        self._guessed, self._logged_at = 0, -math.inf

    @property
    def is_paused(self) -> bool:
        """Says whether calls are waiting behind a rate limit."""
        return clock.monotonic() < self._paused_until

    def run(self, attempt: Callable[[], T], timer: RunTimer) -> T:
        """Calls `attempt` in its turn, and again each time that it raises `RateLimited`."""
        with timer.stopped():
            self._announce(timer)
            with self._slots:
                ticket = next(self._tickets)
                while True:
                    self._announce(timer)
                    self._wait(ticket)
                    sent = clock.monotonic()
                    try:
                        answer = attempt()
                    except RateLimited as limit:
                        self._pause(limit, sent)
                    else:
                        with self._changed:
                            self._refused_since, self._guessed = None, 0
                        return answer
                    finally:
                        with self._changed:
                            self._next_at = max(self._next_at, clock.monotonic() + self.gap)

    def _announce(self, timer: RunTimer) -> None:
        """Tells the run how long the queue is paused for, or gives up if that is too long."""
        if (left := self._paused_until - clock.monotonic()) > self._patience:
            raise RateLimited(seconds=left)
        timer.report_wait(max(left, 0))

    def _wait(self, ticket: int) -> None:
        """Waits until the queue is open and no earlier ticket is waiting."""
        with self._changed:
            self._held.add(ticket)
            try:
                while (left := self._closed_for()) > 0 or ticket > min(self._held):
                    if left > self._patience:
                        raise RateLimited(seconds=left)
                    if left > 0:
                        clock.wait(self._changed, left)
                    else:
                        self._changed.wait()
            finally:
                self._held.remove(ticket)
                self._changed.notify_all()
            # Refused calls count against a limit too. So the next call leaves time for a refusal to come back.
            self._next_at = clock.monotonic() + self._stagger
            self._stagger = self._stagger * 0.9 if self._held else 0

    def _closed_for(self) -> float:
        return max(self._paused_until, self._next_at) - clock.monotonic()

    def _pause(self, limit: RateLimited, sent: float) -> None:
        """Closes the queue after a refusal, or raises it when patience or guesses have run out."""
        with self._changed:
            now, seconds = clock.monotonic(), limit.seconds
            if self._refused_since is None or sent > self._paused_until + _FORGOTTEN_AFTER:
                self._refused_since, self._guessed = now, 0
            if seconds is None:
                if now < self._paused_until:  # another call has already guessed
                    return
                if self._guessed == len(self._guesses):
                    raise limit
                seconds, self._guessed = self._guesses[self._guessed], self._guessed + 1
            self._paused_until = max(self._paused_until, now + seconds)
            self._stagger = min(now - sent, _LONGEST_STAGGER)
            self._changed.notify_all()
            if self._paused_until - self._refused_since > self._patience:
                raise limit
            if self._paused_until - self._refused_since >= _WORTH_LOGGING and now - self._logged_at > _LOGGED_EVERY:
                log.warning("%s is at its rate limit. Calls to it wait for %.0f s.", self._name, math.ceil(seconds))
                self._logged_at = now
