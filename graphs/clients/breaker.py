"""Leaving a service alone for a while once it has failed."""

from copy import copy

from storage import clock
from storage.errors import RubricateError

REST = 60  # seconds


class Breaker:
    """Turns calls away for `REST` seconds after `limit` failures in a row."""

    def __init__(self, limit: int = 3) -> None:
        self.limit, self.failures = limit, 0
        self._failed_at = 0.0
        self._error = RubricateError()

    @property
    def is_open(self) -> bool:
        """Says whether calls are being turned away."""
        return self.failures >= self.limit and clock.monotonic() - self._failed_at < REST

    def check(self) -> None:
        """Raises the last failure again while calls are being turned away."""
        if self.is_open:
            raise copy(self._error)

    def fail(self, error: RubricateError) -> None:
        self._error = copy(error)  # without its traceback, which holds a student's text
        self.failures, self._failed_at = self.failures + 1, clock.monotonic()

    def reset(self) -> None:
        self.failures = 0
