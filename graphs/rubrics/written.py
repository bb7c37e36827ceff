"""Reads a written-out rubric with no model, but only when every line has a place and any stated total agrees."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from graphs.rubrics import build
from graphs.rubrics.groups import without_group_headings
from graphs.rubrics.headings import runs_upward
from graphs.rubrics.lines import Line, mentions_points, read_lines
from graphs.rubrics.points import OpenBand, written
from graphs.rubrics.schema import Criterion, Rubric
from storage.errors import Refused

_TITLE = re.compile(r"(?i)\b(?:rubric|essay|assignment|paper|guide|scheme)\b")
_KEY = re.compile(r"(?i)\b(?:scale|key|boundaries|conversion|grades)$")
_OUT_OF = re.compile(r"(?i)(?:/|out of|up to) ?\d")
_A_TOTAL = re.compile(r"(?i)\b(?:out of|total(?: of| is)?|worth):? \d")
_ANOTHER_LEVEL = re.compile(r"[;,|] (?:\d+ ?[:=–—]|\w+ \(\d+\) ?[:=–—])")
_LONGEST_DESCRIPTION = 200  # words; more is an assignment's instructions


class Unaccounted(Refused):
    """The text cannot be read exactly. The message is a clause that says where."""


@dataclass
class _Part:
    """A heading and the lines under it."""

    heading: Line
    about: list[Line] = field(default_factory=list)
    levels: list[Line] = field(default_factory=list)
    weight: str = ""

    @property
    def name(self) -> str:
        return self.heading.name.rstrip(":")

    @property
    def has_points(self) -> bool:
        return bool(self.heading.points or self.weight or self.levels)


def from_written(texts: list[str]) -> Rubric:
    """Returns the rubric that the lines write out. Raises `Unaccounted` at the first doubt, so none is half read."""
    lines = read_lines(texts)
    notes = [build.left_out(line.text, build.NO_ADJUSTMENTS) for line in lines if line.role == "penalty"]
    totals = [line.points.top for line in lines if line.role == "total" and line.points]
    title, parts = _parts([line for line in lines if line.role not in ("total", "penalty")])
    if title and title.points:
        totals.append(title.points.top)
    if not any(len(part.levels) > 1 for part in parts) and len(parts) < 2:
        raise Unaccounted("no criteria with points were found")
    for part in parts:
        _check(part, alone=len(parts) == 1, has_total=bool(totals))
    if not totals:
        _check_without_total(parts)
    name = title.name if title else ""
    if len(parts) == 1 and not title and not parts[0].heading.points:
        name, criteria = parts[0].name, [_criterion(parts[0], "Overall")]
    else:
        criteria = [_criterion(part, part.name) for part in parts]
    inner = [part for part in parts if _depth(part) > _depth(parts[0])]
    rubric = without_group_headings(name, criteria, notes, max(totals, default=None), {part.name for part in inner})
    if wrong := [total for total in totals if not build.same_points(total, rubric.max)]:
        raise Unaccounted(f"its total is given as {wrong[0]:g}, but the criteria add up to {rubric.max:g}")
    kept = {criterion.name for criterion in rubric.criteria}
    for above, below in pairwise(parts):
        if _depth(below) > _depth(above) and above.name in kept and not totals:
            raise _unplaced(below.heading)
    return rubric


def _depth(part: _Part) -> tuple[int, bool]:
    return part.heading.rank or 7, part.heading.indented


def _unplaced(line: Line) -> Unaccounted:
    return Unaccounted(f"it is not clear where “{line.text[:60]}” belongs")


def _parts(lines: list[Line]) -> tuple[Line | None, list[_Part]]:
    """Returns the title, if there is one, and a part for each criterion."""
    parts: list[_Part] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        part = parts[-1] if parts else None
        is_name = line.role == "words" and line.is_title and _may_start(part, following)
        if line.role == "heading" and line.name[:1].islower() and part and (part.about or part.levels):
            raise _unplaced(line)  # the tail of a wrapped line
        if line.role == "heading" or is_name:
            parts.append(_Part(replace(line, name=line.name or line.text)))
        elif part is None and line.role == "level":
            parts.append(_Part(Line("heading", ""), levels=[line]))
        elif part is None:
            raise _unplaced(line)
        else:
            _add(part, line)
    if len(parts) > 1 and not parts[0].levels and not parts[0].about and not parts[0].weight:
        first = parts[0].heading
        if not first.points or first.rank == 1 < (parts[1].heading.rank or 2) or _names_the_whole(parts):
            return first, parts[1:]
    return None, parts


def _may_start(part: _Part | None, following: Line | None) -> bool:
    """Returns whether an unmarked short line here is a name: the text's first line, or one straight above points."""
    if part is None:
        return True
    if part.levels and not (last := part.levels[-1]).words and (last.rank or not last.name):
        return False  # it is that level's words
    is_open = not part.levels and (part.heading.points or part.heading.rank > 1 or part.weight)
    return not is_open and following is not None and following.role in ("level", "weight")


