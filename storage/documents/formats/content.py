"""What a parser collects, and the one rule for whether a reader could see it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from storage.documents.clean import PAGE, one_line, stacked, tidy_lines
from storage.documents.document import Table
from storage.documents.formats.scripts import scripted
from storage.documents.formats.symbols import shown

SMALLEST_SIZE = 4  # in points
LEAST_CONTRAST = 0.1
WIDEST_SPAN = 50
_LEAST_INDENT = 17  # points
_HEADING_STYLE = re.compile(r"^(?:(?:heading(?: |_20_)?|h)([1-5])|title)$", re.IGNORECASE | re.MULTILINE)
_QUOTE_STYLE = re.compile(r"quot|block.?text|zitat|^cita(?:tion|zione)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Look:
    """How text is drawn. Shades run from 0 (black) to 1 (white), and are None where they are automatic or unknown."""

    ink: float | None = None
    paper: float | None = 1
    size: float = 12
    hidden: bool = False
    rise: int = 0  # 1 if raised, -1 if lowered
    font: str = ""
    style: str = ""  # the paragraph's, with those that it is based on
    indent: float = 0  # of the whole paragraph, in points
    hanging: bool = False

    @property
    def unseen(self) -> bool:
        faint = self.ink is not None and self.paper is not None and abs(self.ink - self.paper) < LEAST_CONTRAST
        return self.hidden or faint or self.size < SMALLEST_SIZE

    def but(self, **changes: Any) -> "Look":
        return replace(self, **changes) if changes else self


def shade(red: float, green: float, blue: float) -> float:
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255


def shade_of(colour: str) -> float | None:
    """Of a colour as CSS writes it."""
    from PIL.ImageColor import getrgb

    try:
        return shade(*getrgb(colour.strip())[:3])
    except ValueError:
        return None


@dataclass
class Content:
    """Text in which a blank line parts paragraphs, and `PAGE` starts a page."""

    parts: list[str] = field(default_factory=list)
    hidden_parts: list[str] = field(default_factory=list)
    title: str = ""
    comments: list[str] = field(default_factory=list)  # those in the margin
    tables: list[Table] = field(default_factory=list)
    _rows: list[list[list[str]]] = field(default_factory=list)  # of each table that is still open
    _table_end: int = 0
    quoted: list[str] = field(default_factory=list)  # paragraphs in a style for quotations
    indented: list[str] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)  # each with the words before its mark
    blocks: list[str | Table] = field(default_factory=list)  # lines and outer tables, in order
    _start: int = 0  # the part at which the open paragraph starts
    _look: Look = Look()  # of its last words
    _script: tuple[int, int, str] = (0, 0, "")  # the last raised or lowered text: its part, its rise, and as typed
    _label: str = ""
    _labels: set[int] = field(default_factory=set)
    _merged: list[dict[int, int]] = field(
        default_factory=list
    )  # for each open table, the last row that each column is filled to

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def hidden_text(self) -> str:
        return "".join(self.hidden_parts)

    @property
    def last_words(self) -> str:
        return "".join(self.parts[self._start :][-40:])[-80:]

    @contextmanager
    def note(self, after: str) -> Iterator[None]:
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
        """An automatic number for the next words. It stays out of a table's cells, where it could pass for points."""
        self._label = label

    def end_paragraph(self) -> None:
        look, text = self._look, "".join(self.parts[self._start :])
        if any(map(_QUOTE_STYLE.search, look.style.split("\n"))):
            self.quoted.append(text)
        elif look.indent >= _LEAST_INDENT and not look.hanging:
            self.indented.append(text)
        if not self._rows:
            heading = _HEADING_STYLE.search(look.style)
            rank = "#" * (int(heading[1] or 0) + 1) + " " if heading else ""
            self.blocks += [rank + line for line in tidy_lines(text.replace(PAGE, "")) if line]
        self._start, self._look = len(self.parts) + 1, Look()
        self.write("\n\n", Look())

    @contextmanager
    def table(self) -> Iterator[None]:
        above = one_line("".join(self.parts[self._table_end :][-60:]).rstrip().rpartition("\n")[2])
        self._rows.append([])
        self._merged.append({})
        yield
        self._merged.pop()
        self.tables.append(Table(title=above if len(above) <= 120 else "", rows=self._rows.pop()))
        self.blocks += [] if self._rows else self.tables[-1:]
        self._table_end = len(self.parts)

    def start_row(self) -> None:
        if self._rows:
            self._rows[-1].append([])

    @contextmanager
    def cell(self, span: int = 1, rows: int = 1) -> Iterator[None]:
        """A merged cell's words go in its first place, and the others stay empty."""
        start = len(self.parts)
        yield
        self.end_paragraph()
        if self._rows and self._rows[-1]:
            row, merged, number = self._rows[-1][-1], self._merged[-1], len(self._rows[-1])
            while merged.get(len(row), 0) >= number:
                row.append("")
            width = min(max(span, 1), WIDEST_SPAN)
            merged.update(dict.fromkeys(range(len(row), len(row) + width), number + rows - 1))
            words = (part for n, part in enumerate(self.parts[start:], start) if n not in self._labels)
            row += [cell_text("".join(words)), *[""] * (width - 1)]


def cell_text(text: str) -> str:
    return stacked(tidy_lines(text))
