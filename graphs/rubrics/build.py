"""The checks that every rubric passes, whatever form it came in."""

import re
import textwrap
from collections.abc import Sequence

from graphs.rubrics.bands import _closed, _OpenLevel
from graphs.rubrics.headings import _BEST, _WORST
from graphs.rubrics.points import Points, _Open, points_alone, weight_of
from graphs.rubrics.schema import Criterion, Level, Rubric
from storage.documents import one_line
from storage.errors import Refused

MOST_CRITERIA = 25
MOST_LEVELS = 15
LONGEST_NAME = 150
_MOST_POINTS = 100_000

_UNSEEN_IN_AN_ESSAY = re.compile(
    r"\b(?:lateness|late (?:work|penalty|submission)|on[- ]time|timeliness|punctuality|deadlines?|due date|attendance"
    r"|(?:class|seminar|group|discussion|workshop) (?:participation|contribution)|taking part|eye contact|team ?work"
    r"|group ?work|peer[- ](?:review|feedback|editing|assessment)(?!ed)|oral (?:presentation|delivery|defen[cs]e))"
    r"|^(?:late|participation|effort|collaboration|timely submission)(?:$| and | ?[&/(])",
    re.IGNORECASE,
)


class _Guessed(Criterion, frozen=True):
    """Carries what was assumed about a criterion to its rubric's notes."""

    notes: list[str]


def _guessed(criterion: Criterion, notes: Sequence[str]) -> Criterion:
    return _Guessed(**{**dict(criterion), "notes": [*_guesses(criterion), *notes]}) if notes else criterion


def _guesses(criterion: Criterion) -> list[str]:
    return criterion.notes if isinstance(criterion, _Guessed) else []


def level(points: Points, name: str = "", description: str = "") -> Level:
    name, description = one_line(name), one_line(description)
    if isinstance(points, _Open):
        return _OpenLevel(points=points.top, sign=points.sign, word=points.word, name=name, description=description)
    return Level(points=points.top, min_points=points.bottom, name=name, description=description)


def exact_level(criterion: str, cell: str, name: str = "", description: str = "") -> Level:
    """From a cell that should hold nothing but points."""
    if points := points_alone(cell):
        return level(points, name, description)
    found = f"“{cell[:40]}” for its points" if cell else "no points"
    raise Refused(f"A level of “{criterion}” has {found}. Write a number there, such as 4 or 8-10.")


def criterion(name: str, levels: Sequence[Level], weight: str = "", description: str = "") -> Criterion:
    """With its best level first. A weight alone makes one level, marked from zero."""
    name = one_line(name)
    levels, notes = _closed(levels, weight)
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
    return _guessed(read, notes)


def rubric(title: str, criteria: Sequence[Criterion], notes: Sequence[str] = ()) -> Rubric:
    """Criteria that can earn nothing are left out with a note, and a name that repeats is numbered."""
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
    unscored = [_left_out(c.name, "it is worth no points") for c in criteria if c not in scored]
    guesses = dict.fromkeys(note for c in scored for note in _guesses(c))
    return Rubric(title=one_line(title), criteria=list(named.values()), notes=[*guesses, *unscored, *notes])


def _left_out(what: str, reason: str) -> str:
    return f"“{textwrap.shorten(what, 80, placeholder='…')}” was left out: {reason}."


def _noted(rubric: Rubric, *notes: str) -> Rubric:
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
    if _WORST.fullmatch(most.name) and _BEST.fullmatch(least.name):
        raise Refused(
            f"In “{c.name}”, “{most.name}” has a higher number than “{least.name}”, so the numbers may not be points. "
            f"Give each level its points, as in “{least.name} (4)”, with the most for the best."
        )
    if c.min < 0:
        raise Refused(f"“{c.name}” has a level worth {c.min:g}. Points below zero are not used: make the lowest 0.")
