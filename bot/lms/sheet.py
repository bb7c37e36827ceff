"""The three sheets that an LMS exports and takes back: which one a file is, and who is in each row."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from functools import cached_property

from bot.lms.csv_style import Style, read_grid
from bot.lms.identity import Identity, Scheme, folded
from bot.lms.last_import import LATE, Reported
from storage.documents import one_line
from storage.errors import Refused
from storage.records.messages import DAY

_PARTICIPANT = re.compile(r"\s*(\D+?)\s*(\d+)\s*")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_FIGURE = re.compile(r"\d+(?:[.,' \u00a0\u202f]\d{3})*(?:[.,]\d+)?")
_LATE = re.compile(r"(?:^| - )([^-]*)\blate\b", re.IGNORECASE)
_SECONDS = {"year": 365 * DAY, "day": DAY, "hour": 3600, "min": 60, "sec": 1}
_SPAN = re.compile(rf"(\d+) ({'|'.join(_SECONDS)})")
_EXTENDED = "extension granted until:"  # Moodle then counts lateness from that date
_DATES = [f"%A {day} %Y {time}" for day in ("%d %B", "%B %d") for time in ("%I:%M %p", "%H:%M")]
_TEST_STUDENT = re.compile("[0-9a-f]{40}")  # Canvas's login for it
_GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep")


class Kind(Enum):
    GRADEBOOK = "Canvas's gradebook"
    RUBRIC = "Canvas's rubric assessments"
    WORKSHEET = "Moodle's grading worksheet"


@dataclass(frozen=True)
class SheetRow:
    """A student's row."""

    cells: Sequence[str]
    who: Identity
    email: str = ""
    group: str = ""
    alias: str = ""  # what Moodle calls them, in the teacher's language, under anonymous marking
    late: Reported | None = None  # none where the sheet does not say
    real: bool = True


@dataclass(frozen=True)
class Sheet:
    name: str
    kind: Kind
    rows: Sequence[Sequence[str]]
    style: Style

    @property
    def header(self) -> Sequence[str]:
        return self.rows[0]

    def column(self, *headings: str) -> int | None:
        """The first with one of these headings, which are `folded`."""
        return next((n for n, heading in enumerate(self._headings) if heading in headings), None)

    def cell(self, row: Sequence[str], *headings: str) -> str:
        return "" if (n := self.column(*headings)) is None else one_line(row[n])

    @cached_property
    def lines(self) -> list[SheetRow]:
        read = self._moodles if self.kind == Kind.WORKSHEET else self._canvases
        return list(filter(None, map(read, self.rows[1:])))

    @property
    def tells_lateness(self) -> bool:
        """Whether it is a worksheet whose statuses can be read, which takes English."""
        return {"identifier", "grade", "status"} <= set(self._headings)

    def require_lateness(self) -> None:
        """Refuse a worksheet that would let late work pass for work on time."""
        if self.kind == Kind.WORKSHEET and not self.tells_lateness:
            raise Refused(
                f"This assignment has a late penalty, and I cannot read from “{self.name}” who was late. "
                "Set Moodle to English, and download the worksheet again, with its Status column."
            )

    @cached_property
    def _headings(self) -> list[str]:
        return list(map(folded, self.header))

    def _canvases(self, row: Sequence[str]) -> SheetRow | None:
        if not (number := re.sub(r"\.0+$|\D", "", self.cell(row, "id", "studentid"))):
            return None
        parts = filter(None, (self.cell(row, "lastname"), self.cell(row, "firstname")))
        name, login = self.cell(row, "student", "studentname") or ", ".join(parts), self.cell(row, "sisloginid")
        real = not _TEST_STUDENT.fullmatch(login) and name not in ("Student, Test", "Test Student")
        return SheetRow(row, Identity(Scheme.CANVAS, number, name), _address([login]), real=real)

    def _moodles(self, row: Sequence[str]) -> SheetRow | None:
        """Read a row of Moodle's worksheet.

        In another language the columns are known by their places, and by what they hold.
        """
        english = self.column("identifier")
        if not (found := _PARTICIPANT.fullmatch(row[english or 0])):
            return None
        email = _address(row if english is None else [self.cell(row, "emailaddress")])
        name = self.cell(row, "fullname") if english is not None else one_line(row[1]) if email else ""
        late = _lateness(self.cell(row, "status").casefold()) if self.tells_lateness else None
        return SheetRow(row, Identity(Scheme.MOODLE, found[2], name), email, self.cell(row, *_GROUP), found[1], late)


def read_sheet(name: str, data: bytes) -> Sheet:
    rows, style = read_grid(name, data, lambda rows: _kind_of(rows) is not None)
    return Sheet(name, _kind_of(rows) or Kind.WORKSHEET, rows, style)


def figure(cell: str) -> float | None:
    """Read a cell as a number.

    The last comma or point is the decimal mark. Before three digits alone it may not be, so that is no figure.
    """
    if not _FIGURE.fullmatch(cell := cell.strip()) or re.fullmatch(r"\d+[.,]\d{3}", cell):
        return None
    whole, decimals = re.split(r"[.,](?=\d+$)", cell) if re.search(r"[.,]\d+$", cell) else (cell, "0")
    return float(re.sub(r"\D", "", whole) + "." + decimals)


def _lateness(status: str) -> Reported | None:
    _, is_extended, until = status.partition(_EXTENDED)
    extension = _moment(until)
    if late := _LATE.search(status):
        spans = [int(number) * _SECONDS[unit] for number, unit in _SPAN.findall(late[1])]
        return Reported.by(sum(spans), extension) if spans and (extension or not is_extended) else LATE
    return LATE if "overdue" in status else Reported(0, extension=extension) if status.startswith("submitted") else None


def _moment(text: str) -> datetime | None:
    """Read a date as Moodle writes it in English, such as “Thursday, 6 May 2021, 11:59 PM”."""
    for form in _DATES:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", "").strip(), form)
    return None


def _kind_of(rows: Sequence[Sequence[str]]) -> Kind | None:
    headings = set(map(folded, rows[0]))
    if "id" in headings and headings & {"student", "lastname"}:
        return Kind.GRADEBOOK
    if {"studentid", "studentname"} <= headings:
        return Kind.RUBRIC
    if {"identifier", "grade"} <= headings:
        return Kind.WORKSHEET
    wide = len(rows) > 1 and len(rows[0]) > 6 and all(map(str.strip, rows[0][:6]))
    prefixes = {found and found[1] for found in (_PARTICIPANT.fullmatch(row[0]) for row in rows[1:])} if wide else set()
    translated = len(prefixes) == 1 and None not in prefixes and not _PARTICIPANT.fullmatch(rows[0][0])
    return Kind.WORKSHEET if translated else None


def _address(cells: Sequence[str]) -> str:
    return next((cell.strip() for cell in cells if _EMAIL.fullmatch(cell.strip())), "")
