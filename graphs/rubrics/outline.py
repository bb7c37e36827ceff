"""A rubric that is written out: each criterion's name, and under it the points of its levels, with their words.

Headings with lists, a small table under each heading, a page copied from Canvas or Moodle and the paragraphs of a
holistic guide all have this shape.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate, takewhile

from graphs.rubrics import build
from graphs.rubrics.groups import _heading_note, _same, _totalled
from graphs.rubrics.headings import LEVEL_WORD
from graphs.rubrics.lines import Line, in_order, read_lines
from graphs.rubrics.points import written
from graphs.rubrics.schema import Criterion, Rubric

_CANVAS = re.compile(r"linked to a Learning Outcome|^Criteria\s+Ratings\s+P|^Total Points:", re.MULTILINE)
_KEY = re.compile(r"\b(?:grad(?:e|ing) (?:scale|key|boundar|conversion)|letter grade|conversion (?:table|chart))", re.I)
_TITLE = re.compile(r"\b(?:rubric|essay|assignment|paper|guide|scheme)\b", re.IGNORECASE)
_MOST_PROSE = 3  # lines for each criterion, in a rubric that has weights and no levels


@dataclass
class _Part:
    heading: Line | None = None
    about: list[str] = field(default_factory=list)
    levels: list[Line] = field(default_factory=list)
    weight: str = ""
    closed: bool = False

    @property
    def name(self) -> str:
        return (self.heading.name or self.heading.text).rstrip(":") if self.heading else ""

    @property
    def worth(self) -> float:
        return (self.heading.top if self.heading else 0) or max((level.top for level in self.levels), default=0)

    def criterion(self, name: str) -> Criterion:
        levels = [build.level(line.points, line.name, line.words) for line in self.levels if line.points]
        unit = "%" if self.heading and "%" in self.heading.text else " points"
        stated = written(self.heading.top) + unit if self.heading and self.heading.points else ""
        about = " ".join([self.heading.words if self.heading else "", *self.about])
        return build.criterion(name, levels, self.weight or stated, about)


def from_outline(texts: list[str]) -> list[Rubric]:
    """Empty unless every level finds its place, so that a doubtful text goes to the model."""
    lines = read_lines(texts)
    lines = _words_after_points(_without_echoes(lines) if _CANVAS.search("\n".join(texts)) else lines)
    parts = _parts([line for line in lines if line.role not in ("total", "penalty")])
    total = next((line.top for line in reversed(lines) if line.role == "total" and line.points), None)
    pointed = [part for part in parts if part.levels or part.weight or part.worth]
    groups = [part for n, part in enumerate(parts) if (part.weight or part.worth) and _is_group(parts[n:])]
    if total and _same(total, sum(part.worth for part in pointed if not _KEY.search(part.name))):
        groups = []  # the total counts them
    scored = [part for part in pointed if not any(part is group for group in groups)]
    scored = [part for part in scored if not _KEY.search(part.name)] or scored
    if not _is_whole(scored, lines) or any('\t"' in text for text in texts):  # a spreadsheet's cell of several lines
        return []
    # A title's points are those of all the criteria, and a group's only of some.
    is_first_group = (
        groups
        and groups[0] is parts[0]
        and not _TITLE.search(parts[0].name)
        and parts[0].worth < sum(part.worth for part in scored)
    )
    title = parts[0].name if parts[0] is not scored[0] and not is_first_group else ""
    if (
        len(scored) == 1
        and not title
        and (not scored[0].name or (scored[0].heading is lines[0] and not scored[0].heading.points))
    ):
        title, criteria = scored[0].name, [scored[0].criterion("Overall")]
    else:
        criteria = [part.criterion(part.name or "Overall") for part in scored]
    notes = [build._left_out(line.text, "penalties are not applied") for line in lines if line.role == "penalty"]
    notes += [
        _heading_note(part.name)
        if any(part is group for group in groups)
        else build._left_out(part.name, "it is a key to the grades" if part.levels else "it has no points of its own")
        for part in parts[0 if is_first_group else 1 :]
        if part.name and not any(part is other for other in scored)
    ]
    return [_totalled(title, criteria, notes, total)]


def _without_echoes(lines: list[Line]) -> list[Line]:
    """Canvas ends each criterion with its top points again."""
    kept, tops = [], list[float]()
    for line in lines:
        if line.is_bare and tops and line.top == max(tops):
            line = Line("weight", line.text, words=written(line.top))
        tops = [*tops, line.top] if line.role == "level" else tops if line.role == "words" else []
        kept.append(line)
    return kept


def _words_after_points(lines: list[Line]) -> list[Line]:
    """Moodle puts each level's words above its points, which shows at the last level."""
    bare = [n for n, line in enumerate(lines) if line.is_bare and not line.name]
    if len(bare) < 2 or any(line.role == "words" for line in lines[bare[-1] + 1 : bare[-1] + 2]):
        return lines
    above = min(
        len(list(takewhile(lambda line: line.role == "words", reversed(lines[max(n - 3, 0) : n])))) for n in bare
    )
    moved = list(lines)
    for n in bare:
        moved[n - above : n + 1] = [_described(lines[n], lines[n - above : n]), *[Line("total", "")] * above]
    return moved


