"""Gathering evidence: retrieve from the library, grade, and search the web when that falls short."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, zip_longest
from typing import TypeVar

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import NO_MODEL, ModelError, NoModel
from graphs.clients.web import Web, WebError
from graphs.facts.batches import AboutAClaim, Answers, ask_each, at_once, case, numbered_across
from graphs.facts.web_cache import search_web, web_passages
from graphs.prompts import prompt, tagged
from storage.documents.document import CELL_BREAK
from storage.errors import RubricateError
from storage.library import Library, Passage
from storage.library.library import UNRELATED
from storage.library.passages import LENGTH
from storage.records import digest

log = logging.getLogger("rubricate.facts")

_Hit = TypeVar("_Hit")

PASSAGES = 12
_SHORT_PASSAGES = 16  # as many as this, while they fit in `_ROOM`
_ROOM = PASSAGES * LENGTH // 2  # characters


@dataclass(frozen=True)
class Research:
    """What one job may consult."""

    session: ModelSession
    library: Library
    web: Web | None = None
    prefer: tuple[str, ...] = ()  # ids of the sources to consult first
    max_claims: int = 20

    @property
    def basis(self) -> str:
        """A digest of what claims are checked against, which changes when a verdict might. Empty if nothing is."""
        version = self.library.version()
        return digest(version, str(bool(self.web)), *sorted(self.prefer)) if version or self.web else ""

    def passages(self, passage_id: str) -> list[Passage]:
        """The passages, of the web or the library, that a citation's id stands for."""
        return web_passages(self.session.db, passage_id) or self.library.passages(passage_id)


@dataclass
class Found:
    """Passages, and the failures that kept more from being found, each as a clause."""

    passages: list[Passage] = field(default_factory=list)
    preferred: int = 0  # how many at the front are from the preferred sources
    failures: list[str] = field(default_factory=list)
    set_aside: list[Passage] = field(default_factory=list)  # the library's that the grader did not choose

    @property
    def failure(self) -> str:
        return " and ".join(self.failures)


class PassageGrades(BaseModel):
    relevant: list[int]
    partly_relevant: list[int]


_UNGRADED = PassageGrades(relevant=[], partly_relevant=[])


class _Grades(PassageGrades, AboutAClaim):
    pass


class ClaimGrades(Answers[_Grades]):
    pass


def retrieve(query: str, research: Research, limit: int | None = None, least: float = UNRELATED) -> Found:
    """The library's nearest passages, those from the preferred sources first. By default, what a grader is shown."""
    try:
        first = _search(query, research.library, limit, research.prefer) if research.prefer else []
        rest = _search(query, research.library, limit)
    except RubricateError as error:
        log.warning("%s", error)
        return Found(failures=["the library could not be searched"])
    first = [passage for passage in first if passage.similarity >= least]
    taken = {(passage.id, passage.text) for passage in first}
    rest = [passage for passage in rest if passage.similarity >= least and (passage.id, passage.text) not in taken]
    return Found(first + rest, preferred=len(first))


def graded(query: str, found: Found, research: Research) -> Found:
    """What the model finds relevant among these, and the web's if that falls short. Raises `ModelError`."""
    grades = _UNGRADED
    if found.passages:
        task = prompt("graphs.facts", "grade", query=tagged("query", query))
        grades = research.session.ask(PassageGrades, task, listed(found.passages))
    return _corrected(query, found, range(1, len(found.passages) + 1), grades, research)


def gather_each(claims: Sequence[str], research: Research) -> list[Found | ModelError]:
    """Evidence on each of a few claims, whose passages are graded in one call."""
    if research.session.model is None:
        return [NoModel(NO_MODEL)] * len(claims)
    found = {number: retrieve(claim, research) for number, claim in enumerate(claims, 1)}
    passages = numbered_across({number: its.passages for number, its in found.items()})
    cases = {n: case(n, claims[n - 1], _lines(its.items())) for n, its in passages.items() if its}
    replies = ask_each(research.session, ClaimGrades, prompt("graphs.facts", "grade_claims"), cases)

    def corrected(number: int) -> Found | ModelError:
        if isinstance(grades := replies.get(number, _UNGRADED), ModelError):
            return grades
        return _corrected(claims[number - 1], found[number], list(passages[number]), grades, research)

    return at_once(corrected, list(found))


def with_web(found: Found, query: str, research: Research) -> Found:
    if research.web is None:
        return found
    try:
        pages = search_web(query, research.web, research.session, research.library.version())
    except WebError as error:
        return replace(found, failures=[*found.failures, str(error)])
    return replace(found, passages=found.passages + pages)


def in_turn(searches: Iterable[Iterable[_Hit]]) -> list[_Hit]:
    """Each search's best result, then each one's second, and so on."""
    return list(filter(None, chain.from_iterable(zip_longest(*searches))))


def listed(passages: Sequence[Passage]) -> str:
    """Passages as a prompt's material, numbered from 1."""
    return tagged("passages", "\n\n".join(_lines(enumerate(passages, 1))))


def _search(query: str, library: Library, limit: int | None, within: Sequence[str] = ()) -> list[Passage]:
    if limit is not None:
        return library.search(query, limit, within)
    found = library.search(query, _SHORT_PASSAGES, within)
    fitting = sum(length <= _ROOM for length in accumulate(len(passage.text) for passage in found))
    return found[: max(fitting, PASSAGES)]


def _lines(passages: Iterable[tuple[int, Passage]]) -> Iterator[str]:
    """Each passage on a line, and a table's rows set in below it."""
    for number, passage in passages:
        lines = passage.text.splitlines() if CELL_BREAK in passage.text else [passage.text]
        text = "\n  ".join(" ".join(line.split()) for line in lines if line.strip())
        yield f"[{number}] From “{passage.source}”: {text}"


def _corrected(query: str, found: Found, numbers: Sequence[int], grades: PassageGrades, research: Research) -> Found:
    """The passages that the grader chose, with the web's added unless one of them is fully relevant."""
    relevant = {*numbers} & {*grades.relevant}
    useful = relevant | ({*numbers} & {*grades.partly_relevant})
    preferred = useful.intersection(numbers[: found.preferred])
    chosen = preferred if preferred & relevant else useful
    kept = Found(preferred=len(preferred), failures=found.failures)
    for number, passage in zip(numbers, found.passages, strict=True):
        (kept.passages if number in chosen else kept.set_aside).append(passage)
    return kept if relevant else with_web(kept, query, research)
