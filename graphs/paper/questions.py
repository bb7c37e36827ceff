"""Questions about one paper: the passages that answer them and, with a model, a short answer that cites those."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property

from pydantic import BaseModel

from graphs.brief.finder import Entry, Finder, Match, either, key_words
from graphs.brief.result import Brief
from graphs.brief.state import BriefSentence
from graphs.paper.cues import OWN
from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from graphs.paper.passages import PassageSpan, passage_spans
from graphs.paper.result import Mention, Point, Role
from graphs.paper.sections import placed_sentences
from graphs.paper.study_details import sentences_answering
from storage.documents import Document
from storage.library import Passage

_SHOWN = 3
_READ = 6  # passages that a model is given
_UNANSWERED = "The paper does not seem to answer this."
# The digest has given the best of the abstract, and the body has the details.
_PRIORS: Mapping[str, float] = {"abstract": -1.5, "others": -0.8, "back": -0.8}
# A question with no other key words asks for a part of the digest.
_ROLES: Mapping[Role, set[str]] = {
    "limitation": key_words("limitations weaknesses caveats shortcomings drawbacks flaws biggest"),
    "finding": key_words(
        "findings found results conclude conclusions show discover takeaway important most argue argument thesis claim"
    ),
    "method": key_words("method methodology approach design conducted carried"),
    "question": key_words(
        "research question aim goal purpose objective hypothesis point topic summarise summarize summary"
    ),
}
_WHO_WROTE = re.compile(r"\bwho (?:wrote (?:it|this|the \w+)|(?:is|are|were) the authors?)\b[\w ]{0,15}\W*$", re.I)
_ABOUT = re.compile(r"\b(?:about|do|did|say|work)\W*$", re.IGNORECASE)


class PaperPassage(Mention, frozen=True):
    text: str  # exactly the span
    sentence: str  # the one in it that is nearest to the question
    table_heading: str = ""  # the caption and header of a long table, where this part of it lacks them

    @property
    def whole(self) -> str:
        """Returns the text as a reader or a model needs it."""
        return f"{self.table_heading}\n{self.text}".lstrip()


class Answer(BaseModel, frozen=True):
    """A paper's answer. `[n]` in it, and n in a sentence's sources, is `passages[n - 1]`."""

    question: str
    answered: bool
    answer: str | None = None  # a model's, once checked; or that the paper has none
    sentences: list[BriefSentence] = []
    passages: list[PaperPassage] = []
    left_open: str = ""
    notes: list[str] = []


class Inquiry:
    """One paper, ready for any number of questions."""

    def __init__(self, document: Document, digest: Sequence[Point] = ()) -> None:
        self._given = digest
        self._paper = PaperText(document)
        self._spans = passage_spans(self._paper)
        self._finder = Finder([self._entry(place) for place in range(len(self._spans))])

    def search(self, question: str, limit: int = _SHOWN) -> list[PaperPassage]:
        """Returns the passages nearest to a question, the best first. A table is one, with its caption."""
        return self._passages(self._find(question, limit))

    def evidence(self, question: str) -> list[Passage]:
        """Returns the passages that a model writes from. It judges for itself whether they answer."""
        document = self._paper.document
        title = document.title or "the paper"
        return [
            Passage(id=str(match.place), text=document.passage(*self._spans[match.place][:2]), source=title)
            for match in self._find(question, _READ)
        ]

    def answer(self, question: str, brief: Brief | None = None) -> Answer:
        """Returns the paper's answer. `brief` is what was written from `evidence`, if a model was asked."""
        matches = self._find(question, _READ)
        absent = [] if self._known_places(question) else self._finder.absent(question)
        lacking = f"The paper never uses the word {either(absent)}." if absent else ""
        if brief and not brief.answered:
            return Answer(question=question, answered=False, answer=_UNANSWERED, left_open=lacking)
        if brief and not brief.quoted:
            by_place = {match.place: match for match in matches}
            cited = [by_place[int(source.id)] for source in brief.sources]
            others = [match for match in matches if match.bears and match not in cited]
            return Answer(
                question=question,
                answered=True,
                answer=brief.text.removeprefix(brief.left_open).strip(),
                sentences=brief.sentences,
                passages=self._passages([*cited, *others][: max(len(cited), _SHOWN)]),
                left_open=brief.left_open,
                notes=brief.notes,
            )
        answered = any(match.bears for match in matches)
        return Answer(
            question=question,
            answered=answered,
            answer=None if answered else _UNANSWERED,
            passages=self._passages(matches[:_SHOWN] if answered else []),
            left_open=lacking,
            notes=[*brief.notes[: brief.can_retry], "No checked answer could be written."] if brief else [],
        )

    @cached_property
    def _digest(self) -> Sequence[Point]:
        return self._given or digest_of(self._paper)[0]

    def _find(self, question: str, limit: int) -> list[Match]:
        pointed: dict[int, Match] = {}
        for start, text in self._known_places(question):
            place = bisect_right(self._spans, start, key=lambda span: span.start) - 1
            pointed.setdefault(place, Match(place, text, bears=True))
        found = self._finder.find(question, limit)
        return [*pointed.values(), *(match for match in found if match.place not in pointed)][:limit]

    def _known_places(self, question: str) -> list[tuple[int, str]]:
        """Returns the offsets and sentences that answer what is asked of any paper, whatever this one's words."""
        if _WHO_WROTE.search(question) and self._spans:
            title = self._paper.document.title
            return [(max(self._paper.text.find(title), self._spans[0].start), "")]
        if told := sentences_answering(question, placed_sentences(self._paper)):
            return [(each.sentence.start, each.text) for each in told]
        role = _role_of(question)
        # What a paper is about is told by the rest of its digest too.
        return [(p.start, p.text) for p in (self._digest if role else ()) if role in (p.role, "question")]

    def _entry(self, place: int) -> Entry:
        span, text = self._spans[place], self._text(place)
        opens = place == 0 or self._spans[place - 1].heading != span.heading
        if span.table:
            return Entry(f"{self._table_heading(place)}\n{text}", span.table.caption)
        prior = _PRIORS.get(span.part, 0) + 0.7 * bool(OWN.search(text)) + 0.4 * opens - _is_aside(span)
        return Entry(text, span.heading, prior)

    def _table_heading(self, place: int) -> str:
        table = self._spans[place].table
        lines = [table.caption, *table.header.splitlines()] if table else []
        return "\n".join(line for line in lines if line not in " ".join(self._text(place).split()))

    def _text(self, place: int) -> str:
        return self._paper.text[self._spans[place].start : self._spans[place].end]

    def _passages(self, matches: Sequence[Match]) -> list[PaperPassage]:
        page_at = self._paper.document.page_at
        return [
            PaperPassage(
                start=(start := self._spans[place].start),
                end=self._spans[place].end,
                page=page_at(start),
                text=self._text(place),
                sentence=sentence or self._text(place).partition("\n")[0],
                table_heading=self._table_heading(place),
            )
            for place, sentence, _ in matches
        ]


def _is_aside(span: PassageSpan) -> bool:
    """Says whether a passage is a table, a caption or the title block."""
    return not (span.is_prose and span.end - span.start > 150)


def _role_of(question: str) -> Role | None:
    if words := key_words(question):
        return next((role for role, asking in _ROLES.items() if words <= asking), None)
    return ("method" if question.lower().startswith("how") else "question") if _ABOUT.search(question) else None
