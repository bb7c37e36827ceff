"""Collecting the paragraphs, tables and notes of a marked-up file, as its parser walks through it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from storage.documents.clean import PAGE, cell_text, one_line, tidy_lines, whole_characters
from storage.documents.content import Content
from storage.documents.document import BlockKind, Table
from storage.documents.formats.look import TYPEWRITER, Look
from storage.documents.formats.rows import as_lines, as_title
from storage.documents.formats.scripts import scripted
from storage.documents.formats.symbols import shown
from storage.documents.structure import is_code

WIDEST_SPAN = 50
_LEAST_INDENT = 17  # points
_HEADING_STYLE = re.compile(r"^(?:(?:heading(?: |_20_)?|h)([1-5])|title)$", re.IGNORECASE | re.MULTILINE)
# By the names that Word, LibreOffice, Pandoc and Rubricate give their styles. The first that fits decides.
_STYLES = {
    kind: re.compile(names, re.IGNORECASE | re.MULTILINE)
    for kind, names in {
        BlockKind.CONTENTS: r"^(?:mso)?toc ?(?:\d|heading)|^contents (?:\d|heading)|^table of figures|^essay contents",
        BlockKind.CAPTION: r"caption",
        BlockKind.QUOTATION: r"quot|block.?text|zitat|^cita(?:tion|zione)?$",
        BlockKind.HEADING: r"^(?:heading ?\d*|h\d|(?:sub)?title|essay heading)$",
        BlockKind.CODE: r"^(?:source ?|essay )?code\b|^verbatim",
        BlockKind.LIST_ITEM: r"^list (?:bullet|number)|^essay list item",
        BlockKind.TABLE: r"^essay table",
    }.items()
}


class _Paragraph(NamedTuple):
    start: int  # its first part
    text: str
    kind: BlockKind
    indented: bool = False
    typewritten: bool = False


@dataclass
class Grid:
    """A table as it is collected."""

    rows: list[list[str]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the first part of each row
    end: int = 0  # the part after its last
    filled_to: dict[int, int] = field(default_factory=dict)  # the last row that a merged cell fills, by column


class Collector:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.hidden_parts: list[str] = []
        self.comments: list[str] = []
        self.notes: list[tuple[str, str]] = []
        self.tables: list[Table] = []
        self.layout: list[str | Table] = []
        self.grids: list[Grid] = []
        self._open: list[Grid] = []
        self._paragraphs: list[_Paragraph] = []
        self._start = 0  # the part at which the open paragraph starts
        self._look = Look()  # of its last words
        self._typewritten = True  # all of its words so far
        self._script = (0, 0, "")  # the last raised or lowered text: its part, its rise, and as typed
        self._label = ""
        self._labels: set[int] = set()

    @property
    def last_words(self) -> str:
        return "".join(self.parts[self._start :][-40:])[-80:]

    @contextmanager
    def note(self, after: str) -> Iterator[None]:
        """Takes what is written within as a note, whose mark follows the words `after`."""
        start = len(self.parts)
        yield
        self.notes.append((after, "".join(self.parts[start:])))

    def write(self, text: str, look: Look) -> None:
        if look.unseen and text.strip():
            self.hidden_parts.append(text)
            self.parts.append(" " if " " in (text[0], text[-1]) else "")
            return
        text = shown(text, look.font)
        if text.strip():
            self._look = look
            self._typewritten = self._typewritten and bool(TYPEWRITER.search(look.font))
            if self._label:
                self._labels.add(len(self.parts))
                self.parts.append(f"{self._label} ")
                self._label = ""
        if look.rise:  # one power may come in several runs
            if self._script[:2] == (len(self.parts) - 1, look.rise):
                self.parts.pop()
                text = self._script[2] + text
            self._script = len(self.parts), look.rise, text
        self.parts.append(scripted(text, look.rise))
        self.hidden_parts.append(" ")

    def write_label(self, label: str) -> None:
        """Puts an automatic number before the next words. It stays out of cells, where it could pass for points."""
        self._label = label

    def end_paragraph(self) -> None:
        look, text = self._look, whole_characters("".join(self.parts[self._start :]))
        if text.strip():
            indented = look.indent >= _LEAST_INDENT and not look.hanging
            self._paragraphs.append(_Paragraph(self._start, text, _kind_of(look), indented, self._typewritten))
        if not self._open:
            heading = _HEADING_STYLE.search(look.style)
            rank = "#" * (int(heading[1] or 0) + 1) + " " if heading else ""
            self.layout += [rank + line for line in tidy_lines(text.replace(PAGE, "")) if line]
        self._start, self._look, self._typewritten = len(self.parts) + 1, Look(), True
        self.write("\n\n", Look())

    @contextmanager
    def table(self) -> Iterator[None]:
        since = self.grids[-1].end if self.grids else 0
        above = one_line("".join(self.parts[since:][-60:]).rstrip().rpartition("\n")[2])
        self._open.append(grid := Grid())
        yield
        grid.end = len(self.parts)
        self.grids.append(self._open.pop())
        self.tables.append(Table(title=as_title(above), rows=grid.rows))
        self.layout += [] if self._open else self.tables[-1:]

    def start_row(self) -> None:
        if self._open:
            self._open[-1].rows.append([])
            self._open[-1].starts.append(len(self.parts))

    @contextmanager
    def cell(self, span: int = 1, rows: int = 1) -> Iterator[None]:
        """Takes what is written within as a cell. A merged cell's words go in its first place."""
        start = len(self.parts)
        yield
        self.end_paragraph()
        if self._open and (grid := self._open[-1]).rows:
            row, number = grid.rows[-1], len(grid.rows)
            while grid.filled_to.get(len(row), 0) >= number:
                row.append("")
            width = min(max(span, 1), WIDEST_SPAN)
            grid.filled_to.update(dict.fromkeys(range(len(row), len(row) + width), number + rows - 1))
            words = (part for n, part in enumerate(self.parts[start:], start) if n not in self._labels)
            row += [cell_text("".join(words)), *[""] * (width - 1)]

    def content(self) -> Content:
        """All that was collected, with each row of a table on one line."""
        self.end_paragraph()
        parts, paragraphs = list(self.parts), {paragraph.start: paragraph for paragraph in self._paragraphs}
        for grid in self.grids:  # an inner table comes before the one that holds it
            kind, lines = as_lines(grid.rows)
            for line, start, end in zip(lines, grid.starts, [*grid.starts[1:], grid.end], strict=False):
                if old := "".join(parts[start:end]):
                    said = (paragraphs.pop(at).text for at in range(start, end) if at in paragraphs)
                    # What the row holds outside its cells is kept too.
                    text = line if len(one_line(line)) >= len(one_line(" ".join(said))) / 2 else one_line(old)
                    parts[start:end] = [f"\n\n{PAGE * old.count(PAGE)}{text}\n\n", *[""] * (end - start - 1)]
                    paragraphs[start] = _Paragraph(start, text, kind)
        ordered = sorted(paragraphs.values())
        return Content(
            whole_characters("".join(parts)),
            hidden_text="".join(self.hidden_parts),
            comments=self.comments,
            kinds=list(_kinds(ordered)),
            indented=[paragraph.text for paragraph in ordered if paragraph.indented],
            notes=self.notes,
            tables=self.tables,
            layout=self.layout,
        )


def _kind_of(look: Look) -> BlockKind:
    """What a paragraph is, by its style and the elements around it. A numbered heading is no item of a list."""
    styles = look.style.replace("_20_", " ")
    styled = next((kind for kind, names in _STYLES.items() if names.search(styles)), None)
    return (styled if look.kind == BlockKind.LIST_ITEM else None) or look.kind or styled or BlockKind.PROSE


def _kinds(paragraphs: list[_Paragraph]) -> Iterator[tuple[BlockKind, str]]:
    """Each paragraph's kind and text, with the listings that only their font shows."""
    for typewritten, group in groupby(paragraphs, lambda paragraph: paragraph.typewritten):
        run = list(group)
        is_listing = typewritten and is_code([line for one in run for line in tidy_lines(one.text) if line])
        yield from ((BlockKind.CODE if is_listing else one.kind, one.text) for one in run)
