"""A paper as a matrix reads it: what to show the model first, what is nearest with no model, and how to quote."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from graphs.facts.research import in_turn
from graphs.matrix.columns import Column
from graphs.matrix.result import Quotation
from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from graphs.paper.questions import Inquiry
from graphs.paper.result import Point
from graphs.paper.sections import outline
from graphs.paper.tables import PaperTable, tables_of
from storage.documents import Document, Sentence, Span

NEAREST = 3
_SEARCHED = 40  # passages for each question, of which as many are shown as there is room for


class SourcePaper:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._paper = PaperText(document)
        self.sentences = self._paper.sentences

    def likeliest(self, columns: Sequence[Column], room: int) -> list[Sentence]:
        """Returns the whole paper if it fits in so many characters, or else its abstract and each column's best."""
        if length(self.sentences) <= room:
            return self.sentences
        found = in_turn(self._inquiry.search(column.question, _SEARCHED) for column in columns)
        chosen: set[Sentence] = set()
        for span in (*self._abstract, *found):
            if length(more := chosen | set(self.in_context(self._within(span)))) <= room:
                chosen = more
        return sorted(chosen, key=lambda sentence: sentence.number)

    def nearest(self, column: Column) -> list[Quotation]:
        """Returns the passages nearest to a question, the best first, with no claim that they answer it."""
        points = [point for point in self._digest if point.role == column.role]
        spans: Sequence[Span] = points or self._inquiry.search(column.question, NEAREST)
        return [self._quotation(span.start, span.end) for span in spans[:NEAREST]]

    def in_context(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Returns the sentences in order, with the caption and the header of any table that they are rows of."""
        given = set(sentences)
        for table in self._tables:
            first, last = table.rows[0], table.rows[-1]
            if any(first.start <= sentence.start < last.end for sentence in given):
                header = table.rows[table.header.count("\n")]
                given.update(self._within(Span(start=table.start, end=header.end)))
                given.update(self._within(Span(start=last.end, end=table.end)))
        return sorted(given, key=lambda sentence: sentence.number)

    def quote(self, sentences: Iterable[Sentence]) -> list[Quotation]:
        """Returns the sentences, in their context, as quotations. Neighbours on one page are joined."""
        runs: list[list[Sentence]] = []
        page_at = self.document.page_at
        for sentence in self.in_context(sentences):
            last = runs[-1][-1] if runs else None
            if last and last.number + 1 == sentence.number and page_at(last.start) == page_at(sentence.start):
                runs[-1].append(sentence)
            else:
                runs.append([sentence])
        return [self._quotation(run[0].start, run[-1].end) for run in runs]

    def _quotation(self, start: int, end: int) -> Quotation:
        return Quotation(start=start, end=end, page=self.document.page_at(start), text=self.document.text[start:end])

    def _within(self, span: Span) -> list[Sentence]:
        first, last = (max(self._paper.index_at(offset), 0) for offset in (span.start, span.end))
        return [sentence for sentence in self.sentences[first : last + 1] if sentence.overlaps(span)]

    @cached_property
    def _abstract(self) -> list[Span]:
        paragraphs = (paragraph.sentences for paragraph in outline(self._paper) if paragraph.part == "abstract")
        return [Span(start=sentences[0].start, end=sentences[-1].end) for sentences in paragraphs]

    @cached_property
    def _inquiry(self) -> Inquiry:
        return Inquiry(self.document)

    @cached_property
    def _digest(self) -> Sequence[Point]:
        return digest_of(self._paper)[0]

    @cached_property
    def _tables(self) -> list[PaperTable]:
        return tables_of(self.document)


def length(sentences: Iterable[Sentence]) -> int:
    return sum(sentence.end - sentence.start for sentence in sentences)
