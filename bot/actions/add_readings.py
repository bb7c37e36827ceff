"""Adds readings to a course's library, and removes them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from bot.services import Services
from storage.documents import one_line
from storage.errors import Refused
from storage.library import Library, Passage, Source

Track = Callable[[Sequence[Passage]], Iterable[Passage]]  # shows progress


class Added(NamedTuple):
    source: Source
    replaced: str  # the title of the reading whose place it took, if any
    already_there: bool


class WhichReading(Refused):
    """A name fits no reading, or several."""

    def __init__(self, name: str, matches: int) -> None:
        self.finding = "Several readings have" if matches else "No reading has"
        super().__init__(f"{self.finding} the title or id “{name}”.")


def add_file(shelf: Library, name: str, data: bytes, owner: str, key: str = "", track: Track = iter) -> Added:
    """Add a file. It replaces the reading with the same `key` or, with no key, with the same file name."""
    return Added(*shelf.outcome_of(lambda: shelf.add_file(name, data, owner=owner, key=key, track=track)))


def add_link(services: Services, shelf: Library, link: str, owner: str, track: Track = iter) -> Added:
    """Fetch an arXiv paper or a Wikipedia article, and add it."""
    fetched = services.sources.fetch(link)
    return Added(*shelf.outcome_of(lambda: fetched.add_to(shelf, owner, track)))


def remove_reading(library: Library, name: str) -> Source:
    """Remove and return the one reading that has this id or title, whole or as a list shortens it.

    Raises `WhichReading`.
    """
    sources, wanted = library.sources(), one_line(name).casefold()
    matches = [source for source in sources if wanted in (source.id, one_line(source.title).casefold())]
    if not matches and (shortened := re.fullmatch(r"(.+?) ?(?:…|\.\.\.)", wanted)):
        matches = [source for source in sources if one_line(source.title).casefold().startswith(shortened[1])]
    if len(matches) != 1:
        raise WhichReading(name, len(matches))
    library.remove(matches[0].id)
    return matches[0]
