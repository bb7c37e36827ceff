"""Levels such as "70+" and "below 40", made ranges by the levels beside them."""

import re
from collections.abc import Sequence

from graphs.rubrics.points import weight_of
from graphs.rubrics.schema import Level

_PERCENT_FROM = 50  # a top band that starts here or higher is on a scale of 100
_MOST_CLOSED = 100  # levels; far fewer are refused later


class OpenLevel(Level, frozen=True):
    """`points` is the one end that was given."""

    sign: str
    word: str


def closed_bands(levels: Sequence[Level], weight: str) -> tuple[list[Level], list[str]]:
    """Returns the levels with both their ends, and a note if the top had to be assumed."""
    if not any(isinstance(level, OpenLevel) for level in levels) or len(levels) > _MOST_CLOSED:
        return list(levels), []
    levels = [_as_named(level, levels) for level in levels]
    whole = all(end.is_integer() for level in levels for end in (level.points, level.floor))
    step = 1 if whole else 0  # between one band's top and the next one's floor
    ends = [_ends(level, step) for level in levels]
    closed, notes = [], []
    for level, (low, top) in zip(levels, ends, strict=True):
        if top is None and low is not None:
            above = [other - step for other, _ in ends if other is not None and other > low]
            below = [other for other, _ in ends if other is not None and other < low]
            top = max(low, min(above)) if above else _top(low, max(below, default=low - step), step, weight)
            if not above:
                notes.append(f"The band from {low:g} up has no top, so it was taken to end at {top:g}.")
        elif low is None and top is not None:
            low = max((other + step for _, other in ends if other is not None and other < top), default=0)
        if isinstance(level, OpenLevel) and low is not None and top is not None:
            floor = low if low < top else None
            level = Level(points=top, min_points=floor, name=level.name, description=level.description)
        closed.append(level)
    return closed, notes


def _as_named(level: Level, levels: Sequence[Level]) -> Level:
    """Returns "Below 1" as a name and a point if it is beside "Meets 2". Beside "5-6", "Below 5" stays a band."""
    if not isinstance(level, OpenLevel) or not level.word:
        return level
    others = [other for other in levels if other is not level]
    if any(o.min_points is not None or o.points == level.points or not getattr(o, "word", True) for o in others):
        return level
    return Level(points=level.points, name=f"{level.name} {level.word}".strip(), description=level.description)


def _ends(level: Level, step: float) -> tuple[float | None, float | None]:
    if not isinstance(level, OpenLevel):
        return level.floor, level.points
    edge = level.points
    return {"<": (None, max(edge - step, 0)), "≤": (None, edge), ">": (edge + step, None), "≥": (edge, None)}[
        level.sign
    ]


def _top(floor: float, floor_below: float, step: float, weight: str) -> float:
    """Returns where an open top band ends: at the criterion's worth, at 100, or as wide as the band below."""
    worth = 0 if "%" in weight else weight_of(weight, 0) or 0
    is_percent = _PERCENT_FROM <= floor <= 100
    # Beside percentages, a bare 80 is a share of the total and "80 marks" is the top.
    if floor <= worth <= 2 * floor and (not is_percent or re.search(r"[^\d.,]", weight)):
        return worth
    return 100 if is_percent else 2 * floor - floor_below - step
