"""A rubric as plain text that a teacher can correct, and that reads back to the same rubric."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import get_args

from graphs.rubrics import build
from graphs.rubrics.groups import _totalled
from graphs.rubrics.headings import TOTAL
from graphs.rubrics.points import NUMBER, POINTS, UNIT, number, points_of, split_weight, written
from graphs.rubrics.schema import Criterion, Level, Rubric, Trait
from storage.documents import one_line
from storage.errors import Refused

_HEADING = re.compile(r"(#{1,3}) ?([^#].*|(?<= ).*)")
_FIELD = re.compile(r"(weight|about|trait|marked by) ?: ?(.*)", re.IGNORECASE)
_LEVEL = re.compile(
    rf"(?:[-*•] ?)?{POINTS}{UNIT}?(?: ?\((?P<name>.*?)\))?(?:(?: ?:| [-–—]) ?(?P<description>.*))?", re.IGNORECASE
)


def as_text(rubric: Rubric) -> str:
    title = [f"# {one_line(rubric.title)}"] if rubric.title else []
    notes = [f"Note: {one_line(note)}" for note in rubric.notes]  # above the criteria, where nothing is read back
    return "\n\n".join([*title, *notes, *map(_criterion_text, rubric.criteria)]) + "\n"


def _criterion_text(criterion: Criterion) -> str:
    fields = {
        "Weight": written(criterion.weight),
        "About": criterion.description,
        "Trait": criterion.trait,
        "Marked by": "teacher" if criterion.teacher_only else "",
    }
    lines = [f"## {criterion.name}", *(f"{key}: {value}" for key, value in fields.items() if value)]
    return "\n".join(map(one_line, [*lines, *map(_level_text, criterion.levels)]))


def _level_text(level: Level) -> str:
    points = "-".join(written(end) for end in (level.min_points, level.points) if end is not None)
    name = re.sub(r"\)(?=\\* ?[-–—:])", r")\\", level.name)  # so that the name does not seem to end there
    return f"- {points}{f' ({name})' if name else ''}{f': {level.description}' if level.description else ''}"


@dataclass
class _Section:
    name: str
    fields: dict[str, str] = field(default_factory=dict)
    levels: list[Level] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # list items that are not levels
    depth: int = 2

    def add(self, line: str) -> None:
        if match := _FIELD.fullmatch(line):
            self.fields[match[1].lower()] = match[2]
        elif match := _LEVEL.fullmatch(line):
            name = re.sub(r"\)\\(?=\\* ?[-–—:])", ")", match["name"] or "")
            self.levels.append(build.level(points_of(match), name, match["description"] or ""))
        elif re.match(r"[-*•\d]", line):
            self.strays.append(line)
        elif self.levels:
            last = self.levels[-1]
            self.levels[-1] = last.model_copy(update={"description": f"{last.description} {line}".strip()})
        else:
            self.fields["about"] = f"{self.fields.get('about', '')} {line}"

    def criterion(self) -> Criterion:
        if self.strays:
            raise Refused(
                f"Under “{self.name}”, “{self.strays[0][:60]}” is not a level. "
                "Write each as “- 4 (Excellent): what earns it”."
            )
        trait = self.fields.get("trait", "").lower() or None
        if trait and trait not in get_args(Trait):
            raise Refused(f"“{trait}” is not a trait. Remove that line, or use one of: {', '.join(get_args(Trait))}.")
        edited = "weight" in self.fields  # then it is as `as_text` wrote it, and nothing is to be inferred
        name, weight = (self.name, self.fields["weight"]) if edited else split_weight(self.name)
        read = build.criterion(name, self.levels, weight, self.fields.get("about", ""))
        by_teacher = "teacher" in self.fields.get("marked by", "").lower() or (read.teacher_only and not edited)
        return read.model_copy(
            update={"trait": trait, "teacher_only": by_teacher, "levels": self.levels or read.levels}
        )


def from_editable(text: str) -> list[Rubric]:
    """Empty if the text is in some other form. Raises `Refused` if it is in this one, with a slip."""
    rubrics: list[tuple[str, list[_Section]]] = [("", [])]
    total = None
    for line in filter(None, map(one_line, text.splitlines())):
        heading, sections = _HEADING.fullmatch(line), rubrics[-1][1]
        if re.match(r"(?i)\W*(?:grand )?total", line) and TOTAL.fullmatch(line.strip("#* ")):
            total = next(map(number, reversed(re.findall(NUMBER, line))), total)
        if heading and heading[1] == "#":
            rubrics.append((heading[2], []))
        elif heading:
            sections.append(_Section(heading[2], depth=len(heading[1])))
        elif sections:
            sections[-1].add(line)
    rubrics = [(title, [s for s in group if s.levels or not TOTAL.fullmatch(s.name)]) for title, group in rubrics]
    sections = [section for _, group in rubrics for section in group]
    if not any("weight" in s.fields and s.levels for s in sections) and not all(map(_is_whole, sections)):
        return []
    read = [(title, [section.criterion() for section in group]) for title, group in rubrics if group]
    if any("weight" in s.fields for s in sections):
        return [build.rubric(title, criteria) for title, criteria in read]
    if any(not above.levels and above.depth < below.depth for above, below in pairwise(sections)):
        return []  # an outline, with groups or with levels for headings
    return [_totalled(title, criteria, [], total if len(read) == 1 else None) for title, criteria in read]


def _is_whole(section: _Section) -> bool:
    return bool(section.levels or "weight" in section.fields or split_weight(section.name)[1]) and not section.strays
