"""The numbers and dates in a sentence, and whether two sentences agree on them."""

import re
from dataclasses import dataclass
from typing import Literal

from storage.library.keywords import stems

Hedge = Literal["", "about", "over", "under", "range"]

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_FIGURE = re.compile(
    rf"""(?<![\w.,])(?<![^\W\d]-)
        (?P<number>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?(?!\d) | \d+(?:\.\d+)?) (?P<ending>st|nd|rd|th|s\b)?
        (?:\s(?P<scale>{"|".join(_SCALES)})\b)? (?=(?:[\s-]?(?P<unit>%|per\ ?cent|°\ ?[CF]|[^\W\d]+))?)
      | (?<=\w\ )(?P<month>{_MONTHS})\b""",
    re.VERBOSE,
)
_AFTER_MONTH = re.compile(rf"\b(?:{_MONTHS}) $")
_RANGE = re.compile(r"\d[\d.,]*%?(?: ?[-–] ?| to | and | or )\W?\d[\d.,]*")
_HEDGES: dict[Hedge, re.Pattern[str]] = {
    "about": re.compile(r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|estimated) |~ ?)\W?$", re.I),
    "over": re.compile(r"\b(?:over|above|at least|(?:more|greater|higher) than|exceed\w*) \W?$", re.I),
    "under": re.compile(r"\b(?:under|below|at most|up to|(?:less|fewer|lower) than|within) \W?$", re.I),
}
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    text: str
    kind: str  # "year", "month", "day", a currency sign, or the unit that follows it
    value: float
    step: float  # the last place that it is given to
    hedge: Hedge = ""

    def agrees(self, other: "Figure") -> bool:
        """Whether both could be said of the same thing, allowing for rounding and for words such as "about"."""
        if "range" in (self.hedge, other.hedge):  # too loose to hold against anyone
            return True
        low, high = sorted((self, other), key=lambda figure: figure.value)
        room = max(self.step, other.step) / 2
        if "about" in (self.hedge, other.hedge):
            room = max(room, 10 if self.kind == "year" else 0.15 * high.value)
        return high.value - low.value <= room or low.hedge == "over" or high.hedge == "under"


def figures(text: str) -> list[Figure]:
    return [_figure(match) for match in _FIGURE.finditer(text)]


def masked(text: str) -> str:
    """A sentence without its figures, to tell whether two are about the same fact."""
    return _FIGURE.sub("some", text)


def invented(text: str, grounds: str) -> list[str]:
    """The numbers and quotations in a model's `text` that are not in what it was given."""
    known = {round(figure.value, 6) for figure in figures(grounds) if figure.kind != "month"}
    numbers = [f.text for f in figures(text) if f.kind != "month" and round(f.value, 6) not in known]
    plain = _plain(grounds)
    return numbers + [match[0] for match in _QUOTED.finditer(text) if _plain(match[1]) not in plain]


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _figure(match: re.Match[str]) -> Figure:
    if match["month"]:
        return Figure(*match.span(), match[0], "month", _MONTHS.split("|").index(match["month"]) + 1, 1)
    before, digits = match.string[max(match.start() - 20, 0) : match.start()], match["number"].replace(",", "")
    kind = _kind(match, before)
    scale = _SCALES.get(match["scale"], 1)
    if kind in ("year", "day"):
        step = 1.0
    elif "." in digits:
        step = 10.0 ** -len(digits.partition(".")[2])
    else:
        step = 10.0 ** min(len(digits) - len(digits.rstrip("0")), 20)
    hedge = next((name for name, pattern in _HEDGES.items() if pattern.search(before)), None)
    if any(span.start() <= match.start() < span.end() for span in _RANGE.finditer(match.string)):
        hedge = "range"
    text = match[0] + "%" if kind == "%" else kind + match[0] if kind in ("$", "£", "€") else match[0]
    return Figure(*match.span(), text, kind, float(digits) * scale, step * scale, hedge or "")


def _kind(match: re.Match[str], before: str) -> str:
    number, unit = match["number"], (match["unit"] or "").replace(" ", "")
    if unit in ("%", "percent"):
        return "%"
    if before.endswith(("$", "£", "€")):
        return before[-1]
    if len(number) <= 2 and (unit in _MONTHS.split("|") or _AFTER_MONTH.search(before)):
        return "day"
    if re.fullmatch(r"1\d\d\d|20\d\d", number) and not match["scale"]:
        return "decade" if match["ending"] else "year"
    return unit if unit.startswith("°") else "".join(stems(unit))
