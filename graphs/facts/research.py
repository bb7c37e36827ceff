"""Gathering evidence: retrieve from the library, grade, and search the web when that falls short."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from graphs.facts.web_cache import search_web, web_passages
from graphs.model import Asker, NoModel
from graphs.prompts import prompt, tagged
from graphs.web import Web, WebError
from storage.errors import RubricateError
from storage.library import Library, Passage
from storage.records import digest

log = logging.getLogger("rubricate.facts")

PASSAGES = 5
UNRELATED = 0.2  # a cosine below which a passage is not worth a model's time


@dataclass(frozen=True)
class Research:
    """What one job may consult."""

    asker: Asker
    library: Library
    web: Web | None = None
    prefer: tuple[str, ...] = ()  # ids of the sources to consult first
    max_claims: int = 20
    parallel: int = 32  # claims checked at once

    @property
    def basis(self) -> str:
        """Changes when a claim's verdict might. Empty when there is nothing to check against."""
        version = self.library.version()
        return digest(version, str(bool(self.web)), *sorted(self.prefer)) if version or self.web else ""

    def passages(self, passage_id: str) -> list[Passage]:
        """What stands behind a citation."""
        return web_passages(self.asker.db, passage_id) or self.library.passages(passage_id)


@dataclass
class Found:
    """Passages, and the failures that kept more from being found, each as a clause."""

    passages: list[Passage] = field(default_factory=list)
    preferred: int = 0  # how many at the front are from the preferred sources
    failures: list[str] = field(default_factory=list)

    @property
    def failure(self) -> str:
        return " and ".join(self.failures)


class PassageGrades(BaseModel):
    relevant: list[int]
    partly_relevant: list[int]


def retrieve(query: str, research: Research, limit: int = PASSAGES) -> Found:
    """The library's nearest passages, those from the preferred sources first."""
    try:
        first = research.library.search(query, limit, research.prefer) if research.prefer else []
        rest = research.library.search(query, limit)
    except RubricateError as error:
        log.warning("%s", error)
        return Found(failures=["the library could not be searched"])
    first = [passage for passage in first if passage.similarity >= UNRELATED]
    taken = {(passage.id, passage.text) for passage in first}
    rest = [passage for passage in rest if passage.similarity >= UNRELATED and (passage.id, passage.text) not in taken]
    return Found(first + rest, preferred=len(first))


def gather(query: str, research: Research, limit: int = PASSAGES) -> Found:
    """Evidence on a claim or a question. Raises `ModelError`.

    Relevant passages are enough. With only partly relevant ones the web is added, and with none it stands alone.
    """
    if research.asker.model is None:
        raise NoModel("no language model is set up")
    found = retrieve(query, research, limit)
    relevant, partly = _grade(query, found.passages, research.asker)
    preferred = {number for number in relevant | partly if number <= found.preferred}
    chosen = preferred if preferred & relevant else relevant | partly
    kept = Found([found.passages[number - 1] for number in sorted(chosen)], len(preferred), found.failures)
    return kept if relevant else with_web(kept, query, research)


def with_web(found: Found, query: str, research: Research) -> Found:
    if research.web is None:
        return found
    try:
        pages = search_web(query, research.web, research.asker, research.library.version())
    except WebError as error:
        return Found(found.passages, found.preferred, [*found.failures, str(error)])
    return Found(found.passages + pages, found.preferred, found.failures)


def listed(passages: Sequence[Passage]) -> str:
    """Passages as a prompt's material, numbered from 1."""
    lines = (f"[{number}] From “{p.source}”: {' '.join(p.text.split())}" for number, p in enumerate(passages, 1))
    return tagged("passages", "\n\n".join(lines))


def _grade(query: str, passages: Sequence[Passage], asker: Asker) -> tuple[set[int], set[int]]:
    if not passages:
        return set(), set()
    grades = asker.ask(PassageGrades, prompt("graphs.facts", "grade", query=tagged("query", query)), listed(passages))
    real = set(range(1, len(passages) + 1))
    return real.intersection(grades.relevant), real.intersection(grades.partly_relevant)
