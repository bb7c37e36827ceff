"""Searching one paper for the passages that are nearest to a question, with no language model."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from graphs.brief.finder import Entry, Finder, key_words, nearest_sentence
from graphs.paper.cues import OWN
from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from graphs.paper.passages import passage_spans
from graphs.paper.result import Mention, Point, Role
from graphs.paper.sections import placed_sentences
from graphs.paper.study_details import sentences_answering
from graphs.paper.tables import tables_named
from storage.documents import Document
from storage.documents.document import CELL_BREAK

SHOWN = 3
# The digest has given the best of the abstract, and the body has the details.
_PRIORS: Mapping[str, float] = {"abstract": -1.5, "others": -0.8, "back": -0.8}
_OWN_WORK = 0.7  # what a table gains, and prose in the first person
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
    """A paragraph or a table. Its `page` is that of its `sentence`."""

    text: str  # exactly the span
    sentence: str  # the one in it, or the row, that is nearest to the question
    table_heading: str = ""  # of a table: its caption and header, a line each

    @property
    def whole(self) -> str:
        """Returns the text, below the caption and header that a later part of a long table lacks."""
        held = " ".join(self.text.split())
        return "\n".join([*(line for line in self.table_heading.splitlines() if line not in held), self.text])


class Inquiry:
    """One paper, ready for any number of questions."""

    def __init__(self, document: Document, digest: Sequence[Point] = ()) -> None:
        self.document = document
        self._given = digest
        self._paper = PaperText(document)
        self._spans = passage_spans(self._paper)
        self._finder = Finder([self._entry(place) for place in range(len(self._spans))])

    def search(self, question: str, limit: int = SHOWN) -> list[PaperPassage]:
        """Returns the passages nearest to a question, the best first. Prose that names a table brings it along."""
        found: dict[int, str] = {}
        for place, sentence in self._nearest(question, limit):
            found.setdefault(place, sentence)
            if not self._spans[place].table and (tables := self._tables_named_in(place, sentence)):
                best = self._finder.find(question, 1, among=tables)[0]
                found.setdefault(best.place, best.sentence)
        return [self._passage(place, sentence) for place, sentence in list(found.items())[:limit]]

    def passages(self) -> list[PaperPassage]:
        """Returns the whole paper in order, without its references."""
        return [self._passage(place, "") for place in range(len(self._spans))]

    def pointing_at(self, passage: PaperPassage, words: str) -> PaperPassage:
        """Returns the passage with the sentence, and so the page, that is nearest to these words."""
        return self._passage(self._place_at(passage.start), nearest_sentence(passage.text, words))

    @cached_property
    def _digest(self) -> Sequence[Point]:
        return self._given or digest_of(self._paper)[0]

    def _nearest(self, question: str, limit: int) -> Iterator[tuple[int, str]]:
        yield from ((self._place_at(start), text) for start, text in self._known_places(question))
        for place, sentence, _ in self._finder.find(question, limit + 1):
            if self._text(place) != self.document.title:
                yield place, sentence

    def _known_places(self, question: str) -> list[tuple[int, str]]:
        """Returns the offsets and sentences that answer what is asked of any paper, whatever this one's words."""
        if _WHO_WROTE.search(question) and self._spans:
            return [(max(self._paper.text.find(self.document.title), self._spans[0].start), "")]
        if told := sentences_answering(question, placed_sentences(self._paper)):
            return [(each.sentence.start, each.text) for each in told]
        if not (role := role_asked_for(question)):
            return []
        # What a paper is about is told by the rest of its digest too.
        points = sorted(self._digest, key=lambda point: point.role != role)
        told_by = [point for point in points if role in (point.role, "question")]
        if not told_by and role == "finding":  # an abstract ends with them
            told_by = [point for point in self._digest if point.role == "abstract"][-2:]
        return [(point.start, point.text) for point in told_by]

    def _tables_named_in(self, place: int, sentence: str) -> list[int]:
        named = tables_named(sentence) or tables_named(self._text(place))
        return [at for at, span in enumerate(self._spans) if span.table and span.table.number in named]

    def _entry(self, place: int) -> Entry:
        span, text = self._spans[place], self._text(place)
        if table := span.table:
            rows = [line for line in text.splitlines() if CELL_BREAK in line and line not in table.header]
            return Entry(self._passage(place, "").whole, table.caption, _OWN_WORK, rows=rows)
        opens = place == 0 or self._spans[place - 1].heading != span.heading
        is_aside = not span.is_prose or len(text) <= 150  # a caption, or the title block
        prior = _PRIORS.get(span.part, 0) + _OWN_WORK * bool(OWN.search(text)) + 0.4 * opens - is_aside
        return Entry(text, span.heading, prior)

    def _place_at(self, offset: int) -> int:
        return bisect_right(self._spans, offset, key=lambda span: span.start) - 1

    def _text(self, place: int) -> str:
        return self._paper.text[self._spans[place].start : self._spans[place].end]

    def _passage(self, place: int, sentence: str) -> PaperPassage:
        span, text = self._spans[place], self._text(place)
        return PaperPassage(
            start=span.start,
            end=span.end,
            page=self.document.page_at(span.start + max(text.find(sentence), 0)),
            text=text,
            sentence=sentence or text.partition("\n")[0],
            table_heading=f"{span.table.caption}\n{span.table.header}".strip() if span.table else "",
        )


def role_asked_for(question: str) -> Role | None:
    """Returns the part of the digest that a question such as "What did they find?" asks for."""
    if words := key_words(question):
        is_where = re.match(r"\W*(?:where|when)\b", question, re.IGNORECASE)
        return None if is_where else next((role for role, asking in _ROLES.items() if words <= asking), None)
    return ("method" if question.lower().startswith("how") else "question") if _ABOUT.search(question) else None
