"""The sheets that Canvas and Google Classroom export."""

import re
from collections import defaultdict
from itertools import zip_longest

from graphs.rubrics import build
from graphs.rubrics.headings import TOTAL
from graphs.rubrics.rows import Rows
from graphs.rubrics.schema import Criterion, Level, Rubric
from storage.text.words import folded_words


def canvas(rows: Rows) -> list[Rubric]:
    """Returns the rubrics of a Canvas sheet: a row for each criterion, three columns a rating, perhaps no header."""
    headers = ([re.sub(r"[\s_]+", " ", cell.lower()).replace("criterion", "criteria") for cell in row] for row in rows)
    at, header = next(
        ((n, row) for n, row in enumerate(headers) if {"criteria name", "rating points"} <= {*row}), (0, [])
    )
    body = [row for row in rows[at:] if sum(map(bool, row)) > 1 and not TOTAL.fullmatch(row[0])]
    if header:
        body = [row for row in body if row != rows[at]]
    elif body := [row for row in body if len(row) > 3 and row[2].lower() in ("true", "false")]:
        header = ["criteria name", "criteria description", "criteria enable range"]
        header += ["rating points", "rating name", "rating description"] * (len(body[0]) // 3)
    rubrics: dict[str, list[Criterion]] = {}
    title = ""
    for row in body:
        cells: dict[str, list[str]] = defaultdict(list)
        for heading, cell in zip(header, row, strict=False):
            cells[heading].append(cell)
        title = "".join(cells["rubric name"]) or title
        title = next((known for known in rubrics if folded_words(known) == folded_words(title)), title)
        rubrics.setdefault(title, []).append(_canvas_criterion(cells))
    return [build.rubric(title, criteria) for title, criteria in rubrics.items()]


def _canvas_criterion(cells: dict[str, list[str]]) -> Criterion:
    name = cells["criteria name"][0]
    levels = _levels(name, cells["rating points"], cells["rating name"], cells["rating description"])
    if "".join(cells["criteria enable range"]).lower() in ("true", "yes", "1"):  # each reaches down to the next
        floors = [max((o.points for o in levels if o.points < level.points), default=None) for level in levels]
        levels = [level.model_copy(update={"min_points": floor}) for level, floor in zip(levels, floors, strict=True)]
    return build.criterion(name, levels, description=" ".join(cells["criteria description"]))


def classroom(rows: Rows) -> list[Rubric]:
    """Returns the rubric of a Classroom sheet: each criterion in column A, over rows of points, names and words."""
    start = next((n for n, row in enumerate(rows[:6]) if re.fullmatch(r"v\d\.\d-\w+", row[0])), None)
    if start is None:
        return []
    groups: list[tuple[list[str], Rows]] = []
    for label, *cells in rows[start + 1 :]:
        if not groups or (label and groups[-1][1]):
            groups.append(([], []))
        if label:
            groups[-1][0].append(label)
        if any(cells):
            groups[-1][1].append(cells)
    criteria = []
    for labels, (points, *words) in (group for group in groups if group[1]):
        title, *description = labels or [""]
        if len(words) == 1 and max(map(len, words[0])) > 30:  # the row of names was left empty
            words.insert(0, [])
        criteria.append(build.criterion(title, _levels(title, points, *words[:2]), description=" ".join(description)))
    return [build.rubric("", criteria)]


def _levels(criterion: str, points: list[str], *words: list[str]) -> list[Level]:
    cells = zip_longest(points, *words, fillvalue="")
    return [build.exact_level(criterion, value, *texts) for value, *texts in cells if value or any(texts)]
