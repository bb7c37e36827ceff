"""Timing a run's work apart from its waiting, so that a queue never uses up its limit.

These measure real work, so they read real time and not `storage.clock`.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from storage.errors import RubricateError

# Takes the seconds that a run will have waited in all, and whether a rate limit holds it now.
OnWait = Callable[[float, bool], None]

_NOTICEABLE = 1  # seconds that a run has spent in queues


class RunTimer:
    """A run's working time. While it has calls out, only the spans in which one of them was being served count."""

    def __init__(self, on_wait: OnWait = lambda seconds, limited: None) -> None:
        self._on_wait = on_wait
        self._started = self._stopped_at = time.monotonic()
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
        """Counts the block as waiting, but for the spans that are passed to `served`."""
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
        """Counts the time from `since` until now as work."""
        with self._lock:
            self._served.append((since, time.monotonic()))

    def report_wait(self, seconds: float) -> None:
        """Tells `on_wait` that a rate limit holds the run for so long, or that it has queued noticeably."""
        if seconds > 0 or self.waited >= _NOTICEABLE:
            with suppress(RubricateError):  # failing to say so is no reason to lose the run
                self._on_wait(self.waited + seconds, seconds > 0)


@dataclass(eq=False)
class SentCall:
    began: float = field(default_factory=time.monotonic)  # the latest moment at which the server may have begun on it
    answered_ahead: int = 0


class ServerQueue:
    """Guesses when a server began on each call that it was sent.

    A server that runs fewer calls than it is sent queues the rest, and says nothing. That shows in its answers: while
    it is answering the calls that may be ahead of one, that call's turn has not surely come. Answers also come while
    calls run side by side. The doubt goes to the call, whose time is then counted short.
    """

    def __init__(self, most_ahead: int) -> None:
        self._most_ahead = most_ahead
        self._calls: set[SentCall] = set()
        self._lock = threading.Lock()

    @contextmanager
    def joined(self, timer: RunTimer) -> Iterator[SentCall]:
        """Follows one call until the block ends, and then gives the timer the span in which it was served."""
        with self._lock:
            self._calls.add(call := SentCall())
        try:
            yield call
        finally:
            with self._lock:
                self._calls.remove(call)
            timer.served(call.began)
        with self._lock:  # it was answered
            for other in self._calls:
                if other.answered_ahead < self._most_ahead:
                    other.began, other.answered_ahead = time.monotonic(), other.answered_ahead + 1


def _covered(spans: Sequence[tuple[float, float]]) -> float:
    """Returns the length of the spans together, counting an overlap once."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total, reached = total + max(end - max(start, reached), 0), max(reached, end)
    return total
