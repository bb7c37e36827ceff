"""A small cache for work that parallel branches share."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import Lock
from typing import TypeVar

Result = TypeVar("Result")


def _once(load: Callable[[], Result]) -> Callable[[], Result]:
    """Like `cache`, except that branches which start together do not each load a copy."""
    loaded: list[Result] = []
    loading = Lock()

    @wraps(load)
    def shared() -> Result:
        if not loaded:
            with loading:
                if not loaded:
                    loaded.append(load())
        return loaded[0]

    return shared


def once_per_text(size: int) -> Callable[[Callable[[str], Result]], Callable[[str], Result]]:
    """Like `lru_cache`, except that a second caller waits for the first instead of repeating its work."""

    def decorate(work: Callable[[str], Result]) -> Callable[[str], Result]:
        slots = Lock()

        @lru_cache(size)
        def slot(text: str) -> Callable[[], Result]:
            return _once(lambda: work(text))

        @wraps(work)
        def shared(text: str) -> Result:
            with slots:
                result = slot(text)
            return result()

        return shared

    return decorate
