"""A rubric in prose, through the model. Names, numbers and descriptions must be in the teacher's text."""

import re

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.prompts import prompt, tagged
from graphs.rubrics import build
from graphs.rubrics.points import _BAND, NUMBER, UNIT, Points, _Open, number, points_of, written
from graphs.rubrics.schema import Criterion, Rubric
from storage.errors import Refused

PACKAGE = "graphs.rubrics"
ATTEMPTS = 2
COPIED = 0.85  # the share of a description's words that must be the teacher's
_BANDS = re.compile(rf"{_BAND}{UNIT}?(?P<counted> (?-i:[a-z]))?", re.IGNORECASE)  # counted: "at least 5 sources"


class FoundLevel(BaseModel):
    name: str = ""
    points: float | None = None
    min_points: float | None = None
    description: str = ""


class FoundCriterion(BaseModel):
    name: str
    description: str = ""
    weight: float | None = None
    levels: list[FoundLevel] = []
    teacher_only: bool = False


class FoundRubric(BaseModel):
    title: str = ""
    criteria: list[FoundCriterion]


class FoundRubrics(BaseModel):
    rubrics: list[FoundRubric]


class RubricCopy(BaseModel):
    markdown: str


def copy_pages(pages: list[bytes], session: ModelSession) -> str:
    """Pictures are copied out first, so that there is a text to hold the rubric to."""
    return session.ask(RubricCopy, prompt(PACKAGE, "copy"), images=pages).markdown


def extract(text: str, session: ModelSession) -> list[Rubric]:
    """Raises `ModelError`, or `Refused` if the model keeps to things that the text does not say."""
    source = _Source(text)
    faults: list[str] = []
    for _ in range(ATTEMPTS):
        hint = f"An earlier copy was wrong, as the rubric does not hold {'; '.join(faults[:10])}." if faults else ""
        found = session.ask(FoundRubrics, prompt(PACKAGE, "extract", faults=hint), tagged("rubric", text)).rubrics
        faults = [fault for rubric in found for c in rubric.criteria for fault in source.faults(c)]
        if not faults:
            return [_rubric(rubric, source) for rubric in found if rubric.criteria]
    raise Refused(
        "The model's reading of this rubric had criteria or points that are not in it, so it was not used. "
        "Send the rubric as a table, in Word, Excel or CSV."
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class _Source:
    def __init__(self, text: str) -> None:
        self.words = set(_words(text))
        self.numbers = {number(found) for found in re.findall(rf"(?<!\w){NUMBER}|\d+", text)}
        found = (_BANDS.match(match[0]) for match in _BANDS.finditer(text) if not match["counted"])
        bands = (points_of(match) for match in found if match)  # matched again, so as not to copy the text for each
        self.open = {points.top: points for points in bands if isinstance(points, _Open)}

    def says(self, text: str) -> bool:
        words = _words(text)
        return sum(word in self.words for word in words) >= COPIED * len(words)

    def quoted(self, text: str) -> str:
        return text if self.says(text) else ""

    def faults(self, criterion: FoundCriterion) -> list[str]:
        if not _words(criterion.name) or not (criterion.name == "Overall" or self.says(criterion.name)):
            return [f"a criterion named “{criterion.name}”"]
        numbers = {criterion.weight, *(n for level in criterion.levels for n in (level.points, level.min_points))}
        strange = sorted(n for n in numbers if n is not None and n not in self.numbers)
        return [f"the number {written(n)}, given for “{criterion.name}”" for n in strange]


def _rubric(found: FoundRubric, source: _Source) -> Rubric:
    # Beside weighted criteria, one with neither weight nor levels is a penalty or a remark.
    scored = [c for c in found.criteria if c.levels or c.weight is not None] or found.criteria
    notes = [build._left_out(c.name, "it has no points of its own") for c in found.criteria if c not in scored]
    return build.rubric(source.quoted(found.title), [_criterion(c, source) for c in scored], notes)


def _criterion(found: FoundCriterion, source: _Source) -> Criterion:
    ranked = any(level.points is None for level in found.levels)  # levels with only letters count down to 1
    banded = not ranked and any(level.min_points not in (None, level.points) for level in found.levels)
    levels = []
    for at, level in enumerate(found.levels):
        top = len(found.levels) - at if ranked or level.points is None else level.points
        bottom = None if ranked or level.min_points is None or level.min_points >= top else level.min_points
        points = Points(top, bottom, "")
        if banded and bottom is None:
            points = source.open.get(top, points)
        levels.append(build.level(points, source.quoted(level.name), source.quoted(level.description)))
    weight = "" if found.weight is None else written(found.weight)
    criterion = build.criterion(found.name, levels, weight, source.quoted(found.description))
    return criterion.model_copy(update={"teacher_only": criterion.teacher_only or found.teacher_only})
