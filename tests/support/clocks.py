"""Clocks that spare a test the waiting. The `clock` and `still_clock` fixtures put them in."""

import threading
import time

from storage.clock import Clock

_SHORTEST_WAIT = 0.02  # real seconds, so that a loop which polls does not spin


class QuickClock(Clock):
    """Keeps real time until it is told to `skip` or to `hurry`. For tests with threads and servers."""

    def __init__(self):
        self._skipped, self._speed, self._date_speed, self._since = 0.0, 1, 1, time.monotonic()

    def skip(self, seconds):
        """Jumps ahead. A wait that is under way still runs its course."""
        self._skipped += seconds

    def hurry(self, speed, dates=False):
        """Makes time pass this many times as fast from now on. The date keeps its own pace unless `dates` is set."""
        assert self._speed == 1, "a second change of speed would make time jump"
        self._since, self._speed, self._date_speed = time.monotonic(), speed, speed if dates else 1

    def now(self):
        return time.time() + self._gained(self._date_speed)

    def monotonic(self):
        return time.monotonic() + self._gained(self._speed)

    def wait(self, signal, seconds):
        return signal.wait(max(seconds / self._speed, min(seconds, _SHORTEST_WAIT)))

    def _gained(self, speed):
        return self._skipped + (time.monotonic() - self._since) * (speed - 1)


class StillClock(Clock):
    """Moves only when the thread that made it waits, and then at once. For measuring a pace exactly."""

    def __init__(self):
        self.elapsed, self._thread = 0.0, threading.current_thread()

    def now(self):
        return 1_800_000_000 + self.elapsed

    def monotonic(self):
        return 1000 + self.elapsed

    def wait(self, signal, seconds):
        if threading.current_thread() is not self._thread:
            return signal.wait(seconds)
        self.elapsed += max(seconds, 1e-6)
        return signal.wait(0)