def _names_the_whole(parts: list[_Part]) -> bool:
    """Returns whether a first heading with points is a title, as "Essay rubric (20 points)" is."""
    first, *others = (part.heading.points.top if part.heading.points else 0 for part in parts)
    return bool(_TITLE.search(parts[0].name)) and first > max(others) and first + sum(others) != 100


def _add(part: _Part, line: Line) -> None:
    if line.role == "level":
        part.levels.append(line)
    elif line.role == "weight" and not part.weight:
        part.weight = line.words
    elif line.role != "words" or mentions_points(line.text) or _A_TOTAL.search(line.text):
        raise _unplaced(line)
    elif not part.levels:
        part.about.append(line)
    elif not part.levels[-1].words or (line.text[0].islower() and not line.listed):
        part.levels[-1] = replace(part.levels[-1], words=f"{part.levels[-1].words} {line.text}".strip())
    else:
        raise _unplaced(line)


def _check(part: _Part, alone: bool, has_total: bool) -> None:
    """Raises `Unaccounted` unless the part is plainly one criterion."""
    heading, levels = part.heading, part.levels
    if not part.has_points or (not alone and _KEY.search(part.name)):
        raise _unplaced(heading if heading.text else levels[0])
    if not part.name and not alone:
        raise _unplaced(levels[0])
    if isinstance(heading.points, OpenBand) and heading.points.sign != "≤":
        raise _unplaced(heading)
    if heading.points and heading.points.bottom and not levels:
        raise _unplaced(heading)  # "Length (600-900)", or a level with a name of its own
    # A short line may be a criterion whose points were not seen, unless the total shows that none is missing.
    for line in part.about:
        if line.is_title and not line.listed and not heading.rank and not (has_total and heading.points):
            raise _unplaced(line)
    if sum(len(line.text.split()) for line in part.about) > _LONGEST_DESCRIPTION:
        raise _unplaced(part.about[0])
    for line in (heading, *levels):
        if "\t" in line.words or _ANOTHER_LEVEL.search(line.words) or mentions_points(line.words.replace("%", "")):
            raise _unplaced(line)
    if levels and not _is_a_scale(levels):
        raise Unaccounted(f"the levels from “{levels[0].text[:60]}” on do not make one scale")


def _check_without_total(parts: list[_Part]) -> None:
    """Raises `Unaccounted` for a heading with no levels that could be something else: a word limit, or a level."""
    for part in parts:
        heading = part.heading
        says_points = part.weight or mentions_points(heading.text) or _OUT_OF.search(heading.text)
        if not part.levels and (not says_points or (heading.words and not parts[0].heading.words)):
            raise _unplaced(heading)


def _is_a_scale(levels: list[Line]) -> bool:
    """Returns whether the levels are written alike and run one way. Shares such as "50% Argument" do not."""
    if len({bool(line.words or line.name) for line in levels}) > 1 or len({not line.points for line in levels}) > 1:
        return False
    points = [line.points for line in levels if line.points]
    if not points:
        names = {line.name.casefold() for line in levels}
        return len(names) == len(levels) > 1
    steps = [below.top - above.top for above, below in pairwise(points)]
    are_shares = sum(p.top for p in points) == 100 and all(0 < p.top < 100 and p.bottom is None for p in points)
    runs_one_way = all(step <= 0 for step in steps) or all(step >= 0 for step in steps)
    return runs_one_way and not are_shares and (any(steps) or not points[0].top)


def _criterion(part: _Part, name: str) -> Criterion:
    if part.levels and not part.levels[0].points:
        order = -1 if runs_upward([line.name for line in part.levels]) else 1
        levels = build.even_steps([(line.name, line.words) for line in part.levels[::order]])
    else:
        levels = [build.level(line.points, line.name, line.words) for line in part.levels if line.points]
    heading = part.heading
    stated = written(heading.points.top) + ("%" if "%" in heading.text else " points") if heading.points else ""
    about = " ".join([heading.words, *(line.text for line in part.about)])
    return build.criterion(name, levels, part.weight or stated, about)
