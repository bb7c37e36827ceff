"""Acknowledgements go first.

Listeners share one interpreter with a hundred job threads, and would wait behind them all at every step.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from storage import clock

LONGEST = 1.0  # seconds for which one listener holds jobs up; after that it is waiting for something else


class RightOfWay:
    def __init__(self) -> None:
        self._until: dict[int, float] = {}  # by thread
        self._changed = threading.Condition()

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self._changed:
            self._until[threading.get_ident()] = clock.monotonic() + LONGEST
        try:
            yield
        finally:
            with self._changed:
                del self._until[threading.get_ident()]
                if not self._left():
                    self._changed.notify_all()

    def give(self) -> None:
        """Wait for the listeners, unless this is one of them."""
        if self._until and threading.get_ident() not in self._until:
            with self._changed:
                clock.wait(self._changed, self._left())

    def _left(self) -> float:
        return max([0, *(until - clock.monotonic() for until in self._until.values())])