def _described(level: Line, lines: list[Line]) -> Line:
    texts = [line.text for line in lines]
    if (
        texts
        and not level.name
        and not level.words
        and lines[0].is_title
        and (texts[1:] or LEVEL_WORD.fullmatch(texts[0]))
    ):
        level, texts = replace(level, name=texts[0]), texts[1:]
    return replace(level, words=" ".join([level.words, *texts]).strip())


def _parts(lines: list[Line]) -> list[_Part]:
    parts, waiting = [_Part()], list[Line]()
    for line in lines:
        if line.role == "words":
            waiting.append(line)
            continue
        part = parts[-1]
        if line.role != "heading" and (at := _name_among(waiting, part, line)) is not None:
            _describe(part, waiting[:at])
            parts.append(part := _Part(waiting[at]))
            waiting = waiting[at + 1 :]
        _describe(part, waiting)
        waiting = []
        if line.role == "heading":
            parts.append(_Part(line))
        elif line.role == "weight":
            part.weight, part.closed = line.words, bool(part.levels)
        else:
            part.levels.append(line)
    _describe(parts[-1], waiting)
    for part in parts:
        _find_weight(part)
    first, *others = parts
    if first.about and not first.levels and Line("words", first.about[0]).is_title:
        first.heading = Line("heading", first.about[0])
    return parts if first.heading or first.levels else others


def _name_among(waiting: list[Line], part: _Part, line: Line) -> int | None:
    """Which of the lines above a level names a new criterion, where nothing marks it as a heading."""
    titles = [n for n, above in enumerate(waiting) if above.is_title]
    if part.closed:
        return 0 if waiting else None
    if not part.levels:
        is_open = part.heading is None or (part.heading.rank == 1 and not part.heading.points)
        return titles[-1] if titles and is_open else None
    if part.levels[-1].is_bare:  # short lines may be that level's words
        goes_on = line.role == "weight" or in_order([level.top for level in (*part.levels, line)])
        titles = [] if goes_on else [n for n in titles if n or part.levels[-1].name]
    else:
        titles = [n for n in titles if not waiting[n].bullet or not part.levels[-1].bullet]
    return titles[-1] if titles else None


def _describe(part: _Part, lines: list[Line]) -> None:
    if part.levels and not part.closed:
        part.levels[-1] = _described(part.levels[-1], lines)
    else:
        part.about += [line.text for line in lines]


def _find_weight(part: _Part) -> None:
    """A number with no words, before or after levels that have some, is what the criterion is worth."""
    wordless = [n for n, level in enumerate(part.levels) if not level.words and not level.name]
    if len(part.levels) > 2 and wordless in ([0], [len(part.levels) - 1]):
        lone = part.levels[wordless[0]]
        if lone.top >= max(level.top for level in part.levels if level is not lone):
            part.weight = written(part.levels.pop(wordless[0]).top)


def _is_group(parts: list[_Part]) -> bool:
    """A title or a section, whose points are those of the criteria under it."""
    part, *below = parts
    if part.levels or not below or not part.heading:
        return False
    outranks = part.heading.rank and below[0].heading and (below[0].heading.rank or 7) > part.heading.rank
    # "Argument (50%)" also equals the two of 25% after it, so the sum alone does not show it.
    unlike = below[0].levels or (below[0].heading and _form(below[0].heading) != _form(part.heading))
    adds_up = part.worth in accumulate(other.worth for other in below) and part.worth != below[0].worth
    return bool(outranks or (adds_up and (unlike or _TITLE.search(part.name))))


def _form(heading: Line) -> tuple[bool, bool]:
    return heading.bullet, bool(heading.words)


def _is_whole(parts: list[_Part], lines: list[Line]) -> bool:
    if not parts or any("\t" in line.words or (line.role == "heading" and line.text.count("\t") > 1) for line in lines):
        return False
    for part in parts:
        tops = list(dict.fromkeys(level.top for level in part.levels))
        if not in_order(tops) or len(tops) < len(part.levels) - 1 or (len(parts) > 1 and not part.name):
            return False
        # "50% Argument" and "30% Style" look like levels, but they add up.
        totals = {line.top for line in lines if line.role == "total"} | {100} - {max(tops, default=0)}
        if len(tops) > 1 and sum(level.top for level in part.levels) in totals and len(parts) == 1 and 0 not in tops:
            return False
        if len(tops) < len(part.levels) and "%" in part.levels[0].text:
            return False
    if any(len(part.levels) > 1 for part in parts):
        return True
    return len(parts) > 1 and sum(line.role == "words" for line in lines) <= _MOST_PROSE * len(parts)
