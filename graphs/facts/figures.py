"""The one reader of amounts, dates and ranges, and whether two sentences agree on them."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

from graphs.facts.units import ANY_UNIT, rate, unit_named
from graphs.facts.wording import is_a_difference, leads_a_change
from storage.text.stems import stems

Hedge = Literal["", "about", "over", "under", "range"]

_ABOUT = 0.15  # how far off "about 40" may be, and at most a round number such as 1,000
_NEAR_A_RANGE = 0.1
DATES = ("year", "decade", "month", "day", "clock")

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_IN_WORDS = {
    **{word: n for n, word in enumerate(f"{_ONES}|{_TEENS}".split("|"), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split("|"), 2)},
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12, "tn": 1e12, "trn": 1e12}
_PLURAL = r"(?:[a-z]+[^\Wsu]s|people|children|men|women|staff)\b"
_FIGURE = re.compile(
    rf"""(?<![\w.,])(?:
        (?<![^\W\d]-)(?P<clock>\d\d?:[0-5]\d)\b
      | (?<![^\W\d]-)(?P<minus>(?<![\d%])(?<!\d\ )[−-])? (?P<currency>[$£€]\ ?)?
        (?: (?P<number>(?P<comma>\d{{1,3}},\d\d?(?=\ ?(?-x:{"|".join(_SCALES)}|{ANY_UNIT})))
              | (?:\d{{1,3}}(?:[,\ \u00a0\u202f]\d{{3}}){{1,6}}(?!\d) | \d{{1,20}}) (?:\.\d{{1,20}})?)
            (?P<ending>st|nd|rd|th|s\b)?
          | (?P<words>(?i:(?:{_TENS})(?:[\ -](?:{_ONES}))?|{_TEENS}|{_ONES}))\b )
        # With no currency sign, "23m" is a length unless it counts something.
        (?: (?P<scales>(?:[\s-](?i:{"|".join(_SCALES)})\b){{1,2}})
          | (?P<short>(?(currency)(?i:\ ?(?:[mbt]n|trn)|[kmbt])|(?:\ ?[mb]n|[kM]|m(?=\ {_PLURAL}))))\b )?
        (?:[\s-]?(?P<unit>(?-x:{ANY_UNIT})))?
      | (?<=\w\ )(?P<month>{_MONTHS})\b)""",
    re.VERBOSE,
)
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")
_NEXT_WORD = re.compile(r"[\s-]?([^\W\d]+)")
_COUNTED = re.compile(rf" (?:[a-z]+(?<!ed) )?{_PLURAL}")
_AFTER_MONTH = re.compile(rf"\b(?:{_MONTHS}) $")
_BEFORE_A_YEAR = re.compile(rf"\b(?:(?i:in|since|until|during|before|after|by|the|year|early|late)|{_MONTHS}|\d\d?,) $")
_BEFORE_A_RANGE = re.compile(r"\b(?:(between)|from) (?:[a-z]+ )?$", re.IGNORECASE)
_WITHIN_A_RANGE = re.compile(r"(?: [a-z]+)?(?: ?[-–—] ?| to | or | (and) )")
_PART_OF_A_NUMBER = re.compile(rf"\b(?:(?:{'|'.join(_SCALES)})(?: and)?|point) $")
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
    kind: str  # "year", "month", "day", a unit or currency sign, or the word that follows it
    value: float
    step: float  # the last place that it is given to
    hedge: Hedge = ""
    top: float | None = None  # of a range, whose bottom is `value`

    @property
    def ends(self) -> tuple[float, float]:
        return self.value, self.value if self.top is None else self.top

    def comparable(self, other: "Figure") -> bool:
        return rate(other.kind, self.kind) is not None

    def agrees(self, other: "Figure") -> bool:
        """Whether both could be said of the same thing, allowing for units, rounding and words such as "about"."""
        if isinstance(other, Change):
            return other.agrees(self)
        low, high = sorted((self, other._in(self.kind)), key=lambda figure: figure.value)
        gap, hedges = high.value - low.ends[1], (self.hedge, other.hedge)
        room, size = max(low.step, high.step) / 2, max(abs(high.value), abs(low.ends[1]))
        if self.kind in DATES:
            room = 10 if "about" in hedges else room
        else:
            room = max(room, size * (_ABOUT if "about" in hedges else _NEAR_A_RANGE if "range" in hedges else 0))
        return gap <= room or low.hedge == "over" or high.hedge == "under"

    def _in(self, kind: str) -> "Figure":
        times = rate(self.kind, kind) or 1
        return replace(self, value=self.value * times, step=self.step * times, top=self.top and self.top * times)


class Difference(Figure):
    """How much something changed by."""


@dataclass(frozen=True, kw_only=True)
class Change(Figure):
    """From one amount to another. Unlike a range's, its ends are in order."""

    first: Figure
    last: Figure

    def agrees(self, other: Figure) -> bool:
        if isinstance(other, Change):
            return self.first.agrees(other.first) and self.last.agrees(other.last)
        bottom, top = self.ends
        sizes = [replace(self.last, value=top - bottom, step=self.step)]
        if self.kind == "%" and self.first.value:  # from 20% to 30% is a rise of 10 points, and of 50%
            sizes.append(replace(self.last, value=100 * (top - bottom) / abs(self.first.value), step=1))
        on_the_way = [] if isinstance(other, Difference) else [replace(self.first, value=bottom, top=top)]
        return any(figure.agrees(other) for figure in (*sizes, *on_the_way))


