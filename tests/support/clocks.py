"""Clocks that spare a test the waiting. The `clock` and `still_clock` fixtures put them in."""

import threading
import time

from storage.clock import Clock


class QuickClock(Clock):
    """Keeps real time until it is told to `skip` or to `hurry`. For tests with threads and servers."""

    def __init__(self):
        self._lock = threading.Lock()
        self._speed, self._since, self._gained = 1, time.monotonic(), 0.0

    def skip(self, seconds):
        """Jumps ahead. A wait that is under way still runs its course."""
        with self._lock:
            self._gained += seconds

    def hurry(self, speed):
        """From now on, time passes this many times as fast as it really does."""
        with self._lock:
            self._gained, self._since, self._speed = self._gain(), time.monotonic(), speed

    def now(self):
        with self._lock:
            return time.time() + self._gain()

    def monotonic(self):
        with self._lock:
            return time.monotonic() + self._gain()

    def wait(self, signal, seconds):
        return signal.wait(seconds / self._speed)

    def _gain(self):
        return self._gained + (time.monotonic() - self._since) * (self._speed - 1)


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
