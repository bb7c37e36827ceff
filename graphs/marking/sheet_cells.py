"""What the headings and cells of a sheet of marks say."""

import math
import re
from itertools import pairwise

from graphs.rubrics.points import NUMBER, number
from storage.documents import one_line

TEXT = ("text", "essay", "essay text", "full text", "online text")
FILE = ("file", "file name", "filename", "path")
TOTAL = ("total", "total mark", "total marks", "total score", "total points")
EARNED = [
    f"{word} {verb}"
    for word in ("points", "marks", "mark", "score")
    for verb in ("earned", "awarded", "obtained", "achieved", "scored", "received")
]
OTHER_TOTALS = [
    *EARNED,
    *(
        f"{kind}{word}"
        for kind in ("final ", "overall ", "essay ", "raw ", "student ", "")
        for word in ("score", "mark", "marks", "points")
    ),
    *("overall", "result", "percent", "percentage", "total grade", "final grade", "overall grade", "grade"),
]
MAXIMUM = (
    *(
        f"{most}{word}"
        for most in ("max", "max.", "maximum")
        for word in ("", " points", " mark", " marks", " score", " grade")
    ),
    *("points possible", "possible points", "total possible", "possible", "marks available", "out of"),
    *("total points possible", "total marks available", "points available", "marks possible", "full marks"),
)
_FIGURE = rf"{NUMBER}(?:e[-+]?\d{{1,3}})?"
MARK = re.compile(rf"\+?(?P<mark>{_FIGURE}) ?(?:(?P<percent>%)|(?:/|out of) ?(?P<top>{_FIGURE})|points?|pts?|marks?)?")
# "(25)", "/25", "out of 25", "(max 25)", "(%)", and Blackboard's "[Total Pts: 25 Score] |4711".
# Any other word makes the number something else, as in "(Year 10)", and so does the size of a year.
_OF_MARKS = r"(?:out.of|of|up to|max(?:imum)?|total|points?|pts?|marks?|score|possible|available|[\s.:=/%_])"
OUT_OF = re.compile(
    rf"[\s:,_-]*(?:(?:[(\[](?:{_OF_MARKS}{{0,8}}|[01] ?(?:[-–]|to) ?)|/ ?(?![\d ]*[)\]])|out.of.|max(?:imum|\.)?:? ?)"
    rf"(?!(?:19|20)\d\d)(?P<top>{NUMBER}){_OF_MARKS}{{0,6}}[)\]]?"
    r"(?: ?\|\d+)?|[(\[]?%[)\]]?)$",
    re.IGNORECASE,
)
ASIDE = re.compile(r"[(\[].*\d.*")
_LABELLED = re.compile(rf"(?P<label>[^\d]*|.*\bout of )(?P<top>{NUMBER})(?: ?(?:points?|pts?|marks?))?[).]?")
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type "(20)"
SUMMARY = re.compile(r"(?:grand |class )?(?:totals?|averages?|avg|mean|median|sum)")
EXCUSED = re.compile(r"(?:ex|exc|excused?|exempt(?:ed)?)\.?")
NO_MARK = re.compile(r"|[-–—]+|#?n/?a|abs(?:ent)?|missing|inc(?:omplete)?|withdrawn|not (?:submitted|graded|marked)")


def heading_key(heading: str) -> str:
    """Returns the heading in the form in which headings are compared."""
    return one_line(heading.translate(FULL_WIDTH).replace("_", " ")).casefold().rstrip(":")


def bare_key(heading: str) -> str:
    """Returns the heading's key without an aside such as "(Year 10)"."""
    return heading_key(ASIDE.sub("", heading[:200]))


def points_in(cell: str) -> float | None:
    """Returns the cell's mark if it is in points. It may be 0."""
    match = MARK.fullmatch(cell.lower())
    return number(match["mark"]) if match and not match["percent"] else None


def positive_number(cell: str) -> float | None:
    """Returns the cell's number if it could be a maximum, as in "25" or "/25"."""
    match = MARK.fullmatch(cell.lower().lstrip("/ "))
    return value if match and 0 < (value := number(match["mark"])) < math.inf else None


def stated_maximum(row: list[str]) -> float | None:
    """Returns the maximum that a row states, as in "Points possible, 25" or a title that ends "out of 25"."""
    cells = [heading_key(cell[:200]) for cell in row]
    for text in (*cells, *map(" ".join, pairwise(cells))):
        if match := _LABELLED.fullmatch(text):
            label = match["label"].strip(" :=/(")
            if label in (*MAXIMUM, *TOTAL) or label.endswith("out of"):
                return positive_number(match["top"])
    return None
