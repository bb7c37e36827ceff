"""A course's letters for totals, such as A from 90%."""

import re
from dataclasses import dataclass
from functools import lru_cache

from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.courses import Course

EXAMPLE = "A 90, B 80, C 70, D 60, F 0"
_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_BAND = re.compile(
    r"(?P<letter>(?:(?! \d)[^,]){1,20}?)(?!(?<=\d):\d)(?: [-–—] |[ :=(]+)"  # a class such as 2:1 is one letter
    rf"(?:(?:below|under|<) ?{_NUMBER}"
    rf"|(?:from |at least |≥ ?|>= ?)?"
    rf"(?P<one>{_NUMBER})(?:%? ?(?:[-–]|to) ?(?P<other>{_NUMBER}))?)"
    r" ?%?\+?\)?",
    re.IGNORECASE,
)
_UNCLEAR = re.compile(r"(\b(over|above|than|to|min|max)(imum)?\.?|[<>≤]|\([^)]*)$", re.IGNORECASE)


@dataclass(frozen=True)
class LetterBands:
    lowest: tuple[tuple[str, float], ...] = ()  # each letter and the percentage at which it starts, the best first

    def letter(self, total: float | None, out_of: float) -> str:
        """Return the letter for a total, or nothing if there is no total or there are no bands. Nothing rounds up."""
        if total is None or not out_of:
            return ""
        return next((letter for letter, start in self.lowest if round(100 * total / out_of, 6) >= start), "")

    def __bool__(self) -> bool:
        return bool(self.lowest)

    def __str__(self) -> str:
        return ", ".join(f"{letter} {start:g}" for letter, start in self.lowest)


NO_BANDS = LetterBands()


@lru_cache(maxsize=256)
def read_bands(text: str) -> LetterBands:
    """Return the bands in a text such as "A 90, B 80" or "A: 93-100%". Raises `Refused` for one that is unclear."""
    bands: dict[str, float] = {}
    for entry in filter(None, (" ".join(part.split()) for part in re.split(r"[;\n]|,(?!\d)", text))):
        if not (band := _BAND.fullmatch(entry)) or _UNCLEAR.search(band["letter"]):
            raise Refused(f"Give “{entry[:40]}” as a letter and the percentage at which it starts, as in {EXAMPLE}.")
        start = min((float(end.replace(",", ".")) for end in band.group("one", "other") if end), default=0)
        if start > 100 or start in bands.values() or band["letter"] in bands:
            raise Refused(f"Check “{entry}”: each letter needs a percentage of its own, from 0 to 100.")
        bands[band["letter"]] = start
    if bands and (least := min(bands.values())):
        raise Refused(f"A total under {least:g}% has no letter. Add one that starts at 0, such as F 0.")
    return LetterBands(tuple(sorted(bands.items(), key=lambda band: -band[1])))


def bands_for(db: Database, assignment: Assignment | None) -> LetterBands:
    """Return the bands of an assignment's course. Practice has none."""
    course = db.find(Course, assignment.course_id) if assignment else None
    return read_bands(course.letter_bands if course else "")


def with_letter(total: str, letter: str) -> str:
    return f"{total} ({letter})" if letter else total
