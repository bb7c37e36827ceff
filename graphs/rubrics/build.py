"""The checks that every rubric passes, whatever form it came in."""

import math
import re
import textwrap
from collections.abc import Sequence

from graphs.rubrics.bands import OpenLevel, closed_bands
from graphs.rubrics.headings import BONUS, level_rank
from graphs.rubrics.points import OpenBand, Points, points_alone, weight_of
from graphs.rubrics.schema import Criterion, Level, Rubric
from storage.documents import one_line
from storage.errors import Refused

MOST_CRITERIA = 25
MOST_LEVELS = 15
LONGEST_NAME = 150
_MOST_POINTS = 100_000
NO_ADJUSTMENTS = "bonuses and penalties are yours to apply when you approve a mark"

_UNSEEN_IN_AN_ESSAY = re.compile(
    r"\b(?:lateness|late (?:work|penalty|submission)|on[- ]time|timeliness|punctuality|deadlines?|due date|attendance"
    r"|(?:class|seminar|group|discussion|workshop) (?:participation|contribution)|taking part|eye contact|team ?work"
    r"|group ?work|peer[- ](?:review|feedback|editing|assessment)(?!ed)|oral (?:presentation|delivery|defen[cs]e))"
    r"|^(?:late|participation|effort|collaboration|timely submission)(?:$| and | ?[&/(])",
    re.IGNORECASE,
)


class _SteppedLevel(Level, frozen=True):
    """A level that was given no points by the teacher."""


class _AssumedCriterion(Criterion, frozen=True):
    """Carries what was assumed about a criterion to its rubric's notes."""

    notes: list[str]


def with_assumptions(criterion: Criterion, notes: Sequence[str]) -> Criterion:
    """Returns the criterion with notes that `rubric` will show."""
    return _AssumedCriterion(**{**dict(criterion), "notes": [*_assumptions(criterion), *notes]}) if notes else criterion


def _assumptions(criterion: Criterion) -> list[str]:
    return criterion.notes if isinstance(criterion, _AssumedCriterion) else []


def level(points: Points, name: str = "", description: str = "") -> Level:
    name, description = one_line(name), one_line(description)
    if isinstance(points, OpenBand):
        return OpenLevel(points=points.top, sign=points.sign, word=points.word, name=name, description=description)
    return Level(points=points.top, min_points=points.bottom, name=name, description=description)


def exact_level(criterion: str, cell: str, name: str = "", description: str = "") -> Level:
    """Returns the level for a cell that should hold nothing but points. Raises `Refused` if it holds more."""
    if points := points_alone(cell):
        return level(points, name, description)
    found = f"“{cell[:40]}” for its points" if cell else "no points"
    raise Refused(f"A level of “{criterion}” has {found}. Write a number there, such as 4 or 8-10.")


def even_steps(levels: Sequence[tuple[str, str]]) -> list[Level]:
    """Returns levels that count down to 1, from their names and descriptions with the best first."""
    return [
        _SteppedLevel(points=len(levels) - at, name=one_line(name), description=one_line(description))
        for at, (name, description) in enumerate(levels)
    ]


def criterion(name: str, levels: Sequence[Level], weight: str = "", description: str = "") -> Criterion:
    """Returns a criterion with its best level first. A weight alone makes one level, marked from zero."""
    name = one_line(name)
    levels, notes = closed_bands(levels, weight)
    if levels and isinstance(levels[0], _SteppedLevel):
        steps = ", ".join(f"{level.name} {level.points:g}".strip() for level in levels[:MOST_LEVELS])
        notes.append(f"The levels have no points, so they were given even steps: {steps}.")
        levels = [Level(**dict(level)) for level in levels]
    top = max((level.points for level in levels), default=1)
    share = weight_of(weight, top) if weight else top
    if share is None:
        raise Refused(f"The weight of “{name}” is “{weight}”. Write it as a number, such as 20 or 20%.")
    if not levels and not weight:
        raise Refused(f"“{name}” has no points. Give it points or a weight, or take it out of the rubric.")
    read = Criterion(
        name=name,
        description=one_line(description),
        weight=share,
        levels=sorted(levels, key=lambda level: -level.points) or [Level(points=share)],
        teacher_only=bool(_UNSEEN_IN_AN_ESSAY.search(name)),
    )
    return with_assumptions(read, notes)


def rubric(title: str, criteria: Sequence[Criterion], notes: Sequence[str] = ()) -> Rubric:
    """Returns a checked rubric. Bonuses and criteria worth nothing become notes, and a repeated name is numbered."""
    bonuses = [left_out(c.name, NO_ADJUSTMENTS) for c in criteria if BONUS.search(c.name)]
    criteria = [c for c in criteria if not BONUS.search(c.name)]
    scored = [c for c in criteria if c.weight > 0 and c.max > 0]
    if not scored:
        raise Refused("No criterion in this rubric is worth any points. Give each one its points or a weight.")
    if len(scored) > MOST_CRITERIA:
        raise Refused(f"This rubric has {len(scored)} criteria, over the limit of {MOST_CRITERIA}. Merge some of them.")
    named: dict[str, Criterion] = {}
    for c in scored:
        _check(c)
        names = (f"{c.name} ({n})" if n > 1 else c.name for n in range(1, len(scored) + 2))
        name = next(name for name in names if name.casefold() not in named)
        named[name.casefold()] = Criterion(**{**dict(c), "name": name})
    unscored = [left_out(c.name, "it is worth no points") for c in criteria if c not in scored]
    assumed = dict.fromkeys(note for c in scored for note in _assumptions(c))
    return Rubric(title=one_line(title), criteria=list(named.values()), notes=[*assumed, *bonuses, *unscored, *notes])


def same_points(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=0.01)


def held_to_total(rubric: Rubric, total: float | None) -> Rubric:
    """Returns the rubric, with a note if its criteria do not add up to a stated total."""
    if not total or same_points(total, rubric.max):
        return rubric
    return with_notes(rubric, f"The total is given as {total:g}, but the criteria add up to {rubric.max:g}.")


def left_out(what: str, reason: str) -> str:
    """Returns the note that tells a teacher of a part of their file that is not in the rubric."""
    return f"“{textwrap.shorten(what, 80, placeholder='…')}” was left out: {reason}."


def with_notes(rubric: Rubric, *notes: str) -> Rubric:
    return rubric.model_copy(update={"notes": [*rubric.notes, *notes]})


def _check(c: Criterion) -> None:
    if not c.name:
        raise Refused("A criterion in this rubric has no name. Give each one a name.")
    if len(c.name) > LONGEST_NAME:
        raise Refused(f"The name “{c.name[:40]}…” is over {LONGEST_NAME} characters. Move the rest to a description.")
    if len(c.levels) > MOST_LEVELS:
        raise Refused(
            f"“{c.name}” has {len(c.levels)} levels, over the limit of {MOST_LEVELS}. Use ranges, as in 8-10."
        )
    if max(c.weight, c.max) > _MOST_POINTS:
        raise Refused(f"“{c.name}” is worth over {_MOST_POINTS:,} points. Check its points and its weight.")
    most, least = (pick(c.levels, key=lambda level: level.points) for pick in (max, min))
    if level_rank(most.name) == 0 and level_rank(least.name) in (3, 4):
        raise Refused(
            f"In “{c.name}”, “{most.name}” has a higher number than “{least.name}”, so the numbers may not be points. "
            f"Give each level its points, as in “{least.name} (4)”, with the most for the best."
        )
    if c.min < 0:
        raise Refused(f"“{c.name}” has a level worth {c.min:g}. Points below zero are not used: make the lowest 0.")
