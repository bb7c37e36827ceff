"""The one shape that every file is read into: text in typed blocks."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field, model_validator


class Span(BaseModel, frozen=True):
    """A stretch of a document's text, as `str` indices."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Sentence(Span, frozen=True):
    number: int
    paragraph: int


class BlockKind(StrEnum):
    """What a block of text is. The values are stored."""

    HEADING = "heading"
    PROSE = "prose"
    LIST_ITEM = "list item"
    QUOTATION = "quotation"  # a block quotation, which is not the writer's own words
    CAPTION = "caption"
    TABLE = "table"
    CONTENTS = "contents"  # a line of a table of contents, or of a list of figures
    CODE = "code"
    NOTE = "note"  # a footnote or endnote in the writer's own words, or small print in a page's margin
    REFERENCE = "reference"  # the reference list's heading and entries, and any note that only gives a source


WRITING = (BlockKind.PROSE, BlockKind.LIST_ITEM, BlockKind.NOTE)  # the writer's own running text
BODY = tuple(kind for kind in BlockKind if kind not in (BlockKind.REFERENCE, BlockKind.CONTENTS))
CELL_BREAK = " | "  # between the cells of a table's row


class Block(Span, frozen=True):
    """A paragraph or a whole table. An entry and the annotation that runs on from it are two blocks."""

    kind: BlockKind
    rows: list[Span] = Field(default=[], exclude_if=lambda rows: not rows)  # each is one paragraph and one sentence


class Note(Span, frozen=True):
    """A footnote or an endnote. Their heading is number 0."""

    number: int
    mark: int | None = None  # the offset that it hangs on, where the text shows no mark
    cites: bool = True  # it only gives a source, and so is no prose


class Document(BaseModel, frozen=True):
    """Text with its structure. Sentences, paragraphs and pages are numbered from 1.

    A check names the kinds of block that it reads, as in `document.sentences_in(*WRITING)`.
    """

    text: str
    paragraphs: list[Span]
    sentences: list[Sentence]
    pages: list[Span]
    blocks: list[Block]
    title: str = ""
    # Of a paper's PDF: the head and foot of its first page, and the authors in its properties. See `publication_of`.
    imprint: str = Field(default="", exclude_if=lambda text: not text)
    file_authors: str = Field(default="", exclude_if=lambda text: not text)
    hidden_text: str = ""  # in the file, but not for a reader to see; never part of `text`
    left_out: str = ""  # the comments in the file's margin, one to a line; never part of `text`
    references_start: int | None = None  # the offset of a reference list's heading
    references_end: int | None = None  # set when something, such as an appendix, follows the list
    notes: list[Note] = []

    @model_validator(mode="before")
    @classmethod
    def _with_blocks(cls, stored: Any) -> Any:
        """Gives blocks to a document that was stored before there were any, from the spans that it has."""
        if not isinstance(stored, dict) or "blocks" in stored:
            return stored
        start = stored.get("references_start")
        paragraphs, quotations, annotations = (
            [Span.model_validate(span) for span in stored.get(key, [])]
            for key in ("paragraphs", "quotations", "annotations")
        )
        blocks = blocks_from(
            paragraphs,
            {span.start: BlockKind.QUOTATION for span in quotations},
            None if start is None else Span(start=start, end=stored.get("references_end") or len(stored["text"])),
            annotations,
            [Note.model_validate(note) for note in stored.get("notes", [])],
        )
        return {**stored, "blocks": blocks}

    def blocks_of(self, *kinds: BlockKind) -> list[Block]:
        """The blocks of these kinds, in order."""
        return [block for block in self.blocks if block.kind in kinds]

    def sentences_in(self, *kinds: BlockKind) -> list[Sentence]:
        """The sentences that start in blocks of these kinds, in order."""
        found, blocks = [], iter(self.blocks)
        block, following = next(blocks, None), next(blocks, None)
        for sentence in self.sentences:
            while following and following.start <= sentence.start:
                block, following = following, next(blocks, None)
            if block and block.kind in kinds:
                found.append(sentence)
        return found

    def block_at(self, offset: int) -> Block:
        return self.blocks[max(bisect_right(self.blocks, offset, key=lambda block: block.start) - 1, 0)]

    def kind_at(self, offset: int) -> BlockKind:
        return self.block_at(offset).kind

    def table_heading(self, offset: int) -> str:
        """The caption and the header row of the table at this place, a line each. It is empty outside a table.

        A row means little without them.
        """
        at = bisect_right(self.blocks, offset, key=lambda block: block.start) - 1
        if at < 0 or not (rows := self.blocks[at].rows):
            return ""
        beside = [*self.blocks[max(at - 1, 0) : at], *self.blocks[at + 1 : at + 2]]
        captions = [block for block in beside if block.kind == BlockKind.CAPTION]
        captions.sort(key=lambda caption: not self.quote(caption).lower().startswith("tab"))
        return "\n".join(map(self.quote, [*captions[:1], rows[0]]))

    def passage(self, start: int, end: int) -> str:
        """This stretch of the text. One that starts within a table opens with its caption and header."""
        text = self.text[start:end]
        return "\n".join([*(line for line in self.table_heading(start).splitlines() if line not in text), text])

    @property
    def references(self) -> Span | None:
        if self.references_start is None:
            return None
        return Span(start=self.references_start, end=self.references_end or len(self.text))

    @property
    def quotations(self) -> list[Block]:
        return self.blocks_of(BlockKind.QUOTATION)

    @property
    def annotations(self) -> list[Block]:
        """The writer's prose between the entries of the reference list."""
        listed = self.references
        return [block for block in self.blocks_of(BlockKind.PROSE) if block.overlaps(listed)] if listed else []

    @property
    def body_sentences(self) -> list[Sentence]:
        """Every sentence but those of the references and of a table of contents."""
        return self.sentences_in(*BODY)

    @property
    def words(self) -> int:
        """The number of words in the body."""
        sentences = map(self.quote, self.body_sentences)
        return sum(word != CELL_BREAK.strip() for sentence in sentences for word in sentence.split())

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def is_quoted(self, offset: int) -> bool:
        """Whether this place is in a block quotation."""
        if not self.blocks:
            return False
        block = self.block_at(offset)
        return block.kind == BlockKind.QUOTATION and offset < block.end

    def sentence(self, number: int) -> Sentence | None:
        return self.sentences[number - 1] if 1 <= number <= len(self.sentences) else None

    def sentence_at(self, offset: int) -> Sentence:
        return self.sentences[max(bisect_right(self.sentences, offset, key=lambda s: s.start) - 1, 0)]

    def page_at(self, offset: int) -> int:
        return max(bisect_right(self.pages, offset, key=lambda page: page.start), 1)


