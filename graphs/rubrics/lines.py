"""What one line of a written-out rubric says: a heading, a level, a total, or only words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from graphs.rubrics import headings
from graphs.rubrics.points import _BAND, NUMBER, POINTS, UNIT, Points, _Open, points_of
from storage.documents import one_line

_RANGE = re.sub(r"\?P<\w+>", "?:", _BAND)
_RANK = r"(?:an? )?(?:score(?: point)?|mark|level|band|grade|rating)s?(?: of)?:? ?"
_THEN = r"(?: ?[:=|.)] ?| ?[–—] ?| - | ?\t ?)"
_MARKUP = re.compile(
    r"(?P<rank>#{1,6})? ?(?P<canvas>This criterion is linked to a Learning Outcome ?)?"
    r"(?P<bullet>[-*+•●○▪–] )?(?:(?:(?i:criterion|part|section) )?(?P<number>\d\d?|[IVX]+|[a-z])[.):] (?=\D))?"
)
_POINTS_FIRST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_RANK})?[(\[]?{_BAND}{UNIT}?[)\]]?(?: ?\((?P<name>[^()]{{1,40}})\))?(?:{_THEN}(?!\d\S)|$)(?P<words>.*)",
        rf"(?:{_RANK}|[(\[])?{_BAND}(?:{UNIT}[)\]]?|[)\]]),? (?P<name>)(?P<words>.*)",
        rf"{_RANK}{_BAND},? (?P<name>)(?P<words>.*)",
        rf"{_BAND} (?P<name>(?-i:[A-Z])[a-z]+(?: [a-z]+)?){_THEN}(?P<words>.+)",
    )
]
_OUT_OF = r"(?:weight:? ?|out of |max\.? |worth |/ ?)?"
_NAME_FIRST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<name>[^:\t]+?) ?[(\[]{_OUT_OF}{_BAND}{UNIT}?(?: possible)?[)\]](?:{_THEN}| |$)(?P<words>.*)",
        rf"(?P<name>[^:\t]+?)(?:{_THEN}|, | (?=_*/))_*{_OUT_OF}{_BAND}"
        rf"(?:{UNIT}?(?:{_THEN}(?!\d)|$)|{UNIT} )(?P<words>.*)",
        rf"(?P<name>[^:\t.]{{1,40}}?) {_BAND}{UNIT}(?:{_THEN}|$)(?P<words>.*)",
        rf"(?P<name>[^:\t]+?){_THEN}(?P<words>.+?) ?[(\[]{_BAND}{UNIT}?[)\]]\.?",
    )
]
_ANOTHER_LEVEL = re.compile(
    rf"(?<=[.;,:|]) (?=(?:{_RANK}{_RANGE}|{_RANGE}(?:{UNIT}| ?[:=–—]| - )|(?:\w+ ){{1,2}}\({_RANGE}{UNIT}?\)))"
    # A PDF runs a full line into the next.
    rf"|(?<!level)(?<!score)(?<!band)(?<! of)(?<! to)(?<![-–—]) (?={_RANGE}{UNIT}? [-–—=] (?-i:[A-Z]))",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(rf"(?:and|or) (?:\w+ ){{1,2}}\({_RANGE}")  # a list of levels within a sentence
_WEIGHT = re.compile(
    rf"(?:weight(?:ing)?:? ?|max(?:imum)?:? ?|out of |up to |[-_ ]*/ ?)({NUMBER}{UNIT}?)", re.IGNORECASE
)
_PENALTY = re.compile(r"\b(?:deduct\w*|penalty|(?:points?|marks?|%) off|(?:per|each) day)\b", re.IGNORECASE)
_FURNITURE = re.compile(r"view longer description|edit criterion description|[-=_*]{3,}", re.IGNORECASE)
_MOST_POINTS = 1000  # more is a year
_LONGEST = 2000  # characters of a line in which points are looked for


@dataclass(frozen=True)
class Line:
    role: Literal["words", "heading", "level", "weight", "total", "penalty", "labelled"]
    text: str  # as written, less its markup
    name: str = ""
    words: str = ""
    points: Points | None = None
    rank: int = 0  # of a heading that is marked as one
    bullet: bool = False

    @property
    def top(self) -> float:
        """A hair less for "below 50" and more for "over 50", to keep them in order beside a 50."""
        return self.points.top + {"<": -1e-6, ">": 1e-6}.get(_sign(self.points), 0) if self.points else 0

    @property
    def is_bare(self) -> bool:
        """A level's points, with its words on other lines."""
        return self.role == "level" and not self.words

    @property
    def is_title(self) -> bool:
        short = len(self.text.split()) <= 8 and not self.text.endswith((".", "?", ";", ","))
        return self.role == "words" and short and not self.text[0].islower()


