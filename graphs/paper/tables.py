"""A paper's tables, each with its caption, and the prose that names them."""

import re
from typing import NamedTuple

from storage.documents import Block, BlockKind, Document, Span

_NAME = re.compile(r"\bTables?\s((?:[A-Z]?\d+|[IVX]+)\b(?:(?:, | and |, and )[A-Z]?\d+\b)*)", re.IGNORECASE)
_LONGEST_CAPTION = 600  # characters
_MOST_HEADER_ROWS = 3
_FIGURE = re.compile(r"\| [-−<]?\d[\d.,]*(?![\w ]*[a-z]{2})")


class PaperTable(NamedTuple):
    start: int  # with its caption, above or below
    end: int
    rows: list[Span]
    number: str  # as in "Table 2"
    caption: str
    header: str  # the rows above its first figures


def tables_of(document: Document) -> list[PaperTable]:
    """Returns the tables in order. A caption belongs to one: the table below it or, failing that, the one above."""
    tables: list[PaperTable] = []
    for at, block in enumerate(document.blocks):
        if block.rows:
            taken = tables[-1].end if tables else 0
            above = [before for before in document.blocks[max(at - 3, 0) : at] if before.start >= taken]
            caption = _caption_above(document, above) or _caption_below(document, document.blocks[at + 1 : at + 2])
            words, whole = " ".join(map(document.quote, caption)), [block, *caption]
            start, end = min(part.start for part in whole), max(part.end for part in whole)
            number = next(iter(tables_named(words)), "")
            tables.append(PaperTable(start, end, block.rows, number, words, _header(document, block.rows)))
    return tables


def tables_named(text: str) -> list[str]:
    """Returns the numbers of the tables that a text names."""
    return [number.upper() for named in _NAME.findall(text) for number in re.split(r",? and |, ", named)]


def _caption_above(document: Document, above: list[Block]) -> list[Block]:
    """Returns the blocks from "Table 2" down to the table, since a title can stand on a line of its own."""
    for at, block in enumerate(above):
        if _opens_a_caption(document, block) and above[-1].end - block.end <= _LONGEST_CAPTION:
            return above[at:]
    return [block for block in above[-1:] if block.kind == BlockKind.CAPTION and document.quote(block)[:3] != "Fig"]


def _caption_below(document: Document, below: list[Block]) -> list[Block]:
    return [block for block in below if _opens_a_caption(document, block)]


def _opens_a_caption(document: Document, block: Block) -> bool:
    return block.kind == BlockKind.CAPTION and _NAME.match(document.quote(block)) is not None


def _header(document: Document, rows: list[Span]) -> str:
    lines = [document.quote(row) for row in rows[: _MOST_HEADER_ROWS + 1]]
    figures = next((at for at, line in enumerate(lines) if at and (_FIGURE.search(line) or "|" not in line)), 1)
    return "\n".join(lines[:figures])
