"""A rubric as plain text that a teacher can correct, and that reads back to the same rubric."""

import re
from dataclasses import dataclass, field
from typing import get_args

from graphs.rubrics import build
from graphs.rubrics.points import MOST_POINTS, POINTS, UNIT, points_of, split_weight, written
from graphs.rubrics.schema import Criterion, Level, Rubric, Trait
from storage.documents import one_line
from storage.errors import Refused

_HEADING = re.compile(r"(#{1,3}) ?([^#].*|(?<= ).*)")
_FIELD = re.compile(r"(weight|about|trait|marked by) ?: ?(.*)", re.IGNORECASE)
_LEVEL = re.compile(
    rf"(?:[-*•] ?)?{POINTS}{UNIT}?(?: ?\((?P<name>.*?)\))?(?:(?: ?:| [-–—]) ?(?P<description>.*))?", re.IGNORECASE
)


def as_text(rubric: Rubric) -> str:
    """Returns the rubric in the text form."""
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
    """The lines under one criterion's heading."""

    name: str
    fields: dict[str, str] = field(default_factory=dict)
    levels: list[Level] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # list items that are not levels
    has_prose: bool = False

    def add(self, line: str) -> None:
        if match := _FIELD.fullmatch(line):
            self.fields[match[1].lower()] = match[2]
        elif match := _LEVEL.fullmatch(line):
            name = re.sub(r"\)\\(?=\\* ?[-–—:])", ")", match["name"] or "")
            self.levels.append(build.level(points_of(match), name, match["description"] or ""))
        elif re.match(r"[-*•\d]", line):
            self.strays.append(line)
        elif self.levels:
            self.has_prose = True
            last = self.levels[-1]
            self.levels[-1] = last.model_copy(update={"description": f"{last.description} {line}".strip()})
        else:
            self.has_prose = True
            self.fields["about"] = f"{self.fields.get('about', '')} {line}"

    def is_whole(self) -> bool:
        """Returns whether the section has points, and no line that is not of the form."""
        has_years = any(level.points > MOST_POINTS for level in self.levels)
        return bool(self.levels or "weight" in self.fields) and not (self.strays or self.has_prose or has_years)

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
    """Returns the rubrics in the text form, or none if the text is in another. Raises `Refused` for a slip in it."""
    rubrics: list[tuple[str, list[str], list[_Section]]] = [("", [], [])]
    for line in filter(None, map(one_line, text.splitlines())):
        heading, (_, above, sections) = _HEADING.fullmatch(line), rubrics[-1]
        if heading and heading[1] == "#":
            rubrics.append((heading[2], [], []))
        elif heading:
            sections.append(_Section(heading[2]))
        elif sections:
            sections[-1].add(line)
        elif not line.startswith("Note:"):
            above.append(line)
    sections = [section for *_, group in rubrics for section in group]
    is_printed = any("weight" in s.fields and s.levels for s in sections)
    is_whole = all(s.is_whole() for s in sections) and not any(above for _, above, _ in rubrics)
    if not is_printed and not is_whole:
        return []
    return [
        build.rubric(
            title,
            [section.criterion() for section in group],
            [build.left_out(line, "it is under no criterion") for line in above],
        )
        for title, above, group in rubrics
        if group
    ]