def blocks_from(
    paragraphs: Sequence[Span],
    kinds: Mapping[int, BlockKind],
    references: Span | None,
    annotations: Sequence[Span],
    notes: Sequence[Note],
) -> list[Block]:
    """The paragraphs as blocks, with a table's rows joined. `kinds` has those that are no prose, by their start.

    What is a note or lies in the reference list is that, whatever its layout says.
    """
    annotated = {span.end: span.start for span in annotations}

    def parts(paragraph: Span) -> Iterator[tuple[int, int, BlockKind]]:
        start, end = paragraph.start, paragraph.end
        at = bisect_right(notes, start, key=lambda note: note.start)
        if at and start < notes[at - 1].end:
            yield start, end, BlockKind.REFERENCE if notes[at - 1].cites else BlockKind.NOTE
        elif references and paragraph.overlaps(references):
            prose = annotated.get(end, end)
            yield from [(start, prose, BlockKind.REFERENCE), (prose, end, BlockKind.PROSE)]
        else:
            yield start, end, kinds.get(start, BlockKind.PROSE)

    blocks: list[Block] = []
    for start, end, kind in (part for paragraph in paragraphs for part in parts(paragraph)):
        if kind == BlockKind.TABLE:
            rows = blocks.pop().rows if blocks and blocks[-1].rows else []
            rows.append(Span(start=start, end=end))
            blocks.append(Block.model_construct(start=rows[0].start, end=end, kind=kind, rows=rows))
        elif start < end:
            blocks.append(Block(start=start, end=end, kind=kind))
    return blocks


class Scan(BaseModel, frozen=True):
    """Pages with no text in them, as JPEG images for a model to transcribe."""

    pages: list[bytes]


class Table(BaseModel, frozen=True):
    """A grid of trimmed cells. Empty rows are kept, so that a message can name a row as its author sees it."""

    title: str = ""  # the sheet's name, or the line above the table
    rows: list[list[str]]
    indented: list[str] = []  # the cells of a spreadsheet's first column that were set in
