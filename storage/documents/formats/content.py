"""What a parser collects, and the one rule for whether a reader could see it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from storage.documents.clean import one_line, stacked, tidy_lines
from storage.documents.document import Table

SMALLEST_SIZE = 4  # in points
LEAST_CONTRAST = 0.1
WIDEST_SPAN = 50


@dataclass(frozen=True)
class Look:
    """How text is drawn. Shades run from 0 (black) to 1 (white), and are None where they are automatic or unknown."""

    ink: float | None = None
    paper: float | None = 1
    size: float = 12
    hidden: bool = False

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
    tables: list[Table] = field(default_factory=list)
    _rows: list[list[list[str]]] = field(default_factory=list)  # of each table that is still open
    _table_end: int = 0

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def hidden_text(self) -> str:
        return "".join(self.hidden_parts)

    def write(self, text: str, look: Look) -> None:
        if look.unseen and text.strip():
            self.hidden_parts.append(text)
            self.parts.append(" " if " " in (text[0], text[-1]) else "")
        else:
            self.parts.append(text)
            self.hidden_parts.append(" ")

    def end_paragraph(self) -> None:
        self.write("\n\n", Look())

    @contextmanager
    def table(self) -> Iterator[None]:
        above = one_line("".join(self.parts[self._table_end :][-60:]).rstrip().rpartition("\n")[2])
        self._rows.append([])
        yield
        self.tables.append(Table(title=above if len(above) <= 120 else "", rows=self._rows.pop()))
        self._table_end = len(self.parts)

    def start_row(self) -> None:
        if self._rows:
            self._rows[-1].append([])

    @contextmanager
    def cell(self, span: int = 1) -> Iterator[None]:
        start = len(self.parts)
        yield
        self.end_paragraph()
        if self._rows and self._rows[-1]:
            self._rows[-1][-1] += [cell_text("".join(self.parts[start:])), *[""] * (min(span, WIDEST_SPAN) - 1)]


def cell_text(text: str) -> str:
    return stacked(tidy_lines(text))
