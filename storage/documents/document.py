"""The one shape that every file is read into."""

from bisect import bisect_right

from pydantic import BaseModel, Field


class Span(BaseModel, frozen=True):
    """A stretch of a document's text, as `str` indices."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Sentence(Span, frozen=True):
    number: int
    paragraph: int


class Note(Span, frozen=True):
    """A footnote or an endnote. Their heading is number 0."""

    number: int
    mark: int | None = None  # the offset that it hangs on, where the text shows no mark
    cites: bool = True  # it only gives a source, and so is no prose


class Document(BaseModel, frozen=True):
    """Text with its structure. Sentences, paragraphs and pages are numbered from 1."""

    text: str
    paragraphs: list[Span]
    sentences: list[Sentence]
    pages: list[Span]
    title: str = ""
    hidden_text: str = ""  # white, tiny or hidden in the file; never part of `text`
    references_start: int | None = None  # the offset of a reference list's heading
    references_end: int | None = None  # set when something, such as an appendix, follows the list
    # Paragraphs that are block quotations. Not stored when empty, so that a text keeps the id that it always had.
    quotations: list[Span] = Field(default=[], exclude_if=lambda spans: not spans)
    notes: list[Note] = Field(default=[], exclude_if=lambda notes: not notes)
    annotations: list[Span] = Field(default=[], exclude_if=lambda spans: not spans)  # prose within the reference list

    @property
    def references(self) -> Span | None:
        if self.references_start is None:
            return None
        return Span(start=self.references_start, end=self.references_end or len(self.text))

    @property
    def body_sentences(self) -> list[Sentence]:
        """Every sentence outside the reference list's entries and the notes that only give a source."""
        if not (apart := self._apart):
            return self.sentences
        left_out = {n for span in apart for n in range(self._number_from(span), self._number_at(span.end - 1) + 1)}
        return [sentence for sentence in self.sentences if sentence.number not in left_out]

    @property
    def words(self) -> int:
        """Of the body."""
        return sum(len(self.quote(sentence).split()) for sentence in self.body_sentences)

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def is_quoted(self, offset: int) -> bool:
        """Whether this place is in a block quotation."""
        at = bisect_right(self.quotations, offset, key=lambda span: span.start)
        return at > 0 and offset < self.quotations[at - 1].end

    def sentence(self, number: int) -> Sentence | None:
        return self.sentences[number - 1] if 1 <= number <= len(self.sentences) else None

    def sentence_at(self, offset: int) -> Sentence:
        return self.sentences[max(bisect_right(self.sentences, offset, key=lambda s: s.start) - 1, 0)]

    def page_at(self, offset: int) -> int:
        return max(bisect_right(self.pages, offset, key=lambda page: page.start), 1)

    @property
    def _apart(self) -> list[Span]:
        """What is no prose: the list, less its annotations, and the notes on sources."""
        listed = self.references
        edges = [listed.start, *(at for a in self.annotations for at in (a.start, a.end)), listed.end] if listed else []
        entries = [Span(start=start, end=end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        return [*(span for span in entries if self.quote(span).strip()), *(note for note in self.notes if note.cites)]

    def _number_at(self, offset: int) -> int:
        return self.sentence_at(offset).number

    def _number_from(self, span: Span) -> int:
        """A span may start in the gap after a sentence."""
        first = self.sentence_at(span.start)
        return first.number + (first.end <= span.start)


class Scan(BaseModel, frozen=True):
    """Pages with no text in them, as JPEG images for a model to transcribe."""

    pages: list[bytes]


class Table(BaseModel, frozen=True):
    """A grid of trimmed cells. Empty rows are kept, so that a message can name a row as its author sees it."""

    title: str = ""  # the sheet's name, or the line above the table
    rows: list[list[str]]