def read_lines(texts: list[str]) -> list[Line]:
    numbers = [int(found[1]) for text in texts if (found := re.match(r"(\d\d?)[.)] ", text))]
    counts_down = any(above - 1 == below > 1 for above, below in pairwise(numbers))
    lines = [line for text in texts for line in _read(text, counts_down)]
    return _with_roles([line for line in lines if not _FURNITURE.fullmatch(line.text)])


def _read(typed: str, counts_down: bool) -> Iterator[Line]:
    cells = [cell for cell in map(one_line, re.sub(r"\*\*|(?<!_)__(?!_)", "", typed).split("\t")) if cell]
    labels = (headings.NAME, headings.LEVEL, headings.POINTS, headings.ABOUT)
    if all(any(label.fullmatch(cell) for label in labels) for cell in cells) and len(cells) != 1:
        return  # a pasted table's header
    text = "\t".join(cells)
    markup = _MARKUP.match(text)
    assert markup
    rest = text[markup.end() :].strip("*")
    number = markup["number"] or ""
    is_named = headings.LEVEL_WORD.fullmatch(re.split(_THEN, rest)[0]) and not re.search(r"\d", rest[:40])
    if number.isdecimal() and (counts_down or is_named or text.lstrip("-*+•●○▪–# ").startswith(f"{number}:")):
        rest = f"{number}: {rest}"
    rank = len(markup["rank"] or "") or 2 * bool(markup["canvas"])
    first, *others = _ANOTHER_LEVEL.split(rest) if len(rest) < _LONGEST else [rest]
    if len(others) == 1 and (_line(first).role not in ("level", "labelled") or _is_count(first, others[0])):
        first, others = rest, []
    if any(_RUNS_ON.match(_line(other).words) for other in others):
        yield Line("words", rest)
        return
    if first:
        line = replace(_line(first.rstrip(";,|") if others else first), rank=rank, bullet=bool(markup["bullet"]))
        is_heading = line.role == "words" and (rank or (others and first.endswith(":")))
        yield replace(line, role="heading", name=line.text.rstrip(":")) if is_heading else line
    yield from (replace(_line(other.rstrip(";,|")), bullet=True) for other in others)


def _is_count(first: str, other: str) -> bool:
    """In "4: Few errors (0-2)", what looks like a second level is the words of the first."""
    line = _line(first)
    is_level = line.role == "level" or bool(headings.LEVEL_WORD.fullmatch(line.name))
    has_words = bool(line.words) or first.endswith(":")
    return is_level and has_words and bool(re.fullmatch(rf"(?i)[^\d()]+\({_RANGE}\)\.?", other))


def _line(text: str) -> Line:
    if len(text) > _LONGEST:
        return Line("words", text)
    if headings.TOTAL.fullmatch(text):
        figures = list(re.finditer(POINTS, text))
        return Line("total", text, points=points_of(figures[-1]) if figures and "sub" not in text.lower() else None)
    if weight := _WEIGHT.fullmatch(text):
        return Line("weight", text, words=weight[1])
    labelled = next(filter(None, (pattern.fullmatch(text) for pattern in _NAME_FIRST)), None)
    level = next(filter(None, (pattern.fullmatch(text) for pattern in _POINTS_FIRST)), None)
    if not (found := level or labelled) or points_of(found).top > _MOST_POINTS:
        return Line("words", text)
    if level and _sign(points_of(level)) and not level["words"] and text.endswith("."):  # "At least 5."
        return Line("words", text)
    if _PENALTY.search(text) or found["first"].startswith(("-", "−")):
        return Line("penalty", text)
    # In "Band 5 (17-20 marks)", the 5 is part of the name.
    if level and not (labelled and re.fullmatch(rf"(?i){_RANK}\d+", labelled["name"]) and "(" in text[:20]):
        name, words = level["name"] or "", level["words"]
        head, *tail = re.split(_THEN, words, maxsplit=1)
        if not name and headings.LEVEL_WORD.fullmatch(head):
            name, words = head, "".join(tail)
        return Line("level", text, name, words, points_of(level))
    if labelled and len(labelled["name"]) <= 100:
        return Line("labelled", text, labelled["name"].strip(" *_"), labelled["words"], points_of(labelled))
    return Line("words", text)


