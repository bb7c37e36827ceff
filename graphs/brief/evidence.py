"""Gathering a brief's evidence: search, search once more for what is left open, grade, and read on."""

import re
from collections.abc import Sequence
from dataclasses import replace

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.brief.finder import Entry, Finder, Match
from graphs.brief.state import BriefContext, BriefState
from graphs.brief.writer import checked_question
from graphs.clients.model_errors import NO_MODEL, ModelError, NoModel
from graphs.facts.research import Found, Research, graded, in_turn, listed, retrieve, with_web
from graphs.prompts import prompt, tagged
from storage.documents import one_line
from storage.library import Passage, Source
from storage.library.library import UNRELATED

PASSAGES = 8
_SEARCHES, _FROM_EACH = 8, 3  # in the second search, and the passages that each brings
_LISTED = 40  # readings that a model can name
_READ_ON = 3  # good passages whose neighbours are read
_COMPARES = re.compile(
    r"\b(?:compar|contrast|differ|(?:dis)?agree|(?:each|both|all|two|three|four|five)(?: of)?(?: the)? "
    r"(?:stud|paper|reading|source|article|author))",
    re.IGNORECASE,
)


class Search(BaseModel):
    words: str
    reading: int


class FurtherSearches(BaseModel):
    searches: list[Search]


def gather_evidence(state: BriefState, runtime: Runtime[BriefContext]) -> BriefState:
    question, research, given = checked_question(state["question"]), runtime.context.research, runtime.context.passages
    if given is not None:
        return {"passages": [passage.model_dump() for passage in given], "step": "revise" if given else "finish"}
    near, bearing = _search_library(question, research)
    try:
        if research.session.model is None:
            raise NoModel(NO_MODEL)
        found = graded(question, _with_more(near, _searched_again(question, near, research)), research)
        found, can_write, failure = _with_more(found, _neighbours(found.passages[:_READ_ON], research)), True, ""
    except ModelError as error:
        found, can_write, failure = _unjudged(question, near, bearing, research), False, error.failure
    return {
        "passages": [passage.model_dump() for passage in found.passages],
        "failure": failure,
        "search_failure": found.failure,
        "step": "revise" if found.passages and can_write else "finish",
    }


def _search_library(question: str, research: Research) -> tuple[Found, list[Passage]]:
    """Returns the passages that are worth a model's grading, and those of them that plainly bear on the question."""
    found = retrieve(question, research, 2 * PASSAGES, least=-1)
    matches = _ranked(question, found.passages)
    matches = [match for match in matches if match.bears or found.passages[match.place].similarity >= UNRELATED]
    matches = sorted(matches, key=lambda match: match.place >= found.preferred)[:PASSAGES]
    preferred = sum(match.place < found.preferred for match in matches)
    near = Found([found.passages[match.place] for match in matches], preferred, found.failures)
    return near, [found.passages[match.place] for match in matches if match.bears]


def _searched_again(question: str, near: Found, research: Research) -> list[Passage]:
    """Returns what the model's own searches find, in the readings that it names. Raises `ModelError`."""
    sources = _likeliest(research.library.sources(), near.passages)[:_LISTED]
    if near.failures or sum(source.passages for source in sources) <= len(near.passages):
        return []
    openings = {reading: one_line(text)[:200] for reading, text in research.library.openings().items()}
    names = (f"{n}. “{s.title}” {s.short}, opening: {openings.get(s.id, '')}" for n, s in enumerate(sources, 1))
    values = {"question": tagged("question", question), "readings": tagged("readings", "\n".join(names))}
    task = prompt("graphs.brief", "search_again", most=_SEARCHES, **values)
    searches = research.session.ask(FurtherSearches, task, listed(near.passages)).searches[:_SEARCHES]
    ids = {number: [source.id] for number, source in enumerate(sources, 1)}
    return in_turn(research.library.search(each.words, _FROM_EACH, ids.get(each.reading, ())) for each in searches)


def _neighbours(passages: Sequence[Passage], research: Research) -> list[Passage]:
    return [neighbour for passage in passages for neighbour in research.library.around(passage, before=1, after=2)]


def _unjudged(question: str, near: Found, bearing: list[Passage], research: Research) -> Found:
    """Returns the passages to quote with no model: each reading's nearest if the question compares them."""
    if near.passages and _COMPARES.search(question):
        sources = _likeliest(research.library.sources(), near.passages)[:PASSAGES]
        each = (research.library.look_up(question, 1, [source.id]) for source in sources)
        bearing = [*in_turn(each), *bearing]
    found = _with_more(Found(failures=near.failures), bearing)
    return found if bearing else _with_more(with_web(found, question, research), near.passages)


def _likeliest(sources: Sequence[Source], near: Sequence[Passage]) -> list[Source]:
    """Returns the readings that the search found, in its order, and then the others."""
    places = {passage.source: place for place, passage in reversed(list(enumerate(near)))}
    return sorted(sources, key=lambda source: places.get(source.title, len(near)))


def _ranked(question: str, passages: Sequence[Passage]) -> list[Match]:
    # A passage often says "it" for what its title names.
    entries = [Entry(f"{passage.source}\n{passage.text}", similarity=passage.similarity) for passage in passages]
    return Finder(entries).find(question, len(passages))


def _with_more(found: Found, more: Sequence[Passage]) -> Found:
    """Returns what was found with these passages after it, each once."""
    unique: dict[tuple[str, str], Passage] = {}
    for passage in [*found.passages, *more]:
        unique.setdefault((passage.source, passage.text), passage)
    return replace(found, passages=list(unique.values()))
