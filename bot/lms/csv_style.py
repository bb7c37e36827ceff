"""A CSV file that can be written again as it was saved."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from storage.documents import Limits, decode
from storage.documents.csv_text import read_csv
from storage.documents.kinds import encoding_of
from storage.errors import Refused

SHEET = Limits("sheet", megabytes=25)
_AS_GIVEN = "Give the CSV file as the LMS exported it."
_TITLE_ROWS = 20  # that may stand above the header
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Style:
    separator: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"
    mark: bytes = b""  # of the byte order

    def written(self, rows: Iterable[Sequence[str]]) -> bytes:
        out = io.StringIO()
        csv.writer(out, delimiter=self.separator, lineterminator=self.newline).writerows(rows)
        # All that is new is figures and HTML, in which a letter that the encoding lacks can go by its number.
        return self.mark + out.getvalue().encode(self.encoding, "xmlcharrefreplace")


def read_grid(name: str, data: bytes, is_header: Callable[[list[list[str]]], bool]) -> tuple[list[list[str]], Style]:
    """Return a CSV's rows from the header down, without empty ones, and how it was saved.

    `is_header` gets the rows from a candidate down.
    """
    SHEET.check_size(name, len(data))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refused(f"“{name}” is a workbook or a zip, and an LMS takes its grades as CSV. {_AS_GIVEN}")
    text = decode(name, data)
    for cells, separator in read_csv(text):
        rows = [row for row in cells if any(map(str.strip, row))]
        if (top := next((n for n in range(min(len(rows), _TITLE_ROWS)) if is_header(rows[n:])), None)) is not None:
            newline = "\r\n" if re.match(r"[^\n]*\r\n", text) else "\n"
            return _even(name, rows[top:]), Style(separator, newline, *_encoding(name, data))
    raise Refused(
        f"“{name}” is not Canvas's gradebook or rubric assessments, nor Moodle's grading worksheet. {_AS_GIVEN}"
    )


def _even(name: str, rows: list[list[str]]) -> list[list[str]]:
    """Make every row as wide as the header.

    Moodle refuses rows of different lengths, and a spreadsheet drops or adds empty cells at their ends.
    """
    width = max(n for n, heading in enumerate(rows[0], 1) if heading.strip())
    if long := next((row for row in rows if any(map(str.strip, row[width:]))), None):
        raise Refused(f"In “{name}”, the row of “{long[0][:60]}” has more cells than the header. {_AS_GIVEN}")
    return [[*row, *[""] * width][:width] for row in rows]


def _encoding(name: str, data: bytes) -> tuple[str, bytes]:
    """The encoding in which the file was saved, and its byte-order mark. Plain ASCII is taken for UTF-8."""
    marked = ((encoding, mark) for mark, encoding in _MARKS.items() if data.startswith(mark))
    return next(marked, None) or ("utf-8" if data.isascii() and 0 not in data else encoding_of(name, data), b"")