def figures(text: str) -> list[Figure]:
    """The figures in a text, in order. A range is one figure, and so is a change."""
    found: list[Figure] = []
    for figure in _single(text):
        if found and (both := _range(found[-1], figure, text)):
            found[-1] = both
        else:
            found.append(figure)
    return [_in_its_role(figure, text) for figure in found if _states_a_figure(figure, text)]


def masked(text: str) -> str:
    """A sentence without its figures, to tell whether two are about the same fact."""
    for figure in reversed(figures(text)):
        lead = figure.top is not None and _BEFORE_A_RANGE.search(_before(text, figure.start))
        text = f"{text[: figure.start - (len(lead[0]) if lead else 0)]}some{text[figure.end :]}"
    return text


def invented(text: str, grounds: str) -> list[str]:
    """The numbers and quotations in a model's `text` that are not in what it was given."""
    given = [figure for figure in (*figures(grounds), *_single(grounds)) if figure.kind != "month"]
    known = {round(abs(end), 6) for figure in given for end in figure.ends}
    numbers = [f.text for f in figures(text) if in_digits(f) and not {round(abs(end), 6) for end in f.ends} <= known]
    plain = _plain(grounds)
    return numbers + [match[0] for match in _QUOTED.finditer(text) if _plain(match[1]) not in plain]


def in_digits(figure: Figure) -> bool:
    return any(map(str.isdigit, figure.text))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _before(text: str, at: int) -> str:
    return text[max(at - 24, 0) : at]


def _states_a_figure(figure: Figure, text: str) -> bool:
    """Whether it counts as a figure: one in digits, a month, or a whole amount in words.

    "Six weeks" counts, but not "two reasons", "one day" or the "six feet" of "a hundred and six feet".
    """
    if in_digits(figure) or figure.kind == "month":
        return True
    words = figure.text.lower().split()
    measured = len(words) > 1 and words[-1] not in _IN_WORDS and (words[0] != "one" or words[1] in _SCALES)
    return measured and not _PART_OF_A_NUMBER.search(_before(text, figure.start))


def _in_its_role(figure: Figure, text: str) -> Figure:
    is_an_amount = figure.kind not in DATES and not isinstance(figure, Change)
    return Difference(**vars(figure)) if is_an_amount and is_a_difference(text, figure.start, figure.end) else figure


def _single(text: str) -> list[Figure]:
    return [_figure(match) for match in _FIGURE.finditer(text)]


