"""Reads a rubric through the model, whose names, numbers and descriptions must be in the teacher's text."""

import re
import textwrap

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.prompts import prompt, tagged
from graphs.rubrics import build
from graphs.rubrics.points import BAND, NUMBER, UNIT, OpenBand, Points, number, points_of, written
from graphs.rubrics.schema import Criterion, Rubric
from storage.errors import Refused
from storage.text.words import folded_words

PACKAGE = "graphs.rubrics"
ATTEMPTS = 2
COPIED = 0.85  # the share of a description's words that must be the teacher's
_BANDS = re.compile(rf"{BAND}{UNIT}?(?P<counted> (?-i:[a-z]))?", re.IGNORECASE)  # counted: "at least 5 sources"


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
    total: float | None = None
    adjustments: list[str] = []


class FoundRubrics(BaseModel):
    rubrics: list[FoundRubric]


class RubricCopy(BaseModel):
    markdown: str


def copy_pages(pages: list[bytes], session: ModelSession) -> str:
    """Returns the text of pictured pages as Markdown, so that there is a text to hold the rubric to."""
    return session.ask(RubricCopy, prompt(PACKAGE, "copy"), images=pages).markdown


def extract(text: str, session: ModelSession) -> list[Rubric]:
    """Returns the rubrics that the model finds in the text, which may be none.

    Raises `ModelError`, or `Refused` if the model keeps to things that the text does not say.
    """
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


class _Source:
    """The words and numbers of the teacher's text."""

    def __init__(self, text: str) -> None:
        self.words = set(folded_words(text))
        self.numbers = {number(found) for found in re.findall(rf"(?<!\w){NUMBER}|\d+", text)}
        found = (_BANDS.match(match[0]) for match in _BANDS.finditer(text) if not match["counted"])
        bands = (points_of(match) for match in found if match)  # matched again, so as not to copy the text for each
        self.open = {points.top: points for points in bands if isinstance(points, OpenBand)}

    def says(self, text: str) -> bool:
        words = folded_words(text)
        return sum(word in self.words for word in words) >= COPIED * len(words)

    def quoted(self, text: str) -> str:
        return text if self.says(text) else ""

    def faults(self, criterion: FoundCriterion) -> list[str]:
        if not folded_words(criterion.name) or not (criterion.name == "Overall" or self.says(criterion.name)):
            return [f"a criterion named “{criterion.name}”"]
        numbers = {criterion.weight, *(n for level in criterion.levels for n in (level.points, level.min_points))}
        strange = sorted(n for n in numbers if n is not None and n not in self.numbers)
        return [f"the number {written(n)}, given for “{criterion.name}”" for n in strange]


def _rubric(found: FoundRubric, source: _Source) -> Rubric:
    notes = [build.left_out(words, build.NO_ADJUSTMENTS) for words in found.adjustments if source.quoted(words)]
    if scored := [c for c in found.criteria if c.levels or c.weight is not None]:
        notes += [build.left_out(c.name, "it has no points of its own") for c in found.criteria if c not in scored]
    else:
        scored = [c.model_copy(update={"weight": 10}) for c in found.criteria]
        notes.append("The criteria have no points, so each was made worth 10.")
    rubric = build.rubric(source.quoted(found.title), [_criterion(c, source) for c in scored], notes)
    return build.held_to_total(rubric, found.total if found.total in source.numbers else None)


def _criterion(found: FoundCriterion, source: _Source) -> Criterion:
    words = [(source.quoted(level.name), source.quoted(level.description)) for level in found.levels]
    points = [Points(level.points, level.min_points, "") for level in found.levels if level.points is not None]
    if len(points) < len(words):
        levels = build.even_steps(words)
    else:
        levels = [build.level(band, *texts) for band, texts in zip(_bands(points, source), words, strict=True)]
    weight = "" if found.weight is None else written(found.weight)
    name, description = found.name, source.quoted(found.description)
    if len(name) > build.LONGEST_NAME:  # a criterion that is a whole sentence, with no name
        name, description = textwrap.shorten(name, 80, placeholder="…"), f"{name} {description}"
    criterion = build.criterion(name, levels, weight, description)
    return criterion.model_copy(update={"teacher_only": criterion.teacher_only or found.teacher_only})


def _bands(copied: list[Points], source: _Source) -> list[Points]:
    """Returns the levels' points. Beside a range, a lone 70 is the text's "70+" or "below 70" if it has one."""
    points = [p if p.bottom is not None and p.bottom < p.top else Points(p.top, None, "") for p in copied]
    if all(p.bottom is None for p in points):
        return points
    return [source.open.get(p.top, p) if p.bottom is None else p for p in points]
