"""Points and weights as teachers write them."""

import re
from typing import NamedTuple

NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)"
POINTS = rf"(?P<first>[-−+]?{NUMBER})(?: ?%? ?(?:[-–—]|to) ?>? ?(?P<second>{NUMBER}))?"
UNIT = r"(?: ?(?:%|(?:points?|pts?|marks?)\b\.?))"
SPOILED_RANGE = re.compile(r"\d{4}-\d\d-\d\d 00:00:00|\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")

_ALONE = re.compile(rf"[(\[]?{POINTS}{UNIT}?[)\]]?", re.IGNORECASE)
# In a description a number is points only where it is set apart: "3 sources are cited" gives none.
_SET_APART = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^[(\[]{POINTS}{UNIT}?[)\]]",
        rf"^{POINTS}{UNIT}?(?:$|\n| ?[:=|]| [-–—] (?!\d))",
        rf"^{POINTS} ?(?:points?|pts?|marks?)\b\.?(?! (?-i:[a-z]))",
        rf"[(\[]{POINTS}{UNIT}[)\]]",
        rf"[(\[]{POINTS}[)\]]\.?$",
        rf"(?:\n|[:=] ?| [-–—] ){POINTS}{UNIT}?$",
        rf"(?<![\w.,]){POINTS} ?pts?\b\.?",
    )
]
_IN_HEADING = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]{POINTS}{UNIT}?[)\]]",
        rf"(?<![\w.,]){POINTS}{UNIT}",
        rf"^{POINTS}(?!\w)",
        rf"(?:\b(?:score of|score|level|band) ?|(?<![\w.,])){POINTS}(?!\w)",
    )
]
_WEIGHT = re.compile(
    rf"[(\[](?:weight:? ?|out of |max\.? |/)?(?P<bracketed>[x×]? ?{NUMBER}{UNIT}?)[)\]]"
    rf"|(?:^|\s)(?:weight:? ?)?(?P<bare>{NUMBER}{UNIT}|[x×/] ?{NUMBER})(?=$|\n)",
    re.IGNORECASE,
)


class Points(NamedTuple):
    top: float
    bottom: float | None  # of a range
    rest: str  # the text around the points


def number(text: str) -> float:
    """Marks are small, so a comma is always a decimal one."""
    return float(text.replace(",", ".").replace("−", "-"))


def written(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def points_of(match: re.Match[str]) -> Points:
    ends = sorted(number(end) for end in match.group("first", "second") if end)
    rest = f"{match.string[: match.start()].rstrip(' ')} {match.string[match.end() :]}".strip(" \n:=|-–—").lstrip(". ")
    return Points(ends[-1], ends[0] if ends[0] < ends[-1] else None, rest)


def points_alone(text: str) -> Points | None:
    return points_of(match) if (match := _ALONE.fullmatch(text)) else None


def points_in_cell(text: str) -> Points | None:
    return _first(_SET_APART, text)


def points_in_heading(text: str) -> Points | None:
    return _first(_IN_HEADING, text) if len(text) <= 80 else points_in_cell(text)


def _first(patterns: list[re.Pattern[str]], text: str) -> Points | None:
    return next((points_of(match) for pattern in patterns if (match := pattern.search(text))), None)


def split_weight(label: str) -> tuple[str, str]:
    """ "Thesis (30%)" as "Thesis" and "30%"."""
    if not (match := _WEIGHT.search(label)):
        return label, ""
    name = label[: match.start()].rstrip(" :-–—") + label[match.end() :]
    return name.strip(), match["bracketed"] or match["bare"]


def weight_of(text: str, top: float) -> float | None:
    """A weight such as "30%" or "20 points". "x2" is twice the criterion's top points."""
    match = re.fullmatch(rf"(?:(?P<by>[x×*])|/)? ?(?P<n>{NUMBER})(?:{UNIT}| ?(?P<times>[x×]))?", text, re.IGNORECASE)
    return None if match is None else number(match["n"]) * (top if match["by"] or match["times"] else 1)
