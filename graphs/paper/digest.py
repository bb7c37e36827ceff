"""A paper's question, method, findings and limitations, each in one of its own sentences."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.paper.cues import ENOUGH, OWN, announces_limitations, is_background, scores
from graphs.paper.paper_text import LONGEST_SENTENCE, PaperText
from graphs.paper.result import Point, Role
from graphs.paper.sections import PlacedSentence, placed_sentences
from graphs.paper.state import PaperContext, PaperState
from graphs.prompts import prompt, tagged
from storage.text.stems import stems

# In the order that they choose: a sentence has one role.
_MOST: Mapping[Role, int] = {"question": 1, "finding": 3, "limitation": 2, "method": 2}
_SHOWN: Sequence[Role] = ("question", "method", "finding", "limitation")
_USUAL: Sequence[Role] = ("finding", "method", "question")
_SHORTLIST = 4500  # characters that a model is sent, however long the paper
_SAME = 0.6  # the share of the shorter sentence's words from which two say the same
_WHOLE = re.compile(r"[^a-z].*[.?!][\"”’')\]]*", re.DOTALL)


class _Candidate(NamedTuple):
    sentence: PlacedSentence
    scores: Mapping[Role, float]


class DigestChoice(BaseModel):
    question: list[int]
    method: list[int]
    finding: list[int]
    limitation: list[int]


def digest(state: PaperState, runtime: Runtime[PaperContext]) -> PaperState:
    points, failure = digest_of(runtime.context.analysis(state), runtime.context.session)
    return {"digest": [point.model_dump() for point in points], "digest_failure": failure}


def digest_of(paper: PaperText, session: ModelSession | None = None) -> tuple[list[Point], str]:
    """Returns the digest, and why a model that is set up could not be used.

    Without a model, the paper's structure and wording choose the sentences.
    """
    candidates, failure = _candidates(paper), ""
    if session and session.model and candidates:
        try:
            if points := _points(paper, _pointed_at(_shortlist(candidates), paper.document.title, session)):
                return points, ""
        except ModelError as error:
            failure = str(error)
    sure = _points(paper, {role: _ranked(candidates, role, ENOUGH) for role in _MOST})
    # Nearly every paper has these, so one sentence that says it less plainly is better than none.
    lacking = [role for role in _USUAL if all(point.role != role for point in sure)]
    return _points(paper, {role: _ranked(candidates, role, ENOUGH - 0.5) for role in lacking}, sure), failure


def _candidates(paper: PaperText) -> list[_Candidate]:
    candidates = []
    for _, part in groupby(placed_sentences(paper), lambda sentence: sentence.part):
        begun, warned = False, 0
        for sentence in part:
            text, paragraph = sentence.text, sentence.sentence.paragraph
            if len(text.split()) >= 5 and len(text) <= LONGEST_SENTENCE and _WHOLE.fullmatch(text):
                candidates.append(_Candidate(sentence, scores(sentence, begun, warned == paragraph)))
            begun = begun or OWN.search(text) is not None
            warned = paragraph if announces_limitations(sentence) else warned
    return candidates


def _ranked(candidates: Iterable[_Candidate], role: Role, least: float) -> list[PlacedSentence]:
    return [c.sentence for c in sorted(candidates, key=lambda c: -c.scores[role]) if c.scores[role] >= least]


def _shortlist(candidates: Sequence[_Candidate]) -> dict[int, PlacedSentence]:
    """Returns the sentences that a model chooses from, by number.

    They are each role's best in turn, and the abstract's, whose wording may be in no list of cues.
    """
    abstract = [candidate.sentence for candidate in candidates if candidate.sentence.part == "abstract"]
    turns = zip_longest(*(_ranked(candidates, role, 1) for role in _MOST), abstract)
    kept, room = {}, _SHORTLIST
    for sentence in dict.fromkeys(sentence for turn in turns for sentence in turn if sentence):
        if (room := room - len(sentence.text)) < 0:
            break
        kept[sentence.sentence.number] = sentence
    return dict(sorted(kept.items()))


def _pointed_at(
    shortlist: Mapping[int, PlacedSentence], title: str, session: ModelSession
) -> dict[Role, list[PlacedSentence]]:
    lines = [title]
    for part, run in groupby(shortlist.items(), lambda entry: entry[1].part):
        lines += [f"({'related work' if part == 'others' else part})", *(f"[{n}] {s.text}" for n, s in run)]
    choice = session.ask(DigestChoice, prompt("graphs.paper", "digest"), tagged("sentences", "\n".join(lines)))
    chosen = {role: [shortlist[n] for n in getattr(choice, role) if n in shortlist] for role in _MOST}
    return chosen | {"finding": [sentence for sentence in chosen["finding"] if not is_background(sentence)]}


def _points(
    paper: PaperText, ranked: Mapping[Role, Sequence[PlacedSentence]], besides: Sequence[Point] = ()
) -> list[Point]:
    """Returns each role's first few sentences that say something new.

    Only one each is added to a digest that has begun.
    """
    points = list(besides)
    for role, sentences in ranked.items():
        chosen: list[Point] = []
        for span, text, *_ in sentences:
            if len(chosen) == (1 if besides else _MOST[role]):
                break
            if all(text != p.text for p in points) and not any(_alike(text, p.text) for p in chosen):
                page = paper.document.page_at(span.start)
                chosen.append(Point(role=role, text=text, start=span.start, end=span.end, page=page))
        points += chosen
    return sorted(points, key=lambda point: (_SHOWN.index(point.role), point.start))


def _alike(one: str, other: str) -> bool:
    first, second = set(stems(one)), set(stems(other))
    return len(first & second) >= _SAME * min(len(first), len(second))