def _figure(match: re.Match[str]) -> Figure:
    before = _before(match.string, match.start())
    if match["month"]:
        return Figure(*match.span(), match[0], "month", _MONTHS.split("|").index(match["month"]) + 1, 1)
    hedge: Hedge = next((name for name, pattern in _HEDGES.items() if pattern.search(before)), "")
    if match["clock"]:
        hours, minutes = map(int, match["clock"].split(":"))
        return Figure(*match.span(), match[0], "clock", hours % 12 * 60 + minutes, 1, hedge)
    number = match["comma"].replace(",", ".") if match["comma"] else match["number"] or ""
    digits = re.sub(r"[^\d.]", "", number) or str(sum(map(_IN_WORDS.__getitem__, _words(match["words"]))))
    scale = _scale(match)
    kind, value = _kind(match, before), float(digits)
    if "." in digits:
        step = 10.0 ** -len(digits.partition(".")[2])
    elif kind in DATES:
        step = 1
    else:
        step = max(min(10 ** (len(digits) - len(digits.rstrip("0"))), 2 * _ABOUT * value), 1)
    return Figure(*match.span(), match[0], kind, value * scale * (-1 if match["minus"] else 1), step * scale, hedge)


def _words(text: str) -> list[str]:
    return _plain(text).split()


def _kind(match: re.Match[str], before: str) -> str:
    if match["currency"] or match["unit"]:
        return match["currency"].strip() if match["currency"] else unit_named(match["unit"])
    following = _NEXT_WORD.match(match.string, match.end())
    word, number = following[1] if following else "", match["number"] or ""
    if 0 < len(number) <= 2 and (word in _MONTHS.split("|") or _AFTER_MONTH.search(before)):
        return "day"
    noun = "".join(stems(word))
    counts = noun and _COUNTED.match(match.string, match.end()) and not _BEFORE_A_YEAR.search(before)
    if _YEAR.fullmatch(match[0]) and not counts:
        return "decade" if match["ending"] else "year"
    return noun


def _range(first: Figure, last: Figure, text: str) -> Figure | None:
    """The two as one, if they are the ends of a range or a change. One may leave its unit or scale to the other."""
    joint = _WITHIN_A_RANGE.fullmatch(text, first.end, last.start)
    lead = _BEFORE_A_RANGE.search(_before(text, first.start))
    if not joint or (joint[1] and not (lead and lead[1])) or first.top is not None or last.kind in ("month", "clock"):
        return None
    change = leads_a_change(text, first.start) if joint[0].endswith(" to ") else None
    if first.kind == "year" and len(last.text) == 2 and len(joint[0]) == 1:  # 1914–18
        last = replace(last, kind="year", value=first.value // 100 * 100 + last.value)
    elif (first.kind == "year" and _YEAR.fullmatch(last.text)) or (first.text[0] in "$£€" and last.text[0].isdigit()):
        last = replace(last, kind=first.kind)
    elif not first.kind or (first.kind == "year" and lead):
        first = replace(first, kind=last.kind)
    elif change and not last.kind:
        last = replace(last, kind=first.kind)
    if not first.comparable(last):
        return None
    first, scale = first._in(last.kind), _scale_of(last)
    # 15 to 22 million, and a fall from 22 to 15 million, but not 500 to 2 million
    falls = change and change["down"] and first.value < last.value
    if _scale_of(first) == 1 and (falls or first.value * scale <= last.value):
        first = replace(first, value=first.value * scale, step=first.step * scale)
    (bottom, top), step = sorted((first.value, last.value)), min(first.step, last.step)
    start = first.start - len(lead[0]) if lead and joint[1] else first.start  # "4 and 8" is no range without "between"
    both = Figure(start, last.end, text[start : last.end], last.kind, bottom, step, first.hedge or "range", top)
    return Change(**vars(both), first=first, last=last) if change and last.kind not in DATES else both


def _scale_of(figure: Figure) -> float:
    match = _FIGURE.match(figure.text)
    return _scale(match) if match else 1


def _scale(match: re.Match[str]) -> float:
    return math.prod((_SCALES | _SHORT_SCALES)[word] for word in _words(match["scales"] or match["short"] or ""))
