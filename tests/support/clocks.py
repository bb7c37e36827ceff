"""Clocks that spare a test the waiting. The `clock` and `still_clock` fixtures put them in."""

import threading
import time

from storage.clock import Clock

_SHORTEST_WAIT = 0.02  # real seconds, so that a loop which polls does not spin


class QuickClock(Clock):
    """Keeps real time until it is told to `skip` or to `hurry`. For tests with threads and servers."""

    def __init__(self):
        self._lock = threading.Lock()
        self._speeds, self._ahead = {"waits": 1, "dates": 1}, {"waits": 0.0, "dates": 0.0}
        self._read_at = time.monotonic()

    def skip(self, seconds):
        """Jumps ahead. A wait that is under way still runs its course."""
        self._move(seconds)

    def hurry(self, speed, dates=False):
        """Makes time pass this many times as fast from now on. The date keeps its own pace unless `dates` is set."""
        self._move()
        self._speeds = {"waits": speed, "dates": speed if dates else 1}

    def now(self):
        return time.time() + self._move()["dates"]

    def monotonic(self):
        return time.monotonic() + self._move()["waits"]

    def wait(self, signal, seconds):
        return signal.wait(max(seconds / self._speeds["waits"], min(seconds, _SHORTEST_WAIT)))

    def _move(self, skipped=0):
        """Returns how far ahead of real time the waits and the dates now are."""
        with self._lock:
            passed = time.monotonic() - self._read_at
            self._read_at += passed
            self._ahead = {k: ahead + skipped + passed * (self._speeds[k] - 1) for k, ahead in self._ahead.items()}
            return self._ahead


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
