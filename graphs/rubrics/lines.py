"""Tells what one line of a written-out rubric is: a heading, a level, a weight, a total, a penalty or only words."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from graphs.rubrics.headings import ABOUT, LEVEL, LEVEL_WORD, NAME, NUMBERING, POINTS, TOTAL, level_rank
from graphs.rubrics.points import BAND, MOST_POINTS, NUMBER, UNIT, Points, number, points_in_cell, points_of
from storage.documents import one_line

_RANK = r"(?:an? )?(?:score(?: point)?|mark|level|band|grade|rating)s?(?: of)?:? ?"
_THEN = r"(?: ?[:=|.)] ?| ?[–—] ?| - |\t)"
_OUT_OF = r"(?:weight(?:ing)?:? ?|out of |max\.? |worth |_* ?/ ?)"
_MARKUP = re.compile(r"(?P<rank>#{1,6})? ?(?P<bullet>[-*+•●○▪–] )?(?:(?P<number>\d\d?|[IVX]+|[a-z])[.)] (?=\D))?")
_POINTS_FIRST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_RANK})?[(\[]?{BAND}{UNIT}?[)\]]?(?: ?\((?P<name>[^()]{{1,40}})\))?(?:{_THEN}(?!\d\S)|$)(?P<words>.*)",
        rf"(?:{_RANK}|[(\[])?{BAND}(?:{UNIT}[)\]]?|[)\]]),? (?P<name>)(?P<words>.*)",
        rf"{_RANK}{BAND},? (?P<name>)(?P<words>.*)",
    )
]
_NAME_FIRST = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<name>[^:\t]{{1,60}}?) ?[(\[]{_OUT_OF}?{BAND}{UNIT}?[)\]](?:{_THEN}|$)(?P<words>.*)",
        rf"(?P<name>[^:\t]{{1,60}}?)(?:{_THEN}|,? ){BAND}{UNIT}(?:{_THEN}|$)(?P<words>.*)",
        rf"(?P<name>[^:\t]{{1,60}}?){_THEN}{BAND}(?P<words>)",
        rf"(?P<name>[^:\t]{{1,60}}?):? {_OUT_OF}{BAND}{UNIT}?(?P<words>)",
    )
]
# Where the next level starts on the same line, as it does when a PDF's lines are run together.
_NEXT_LEVEL = re.compile(
    rf"(?i)(?<!level)(?<!score)(?<!band)(?<! of)(?<! to)(?<![-–—\s]);? (?=\d+{UNIT}? [-–—=] (?-i:[A-Z]))"
)
_BLANKS = re.compile(r"(?i)(?:(?:name|student|date|class|period)[: _]+)+")
_NAMED_LEVEL = re.compile(rf"(?P<name>\D{{1,30}}?){_THEN}(?P<words>.+)")
_WEIGHT = re.compile(rf"{_OUT_OF}({NUMBER}{UNIT}?)", re.IGNORECASE)
_PENALTY = re.compile(
    r"(?i)\b(?:deduct\w*|penalty|(?:points?|marks?) off|(?:per|each) day)\b|% off\b|(?:^|[(: ])[-−]\d"
)
_HAS_POINTS = re.compile(rf"\d{UNIT}", re.IGNORECASE)
_LONGEST = 2000  # characters of a line in which points are looked for


@dataclass(frozen=True)
class Line:
    role: Literal["words", "heading", "level", "weight", "total", "penalty"]
    text: str  # as written, less its markup
    name: str = ""
    words: str = ""
    points: Points | None = None
    rank: int = 0  # of a heading that is marked as one
    listed: bool = False  # it has a bullet or a number
    indented: bool = False

    @property
    def is_title(self) -> bool:
        """Whether the line is short enough for a name, and is no sentence or part of one."""
        short = len(self.text.split()) <= 10 and not self.text.endswith((".", "?", "!", ";", ","))
        return short and not self.text[:1].islower()


def read_lines(texts: list[str]) -> list[Line]:
    """Returns each line that says something, with its role. Rules, blanks for a name and pasted headers do not."""
    numbers = [int(found[1]) for text in texts if (found := re.match(r"(\d\d?)[.)] ", text))]
    counts_down = len(numbers) > 2 and all(above - 1 == below for above, below in pairwise(numbers))
    lines = [line for text in texts for one in _NEXT_LEVEL.split(text) if (line := _line(one, counts_down))]
    # "Gold (10): vivid" is written like a criterion, but only a level's name comes again.
    uses = Counter(line.name.casefold() for line in lines if line.role == "heading" and line.points)
    return [replace(line, role="level") if line.points and uses[line.name.casefold()] > 1 else line for line in lines]


def mentions_points(text: str) -> bool:
    return bool(_HAS_POINTS.search(text))


def _line(typed: str, counts_down: bool) -> Line | None:
    cells = [cell for cell in map(one_line, re.sub(r"\*\*|(?<!_)__(?!_)", "", typed).split("\t")) if cell]
    is_header = all(any(label.fullmatch(cell) for label in (NAME, LEVEL, POINTS, ABOUT)) for cell in cells)
    text = "\t".join(cells)
    markup = _MARKUP.match(text)
    assert markup
    rest = text[markup.end() :].strip("*")
    if not re.search(r"[^\W_]", rest) or _BLANKS.fullmatch(rest) or (is_header and len(cells) > 1):
        return None
    if counts_down and markup["number"]:
        rest = f"{markup['number']}: {rest}"
    if (numbering := NUMBERING.match(rest)) and rest[numbering.end() :].startswith(": "):
        named = _by_wording(rest[numbering.end() + 2 : _LONGEST])
        rest = named.text if named.role == "heading" and not named.words else rest  # "Criterion A: Grammar (4)"
    line = _by_wording(rest) if len(rest) < _LONGEST else Line("words", rest)
    if markup["rank"] and line.role == "words":
        line = Line("heading", rest, rest)
    return replace(
        line,
        rank=len(markup["rank"] or ""),
        listed=bool(markup["bullet"] or markup["number"]),
        indented=bool(markup["bullet"]) or typed[:1].isspace(),
    )


def _is_a_levels_name(name: str) -> bool:
    return bool(LEVEL_WORD.fullmatch(name)) or (" " not in name and level_rank(name) is not None)


def _by_wording(text: str) -> Line:
    figures = re.findall(NUMBER, text)
    if TOTAL.fullmatch(text):
        stated = figures and not text.lower().startswith("sub")
        return Line("total", text, points=Points(number(figures[-1]), None, "") if stated else None)
    if weight := _WEIGHT.fullmatch(text):
        return Line("weight", text, words=weight[1])
    if mentions_points(text) and _PENALTY.search(text):
        return Line("penalty", text)
    level, named = (
        next((found for pattern in patterns if (found := pattern.fullmatch(text))), None)
        for patterns in (_POINTS_FIRST, _NAME_FIRST)
    )
    # In "Band 5 (17-20 marks)", the 5 is part of the name.
    if named and (not level or re.fullmatch(rf"(?i){_RANK}\d+", named["name"])):
        name = named["name"].strip(" *_")
        is_level = _is_a_levels_name(name) or re.fullmatch(rf"(?i){_RANK}\d+", name)
        line = Line("level" if is_level else "heading", text, name, named["words"], points_of(named))
    elif level:
        name, words = level["name"] or "", level["words"]
        head, *tail = re.split(_THEN, words, maxsplit=1)
        if not name and LEVEL_WORD.fullmatch(head):
            name, words = head, "".join(tail)
        line = Line("level", text, name, words, points_of(level))
    elif (found := _NAMED_LEVEL.fullmatch(text)) and _is_a_levels_name(found["name"]):
        points = points_in_cell(found["words"])
        line = Line("level", text, found["name"], points.rest if points else found["words"], points)
    else:
        return Line("words", text)
    if line.role == "heading" and NUMBERING.fullmatch(line.name) and Line("words", line.words or ".").is_title:
        line = replace(line, name=line.words, words="")  # "Part A (6): Grammar"
    return Line("words", text) if line.points and line.points.top > MOST_POINTS else line
