"""The one clock from which the app reads the time, and by which it waits. A test puts its own in with `replaced_by`.

It belongs to the process, and is not handed to each object, because rows' default dates and resumed jobs read it too.
A limit on real work, such as a download or a child process, uses `time.monotonic`: no clock can make those quicker.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

Signal = threading.Event | threading.Condition


class Clock:
    """The system's clock."""

    def now(self) -> float:
        return time.time()

    def monotonic(self) -> float:
        return time.monotonic()

    def wait(self, signal: Signal, seconds: float) -> bool:
        return signal.wait(seconds)


_clock = Clock()


def now() -> float:
    """Returns the seconds since 1970, for dates that are stored or shown."""
    return _clock.now()


def monotonic() -> float:
    """Returns seconds that never go back, for measuring how long ago something happened in this process."""
    return _clock.monotonic()


def wait(signal: Signal, seconds: float) -> bool:
    """Waits until the signal comes or the seconds have passed, and says whether the signal came."""
    return _clock.wait(signal, max(seconds, 0))


def sleep(seconds: float) -> None:
    """Waits until the seconds have passed."""
    wait(threading.Event(), seconds)


@contextmanager
def replaced_by(other: Clock) -> Iterator[None]:
    """Makes every thread use another clock until the block ends."""
    global _clock
    before, _clock = _clock, other
    try:
        yield
    finally:
        _clock = before