def _with_roles(lines: list[Line]) -> list[Line]:
    """ "Thesis (10)" heads a criterion, and "Strong (10)" is a level. Their names and neighbours tell them apart."""
    uses = Counter(line.name.casefold() for line in lines if line.role == "labelled")
    levels = {
        n
        for n, line in enumerate(lines)
        if line.role == "labelled"
        if headings.LEVEL_WORD.fullmatch(line.name) or re.fullmatch(rf"(?i){_RANK}\d+", line.name)
        or (uses[line.name.casefold()] > 1 and not line.rank)
    }  # fmt: skip
    telling = [n for n, line in enumerate(lines) if line.role != "words" or line.is_title]
    forms = groupby(telling, lambda n: (lines[n].role, lines[n].rank, lines[n].bullet, bool(lines[n].words)))
    runs = [list(run) for (role, *_), run in forms if role == "labelled"]
    scales = [run for run in runs if len(run) > 1 and in_order([lines[n].top for n in run])]
    for run in scales:
        tops = [lines[n].top for n in run]
        stated = next((lines[n].top for n in reversed(telling) if n < run[0]), 0)
        if (
            _are_bands([lines[n].points for n in run])
            or levels & {*run}
            or stated == max(tops)
            or (len(scales) == len(runs) > 1 and stated != sum(tops))
        ):
            # Where heading and levels are written alike, the first of them is the heading.
            levels.update(
                run[1:] if run[0] not in levels and run[1] in levels and not _is_listed(lines[run[0]]) else run
            )
    # "A: Thesis (2 points)" is no grade if levels come straight after it.
    levels -= {
        n for n, m in pairwise(telling) if _is_numbered(lines[n]) and lines[m].role == "level" and n - 1 not in levels
    }
    return [_placed(line, n in levels) if line.role == "labelled" else line for n, line in enumerate(lines)]


def _placed(line: Line, is_level: bool) -> Line:
    if is_level:
        return replace(line, role="level")
    if line.points and _sign(line.points):
        # "Sources (up to 5)" is what they are worth, and "Sources: at least 3" asks for something.
        if not re.search(rf"(?i)up to \d|\d{UNIT}", line.text):
            return Line("words", line.text, bullet=line.bullet)
        line = replace(line, points=Points(*line.points))
    if _is_numbered(line):
        name, *words = re.split(r": | [-–—] |\. ", line.words, maxsplit=1)
        if Line("words", name or ".").is_title:
            line = replace(line, name=name, words="".join(words))
    return replace(line, role="heading")


def _is_numbered(line: Line) -> bool:
    """ "Criterion A: Grammar (4 marks)" has its name where other lines have their words."""
    return line.role == "labelled" and bool(line.words and headings._NUMBERING.fullmatch(line.name))


def _sign(points: Points | None) -> str:
    return points.sign if isinstance(points, _Open) else ""


def _are_bands(run: list[Points | None]) -> bool:
    """Ranges with an open end, and not criteria that are each worth "up to" so much."""
    signs = [*map(_sign, run)]
    ranged = all(sign or (points and points.bottom is not None) for sign, points in zip(signs, run, strict=True))
    return len(run) > 2 and ranged and any(signs) and signs.count("≤") < 2


def _is_listed(line: Line) -> bool:
    return line.bullet or bool(line.words)


def in_order(points: list[float]) -> bool:
    steps = [below - above for above, below in pairwise(points)]
    return all(step < 0 for step in steps) or all(step > 0 for step in steps)
