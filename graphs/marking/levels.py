"""Where a mark stands among its criterion's levels."""

import re

from graphs.review import Mark
from graphs.rubrics import Level, Rubric


def level_name(mark: Mark, rubric: Rubric | None) -> str:
    """Returns the name of the mark's level, or of the two around it. It is empty where the rubric gives none."""
    below, above = _around(mark, rubric)
    if below and mark.score is not None and mark.score <= below.points:
        return below.name
    if below and above:
        return f"between {below.name} and {above.name}" if below.name and above.name else ""
    return f"below {above.name}" if above and above.name else ""


def next_level(mark: Mark, rubric: Rubric | None) -> Level | None:
    """Returns the lowest level that the mark has not reached, if the rubric says what that asks for."""
    above = _around(mark, rubric)[1]
    return above if above and above.description else None


def has_moved(mark: Mark, rubric: Rubric | None) -> bool:
    """Whether calibration took the mark to another level than the one that the model gave its reason for."""
    if mark.model_score is None or mark.source == "teacher":
        return False
    return _around(mark, rubric)[0] != _around(mark.model_copy(update={"score": mark.model_score}), rubric)[0]


def names_a_level(text: str, rubric: Rubric | None) -> bool:
    """Whether the text names one of the rubric's levels, and so could give a held mark away.

    A name's capital tells it from the same word in prose, though not at the start of a sentence.
    """
    levels = (level for criterion in (rubric.criteria if rubric else []) for level in criterion.levels)
    names = {re.escape(level.name) for level in levels if level.name[:1].isupper() and len(level.name) > 1}
    return any(re.search(rf"(?:[\w,:] |[(“\"‘]){name}\b", text) for name in names)


def _around(mark: Mark, rubric: Rubric | None) -> tuple[Level | None, Level | None]:
    """Returns the level that the mark has reached, and the next one.

    Both are None where a teacher's grade names a criterion, or uses a scale, that the review's rubric does not have.
    """
    same = [c for c in (rubric.criteria if rubric else []) if (c.name, c.max) == (mark.name, mark.max)]
    if mark.score is None or not same:
        return None, None
    levels = sorted(same[0].levels, key=lambda level: level.points)
    reached = sum(mark.score >= level.floor for level in levels)
    if reached > 1 and mark.score <= levels[reached - 2].points:  # ranges that share an end: it tops the lower one
        reached -= 1
    return levels[reached - 1] if reached else None, levels[reached] if reached < len(levels) else None
