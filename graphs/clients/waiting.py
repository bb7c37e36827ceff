"""Waiting for a service: the line that its calls share, and a run's clock, which stops meanwhile."""

import itertools
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from storage.errors import RubricateError

log = logging.getLogger("rubricate.waiting")

T = TypeVar("T")
# Takes the seconds that a run will have waited in all, and whether a rate limit holds it now.
OnWait = Callable[[float, bool], None]

_LONGEST_STAGGER = 0.25  # seconds between the calls that set off after a pause
_NOTICEABLE = 1  # seconds that a run has spent in queues
_WORTH_LOGGING, _LOGGED_EVERY = 5, 60  # seconds
_FORGOTTEN_AFTER = 60  # quiet seconds, after which a refusal starts a new spell


class RateLimited(Exception):
    """The service said to wait, for `seconds` if it said how long."""

    def __init__(self, seconds: float | None) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class Clock:
    """A run's time. While it has calls out, only the spans in which one of them was being served count."""

    def __init__(self, on_wait: OnWait = lambda seconds, limited: None, started: float = 0) -> None:
        self._on_wait = on_wait
        self._started = self._stopped_at = started or time.monotonic()
        self._calls, self._waited = 0, 0.0
        self._served: list[tuple[float, float]] = []
        self._lock = threading.RLock()

    @property
    def seconds(self) -> float:
        with self._lock:
            return max(time.monotonic() - self._started - self.waited, 0)

    @property
    def waited(self) -> float:
        with self._lock:
            return self._waited + (time.monotonic() - self._stopped_at - _covered(self._served) if self._calls else 0)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        with self._lock:
            if not self._calls:
                self._stopped_at, self._served = time.monotonic(), []
            self._calls += 1
        try:
            yield
        finally:
            with self._lock:
                if self._calls == 1:
                    self._waited = self.waited
                self._calls -= 1

    def served(self, since: float) -> None:
        with self._lock:
            self._served.append((since, time.monotonic()))

    def held_for(self, seconds: float) -> None:
        if seconds > 0 or self.waited >= _NOTICEABLE:
            with suppress(RubricateError):  # failing to say so is no reason to lose the run
                self._on_wait(self.waited + seconds, seconds > 0)


class Line:
    """The calls to one service. So many go at once, and when one is told to wait they all do, keeping their order.

    `guesses` are the waits to try when the service names none, and `gap` is a rest after every call. A service that
    has answered nothing for `patience` seconds, or for all the guesses, is given up on: `RateLimited` is raised.
    """

    def __init__(self, name: str, slots: int, patience: float, guesses: Sequence[float] = (), gap: float = 0) -> None:
        self._name, self._slots = name, threading.Semaphore(slots)
        self._patience, self._guesses, self._gap = patience, guesses, gap
        self._tickets = itertools.count()
        self._changed = threading.Condition()
        self._held: set[int] = set()
        self._paused_until = self._next_at = self._stagger = 0.0
        self._refused_since: float | None = None
        self._guessed, self._logged_at = 0, -math.inf

    @property
    def is_paused(self) -> bool:
        """Whether calls are waiting behind a rate limit."""
        return time.monotonic() < self._paused_until

    def run(self, attempt: Callable[[], T], clock: Clock) -> T:
        """Call `attempt` in its turn, and again each time that it raises `RateLimited`."""
        with clock.stopped():
            self._announce(clock)
            with self._slots:
                ticket = next(self._tickets)
                while True:
                    self._announce(clock)
                    self._wait(ticket)
                    sent = time.monotonic()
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
                            self._next_at = max(self._next_at, time.monotonic() + self._gap)

    def _announce(self, clock: Clock) -> None:
        if (left := self._paused_until - time.monotonic()) > self._patience:
            raise RateLimited(left)
        clock.held_for(max(left, 0))

    def _wait(self, ticket: int) -> None:
        with self._changed:
            self._held.add(ticket)
            try:
                while (left := self._closed_for()) > 0 or ticket > min(self._held):
                    if left > self._patience:
                        raise RateLimited(left)
                    self._changed.wait(left if left > 0 else None)
            finally:
                self._held.remove(ticket)
                self._changed.notify_all()
            # Refused calls count against a limit too. So the next call leaves time for a refusal to come back.
            self._next_at = time.monotonic() + self._stagger
            self._stagger = self._stagger * 0.9 if self._held else 0

    def _closed_for(self) -> float:
        return max(self._paused_until, self._next_at) - time.monotonic()

    def _pause(self, limit: RateLimited, sent: float) -> None:
        with self._changed:
            now, seconds = time.monotonic(), limit.seconds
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


class Turn:
    def __init__(self) -> None:
        self.began, self.behind = time.monotonic(), 0


class ServerQueue:
    """A server that runs fewer calls than it is sent queues the rest, and says nothing. That shows in its answers:
    while it is answering the calls that may be ahead of one, that call's turn has not surely come.

    Answers also come while calls run side by side. The doubt goes to the call, whose time is then counted short.
    """

    def __init__(self, most_ahead: int) -> None:
        self._most_ahead = most_ahead
        self._turns: set[Turn] = set()
        self._lock = threading.Lock()

    @contextmanager
    def joined(self, clock: Clock) -> Iterator[Turn]:
        with self._lock:
            self._turns.add(turn := Turn())
        try:
            yield turn
        finally:
            with self._lock:
                self._turns.remove(turn)
            clock.served(turn.began)
        with self._lock:  # it was answered
            for other in self._turns:
                if other.behind < self._most_ahead:
                    other.began, other.behind = time.monotonic(), other.behind + 1


def _covered(spans: Sequence[tuple[float, float]]) -> float:
    total = reached = 0.0
    for start, end in sorted(spans):
        total, reached = total + max(end - max(start, reached), 0), max(reached, end)
    return total
