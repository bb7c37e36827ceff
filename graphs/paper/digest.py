"""A paper's question, method, findings and limitations, in its own sentences. With no model, its abstract."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ContextTooSmall, ModelError
from graphs.paper.cues import role_of, stands_alone
from graphs.paper.paper_text import LONGEST_SENTENCE, PaperText
from graphs.paper.result import Point, Role
from graphs.paper.sections import Part, PlacedSentence, placed_sentences
from graphs.paper.state import PaperContext, PaperState
from graphs.prompts import prompt, tagged

_MOST: Mapping[Role, int] = {"question": 1, "method": 2, "finding": 3, "limitation": 2}
_ROOMS = (40_000, 10_000, 4000)  # characters that a model is sent: the next is tried if its context is too small
_FIRST_SENT: Sequence[Part] = (
    *("abstract", "conclusion", "limitations", "results"),
    *("discussion", "method", "body", "introduction"),
)
_WHOLE = re.compile(r"[^a-z].*[.?!][\"”’')\]]*", re.DOTALL)


class DigestChoice(BaseModel):
    question: list[int]
    method: list[int]
    finding: list[int]
    limitation: list[int]


def digest(state: PaperState, runtime: Runtime[PaperContext]) -> PaperState:
    points, failure = digest_of(runtime.context.analysis(state), runtime.context.session)
    return {"digest": [point.model_dump() for point in points], "digest_failure": failure}


def digest_of(paper: PaperText, session: ModelSession | None = None) -> tuple[list[Point], str]:
    """Returns the digest, and why a model that is set up could not be used."""
    sentences, failure = list(placed_sentences(paper)), ""
    if session and session.model and sentences:
        try:
            if points := _by_model(paper, sentences, session):
                return points, ""
        except ModelError as error:
            failure = str(error)
    return _unaided(paper, sentences), failure


def _by_model(paper: PaperText, sentences: Sequence[PlacedSentence], session: ModelSession) -> list[Point]:
    for room in _ROOMS[:-1]:
        with suppress(ContextTooSmall):
            return _chosen(paper, _offered(sentences, room), session)
    return _chosen(paper, _offered(sentences, _ROOMS[-1]), session)


def _offered(sentences: Sequence[PlacedSentence], room: int) -> dict[int, PlacedSentence]:
    """Returns the sentences that fit, by number: the abstract, what is plainly a limitation, and then part by part."""

    def turn(sentence: PlacedSentence) -> float:
        is_limit = sentence.part != "abstract" and role_of(sentence) == "limitation"
        return 0.5 if is_limit else _FIRST_SENT.index(sentence.part)

    kept = {}
    for sentence in sorted((s for s in sentences if s.part in _FIRST_SENT), key=turn):
        if (room := room - len(sentence.text)) < 0:
            break
        kept[sentence.sentence.number] = sentence
    return dict(sorted(kept.items()))


def _chosen(paper: PaperText, offered: Mapping[int, PlacedSentence], session: ModelSession) -> list[Point]:
    lines = [paper.document.title]
    for part, run in groupby(offered.items(), lambda entry: entry[1].part):
        lines += [f"({part})", *(f"[{number}] {sentence.text}" for number, sentence in run)]
    choice = session.ask(DigestChoice, prompt("graphs.paper", "digest"), tagged("sentences", "\n".join(lines)))
    points, left = [], dict(offered)
    for role, most in _MOST.items():
        numbers = [number for number in dict.fromkeys(getattr(choice, role)) if number in left][:most]
        points += [_point(paper, left.pop(number), role) for number in sorted(numbers)]
    return points


def _unaided(paper: PaperText, sentences: Sequence[PlacedSentence]) -> list[Point]:
    """Returns the abstract whole and in order, and any plain limitation.

    A paper with no abstract gives the sentences that plainly have a role and need no other to be understood.
    """
    abstract = [_point(paper, s, role_of(s) or "abstract") for s in sentences if s.part == "abstract"]
    is_headed = abstract and re.search(r"abstract|summary", paper.text[: abstract[0].start][-80:], re.IGNORECASE)
    is_a_study = any(sentence.part in ("method", "results") for sentence in sentences)
    if not is_headed and not is_a_study and all(point.role == "abstract" for point in abstract):
        abstract = []  # it was only the opening paragraph
    plain = [(s, role_of(s)) for s in sentences if s.part not in ("abstract", "others", "back") and _is_quotable(s)]
    points = abstract.copy()
    for role in (role for role in _MOST if role == "limitation" or not abstract):
        room = max(_MOST[role] - sum(point.role == role for point in abstract), 0)
        points += [_point(paper, sentence, role) for sentence, its in plain if its == role][:room]
    return points


def _is_quotable(sentence: PlacedSentence) -> bool:
    return len(sentence.text) <= LONGEST_SENTENCE and bool(_WHOLE.fullmatch(sentence.text)) and stands_alone(sentence)


def _point(paper: PaperText, placed: PlacedSentence, role: Role) -> Point:
    start, end = placed.sentence.start, placed.sentence.end
    return Point(role=role, text=placed.text, start=start, end=end, page=paper.document.page_at(start))
