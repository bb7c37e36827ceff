"""Points and weights as teachers write them."""

import re
from typing import NamedTuple

NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)"
POINTS = rf"(?P<first>[-−+]?{NUMBER})(?: ?%? ?(?:[-–—]|to) ?>? ?(?P<second>{NUMBER}))?"
UNIT = r"(?: ?(?:%|(?:points?|pts?|marks?)\b\.?))"
MOST_POINTS = 1000  # in a line of text; more is a year
SPOILED_RANGE = re.compile(r"\d{4}-\d\d-\d\d 00:00:00|\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")

# Points that may be open at one end: "below 70", "70+".
BAND = (
    r"(?:(?P<under>\b(?:below|under|(?:less|lower) than) |<(?!=) ?)|(?P<at_most>\b(?:at most|up to) |(?:<=|≤) ?)"
    r"|(?P<over>\b(?:above|over|(?:more|higher|greater) than) |>(?!=) ?)|(?P<at_least>\bat least |(?:>=|≥) ?))?"
    rf"{POINTS}(?:{UNIT}?(?:(?P<or_more> ?\+(?! ?\d)| plus\b| (?:and|or|&) (?:above|over|up|higher|more|better)\b)"
    r"|(?P<or_less> (?:and|or|&) (?:below|under|lower|less|fewer)\b)))?"
)
_UNNAMED = re.sub(r"\?P<\w+>", "?:", POINTS)
_SIGNS = {"under": "<", "at_most": "≤", "or_less": "≤", "over": ">", "at_least": "≥", "or_more": "≥"}

_ALONE = re.compile(rf"[(\[]?{BAND}{UNIT}?[)\]]?", re.IGNORECASE)
# In a description a number is points only where it is set apart: "3 sources are cited" gives none.
_SET_APART = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^[(\[]{BAND}{UNIT}?[)\]]",
        rf"^{BAND}{UNIT}?(?:$|\n| ?[:=|]| [-–—] (?!\d))",
        rf"^{BAND} ?(?:points?|pts?|marks?)\b\.?(?! (?-i:[a-z]))",
        rf"[(\[]{BAND}{UNIT}[)\]]",
        rf"[(\[]{BAND}[)\]]\.?$",
        rf"(?:\n|[:=] ?| [-–—] ){POINTS}{UNIT}?$",
        rf"(?<![\w.,]){BAND} ?pts?\b\.?",
    )
]
_IN_HEADING = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]{BAND}{UNIT}?[)\]]",
        rf"(?<![\w.,])(?=\D{{0,13}}{_UNNAMED}\+?{UNIT}){BAND}{UNIT}?",
        rf"(?<=\s)(?={NUMBER} ?[-–—] ?\d){BAND}$",  # a range at the end, whatever number is in the name
        rf"^{BAND}(?!\w|:\d)",
        rf"(?:\b(?:score of|score|level|band) ?|(?<![\w.,])(?<!\d:)){BAND}(?!\w|:\d)",
    )
]
_WEIGHT = re.compile(
    rf"[(\[](?:weight:? ?|out of |max\.? |_* ?/ ?)?(?P<bracketed>[x×]? ?{NUMBER}{UNIT}?)[)\]]"
    rf"|(?:^|\s)(?:weight:? ?)?(?P<bare>{NUMBER}{UNIT}|(?:[x×]|_*/) ?{NUMBER})(?=$|\n)",
    re.IGNORECASE,
)
_WEIGHT_ALONE = re.compile(
    rf"(?:(?P<by>[x×*])|[_.… ]*(?:/|out of))? ?(?P<n>{NUMBER})(?:{UNIT}| ?(?P<times>[x×]))?", re.IGNORECASE
)
# Digits and the signs around points, as East Asian keyboards type them.
FULL_WIDTH = str.maketrans("０１２３４５６７８９（）［］％＋－～．／", "0123456789()[]%+--./")


class Points(NamedTuple):
    top: float
    bottom: float | None  # of a range
    rest: str  # the text around the points


class OpenBand(Points):
    """A band with only one end given, which is `top` until the other levels show where it stops."""

    sign: str
    word: str  # "Below" in "Below 1", which may be only the level's name


def number(text: str) -> float:
    """Returns the number in the text. Marks are small, so a comma is always a decimal one."""
    return float(text.replace(",", ".").replace("−", "-"))


def written(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def points_of(match: re.Match[str]) -> Points:
    """Returns the points in a match of `POINTS` or `BAND`, with the text around them."""
    ends = sorted(number(end) for end in match.group("first", "second") if end)
    rest = f"{match.string[: match.start()].rstrip(' ')} {match.string[match.end() :]}".strip(" \n:=|-–—").lstrip(". ")
    side = next((side for side in _SIGNS if match.groupdict().get(side)), None)
    if side is None or len(ends) > 1:
        return Points(ends[-1], ends[0] if ends[0] < ends[-1] else None, rest)
    band, word = OpenBand(ends[0], None, rest), match[side].strip()
    is_name = word in ("Below", "Above") or (word in ("below", "above") and rest[-1:].islower() and ends[0] < 10)
    band.sign, band.word = _SIGNS[side], word if is_name and f"({word}" not in match[0] else ""
    return band


def points_text(points: Points) -> str:
    """Returns the points as text that reads back the same."""
    if isinstance(points, OpenBand):
        return f"{points.word} {written(points.top)}" if points.word else f"{points.sign}{written(points.top)}"
    return "-".join(written(end) for end in (points.bottom, points.top) if end is not None)


def points_alone(text: str) -> Points | None:
    return points_of(match) if (match := _ALONE.fullmatch(text)) else None


def points_in_cell(text: str) -> Points | None:
    return _first(_SET_APART, text)


def points_in_heading(text: str) -> Points | None:
    return _first(_IN_HEADING, text) if len(text) <= 80 else points_in_cell(text)


def _first(patterns: list[re.Pattern[str]], text: str) -> Points | None:
    return next((points_of(match) for pattern in patterns if (match := pattern.search(text))), None)


def split_weight(label: str) -> tuple[str, str]:
    """Splits "Thesis (30%)" into "Thesis" and "30%". Points that are listed for its parts stay in the label."""
    matches = list(_WEIGHT.finditer(label))
    if len(matches) > 1:
        matches = [match for match in matches if "\n" not in label[: match.start()].rstrip()]
    if len(matches) != 1:
        return label, ""
    match = matches[0]
    name = label[: match.start()].rstrip(" _:-–—") + label[match.end() :]
    return name.strip(), match["bracketed"] or match["bare"]


def weight_of(text: str, top: float) -> float | None:
    """Returns the weight in "30%", "20 points" or "___/4". "x2" is twice the criterion's top points."""
    match = _WEIGHT_ALONE.fullmatch(text)
    return None if match is None else number(match["n"]) * (top if match["by"] or match["times"] else 1)
