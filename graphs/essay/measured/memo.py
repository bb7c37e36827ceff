"""A small cache for work that parallel branches share."""

from collections.abc import Callable
from functools import cache, lru_cache, wraps
from threading import Lock
from typing import TypeVar

Result = TypeVar("Result")


def once_per_text(size: int) -> Callable[[Callable[[str], Result]], Callable[[str], Result]]:
    """Like `lru_cache`, except that a second caller waits for the first instead of repeating its work."""

    def decorate(work: Callable[[str], Result]) -> Callable[[str], Result]:
        slots = Lock()

        @lru_cache(size)
        def slot(text: str) -> tuple[Lock, Callable[[], Result]]:
            return Lock(), cache(lambda: work(text))

        @wraps(work)
        def shared(text: str) -> Result:
            with slots:
                busy, result = slot(text)
            with busy:
                return result()

        return shared

    return decorate
