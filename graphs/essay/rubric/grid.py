"""A teacher's own table: levels across or down, with points in the headings or the cells."""

import re
from collections.abc import Iterator
from itertools import dropwhile, zip_longest

from graphs.essay.rubric import build
from graphs.essay.rubric.exports import Rows
from graphs.essay.rubric.points import points_alone, points_in_cell, points_in_heading, split_weight
from graphs.essay.rubric.schema import Criterion, Level, Rubric
from storage.errors import Refused


def _label(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{words})s?(?: ?\(.*\)| ?%)?:?", re.IGNORECASE)


_NAME = _label(r"criteri(?:a|on)(?: name)?|categor(?:y|ie)|trait|dimension|aspect|skill|component|element|area")
_WEIGHT = _label(r"weight(?:ing|age)?|%|percent(?:age)?|% of \w+|share|multiplier|worth")
_POINTS = _label(
    r"(?:max(?:imum|\.)? |total |possible )?(?:point|pt|mark|score)(?:s? (?:possible|available))?|max|out of"
)
_LEVEL = _label(r"level(?: name)?|rating|band|grade|performance(?: level)?|label")
_ABOUT = _label(r"(?:criteri(?:a|on) |level )?descript(?:ion|or)|detail|definition|expectation|what .*")
_UNUSED = _label(r"(?:teacher'?s? )?(?:comment|note|feedback)|(?:\w+ )?(?:earned|awarded)|your \w+|total|#|no\.?|id")
_TOTAL = re.compile(r"(?:grand |sub)?total\b(?:\W|\d|points?|score|marks?|possible)*|sum|final (?:grade|mark)", re.I)
_LEVEL_WORD = re.compile(
    r"\W*(?:[\d.,–-]+\W*)?(?:excellent|outstanding|exemplary|exceptional|superior|advanced|proficient|(?:very )?good|fair"
    r"|poor|weak|strong|(?:un)?satisfactory|(?:in)?adequate|developing|emerging|beginning|novice|basic|average|competent"
    r"|accomplished|(?:un)?acceptable|(?:exceeds|meets|approaching|below|above|needs)(?: \w+)?|pass|fail|merit"
    r"|distinction|level \d+|[a-f][+-]?|\d+)(?:\W|\d|points?|pts?|marks?)*",
    re.IGNORECASE,
)


def grids(title: str, rows: Rows) -> list[Rubric]:
    """Empty if the table is not shaped like a rubric. Raises `Refused` if it is one with a fault."""
    found = [(heading, criteria) for heading, part in _parts(rows) if (criteria := _either_way(part))]
    # A line above a lone table is as likely a date or a course's name as its title.
    return [
        build.rubric(heading if heading and (len(found) > 1 or "rubric" in heading.lower()) else title, criteria)
        for heading, criteria in found
    ]


def _filled(row: list[str]) -> int:
    return len({*row} - {""})


def _parts(rows: Rows) -> Iterator[tuple[str, Rows]]:
    """Each table in a sheet, and its title. A header that only repeats, as on a new page, starts none."""
    widest = max(map(_filled, rows))
    title, part = "", list[list[str]]()
    for row in rows:
        is_header = _filled(row) > 1 and part and (row == part[0] or _NAME.fullmatch(row[0]))
        if not part and _filled(row) < max(2, min(3, widest - 1)) and (row[0] or _filled(row) == 1):
            title = title or next(filter(None, row))
        elif is_header and _filled(part[-1]) == 1 and len(part) > 2:
            yield title, part[:-1]
            title, part = next(filter(None, part[-1])), [row]
        elif not part or row != part[0]:
            part.append(row)
    if len(part) > 1:
        yield title, part


def _either_way(rows: Rows) -> list[Criterion]:
    rows = [row for row in rows if not _TOTAL.fullmatch(next(filter(None, row)))]
    columns = [list(column) for column in zip(*rows, strict=True) if any(column)]
    if len(columns) < 2 or len(rows) < 2:
        return []
    rows = [list(row) for row in zip(*columns, strict=True)]
    if listed := _row_for_each_level(rows):
        return listed
    down = _level_likeness(columns[0]) > _level_likeness(rows[0]) and not _NAME.fullmatch(rows[0][1])
    if not down:
        return _across(rows)
    return _across([list(c) for c in zip(*(row for row in rows if any(row[1:])), strict=True)])


def _level_likeness(cells: list[str]) -> float:
    """How much a table's first row or column reads like a list of levels."""
    rest = [cell for cell in cells[1:] if cell]
    numbering = [cell.rstrip(".") for cell in rest] == [str(n + 1) for n in range(len(rest))] and _UNUSED.match(
        cells[0]
    )
    like = sum(1 if _LEVEL_WORD.fullmatch(cell) else 0.4 * bool(points_in_cell(cell)) for cell in rest)
    labels = sum(bool(label.fullmatch(cell)) for cell in rest for label in (_WEIGHT, _POINTS))
    return 0 if numbering else like / max(len(rest), 1) + 0.5 * bool(labels and not _LEVEL.fullmatch(cells[0]))


def _column(header: list[str], *labels: re.Pattern[str]) -> int | None:
    return next((n for label in labels for n, cell in enumerate(header) if label.fullmatch(cell)), None)


def _cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column]


def _row_for_each_level(rows: Rows) -> list[Criterion]:
    """Criterion, points and description columns, in which a criterion's name repeats or is left blank."""
    header, *body = (row for row in rows if _filled(row) > 1)
    name, points = _column(header, _NAME), _column(header, _POINTS)
    if name is None or points is None or len({row[name] for row in body} - {""}) == len(body):
        return []
    title, about, weight = (_column(header, label) for label in (_LEVEL, _ABOUT, _WEIGHT))
    if any(n not in (name, points, title, about, weight) and not _UNUSED.fullmatch(h) for n, h in enumerate(header)):
        return []
    groups: dict[str, Rows] = {}
    current = ""
    for row in body:
        groups.setdefault(current := row[name] or current, []).append(row)
    criteria = []
    for label, group in groups.items():
        levels = [build.exact_level(label, row[points], _cell(row, title), _cell(row, about)) for row in group]
        criteria.append(_criterion(label, levels, _cell(group[0], weight), ""))
    return criteria


def _across(rows: Rows) -> list[Criterion]:
    header, *body = rows
    while body and _extends_header(body[0]):
        header = [f"{a}\n{b}".strip() if n else a for n, (a, b) in enumerate(zip(header, body.pop(0), strict=True))]
    body = [row for row in body if not _UNUSED.fullmatch(row[0])]
    name = _column(header, _NAME) or int(not any(header[:2]) and not any(points_in_cell(row[1]) for row in body))
    valued = [cell if any(row[n] for row in body) else "" for n, cell in enumerate(header)]
    weight, about = _column(valued, _WEIGHT, _POINTS), _column(header, _ABOUT)
    weight = None if weight == name else weight
    others = (_WEIGHT, _POINTS, _ABOUT, _UNUSED)
    scale = {n: h for n, h in enumerate(header) if n > name and not any(label.fullmatch(h) for label in others)}
    body = [row for row in body if _filled(row) > 1] or body  # a lone cell heads a section, unless the grid is blank
    drafts = [(row, _levels(row[name], [(heading, row[n]) for n, heading in scale.items()])) for row in body]
    if not any(levels for _, levels in drafts):
        if sum(bool(_LEVEL_WORD.fullmatch(heading)) for heading in scale.values()) > 1:
            example = next(filter(None, scale.values()))
            raise Refused(f"This rubric's levels have no points. Add them to the headings, as in “{example} (4)”.")
        if not any(_cell(row, weight) or split_weight(row[name])[1] for row in body) or len(scale) > 1:
            return []
        about = next(iter(scale), None) if about is None else about
    if len(drafts) == 1 and (_ABOUT.fullmatch(body[0][name]) or _NAME.fullmatch(body[0][name])):
        return [build.criterion("Overall", drafts[0][1])]
    weights = _weights([_cell(row, weight) for row in body])
    return [
        _criterion(row[name], levels, share, _cell(row, about))
        for (row, levels), share in zip(drafts, weights, strict=True)
    ]


def _extends_header(row: list[str]) -> bool:
    """A second line of headings: the levels' points under their names, or the other way round."""
    cells = [cell for cell in row[1:] if cell]
    labelled = not row[0] or any(label.fullmatch(row[0]) for label in (_POINTS, _LEVEL, _NAME))
    return labelled and len(cells) > 1 and all(len(cell) <= 30 for cell in cells)


def _levels(criterion: str, cells: list[tuple[str, str]]) -> list[Level]:
    """A row's own points come before the headings'."""
    used = [(heading, cell) for heading, cell in cells if cell.strip("-–—") and cell.lower() != "n/a"]
    own = [points for _, cell in used if (points := points_in_cell(cell))]
    headed = [(points, cell) for heading, cell in cells if (points := points_in_heading(heading))]
    if own and len(own) == len(used) and (len(own) > 1 or not headed):
        names = [p.rest if (p := points_in_heading(heading)) else heading for heading, _ in used]
        return [build.level(p, "" if _LEVEL.fullmatch(n) else n, p.rest) for p, n in zip(own, names, strict=True)]
    if headed or own:
        for heading, cell in used:
            if not points_in_heading(heading) and (headed or not points_in_cell(cell)):
                raise Refused(
                    f"“{criterion}” has no points for “{(heading or cell)[:40]}”. "
                    "Put them in the level's heading or in its cell, as in “(4 points)”."
                )
    return [build.level(points, points.rest, cell) for points, cell in headed]


def _weights(cells: list[str]) -> list[str]:
    """A spreadsheet saves 30% as 0.3."""
    shares = [points.top for cell in cells if "%" not in cell and (points := points_alone(cell))]
    if len(shares) == len(cells) > 1 and 0.95 < sum(shares) < 1.05:
        return [f"{share * 100:g}" for share in shares]
    return cells


def _criterion(label: str, levels: list[Level], weight: str, about: str) -> Criterion:
    label, stated = split_weight(label)
    name, _, more = label.partition("\n")
    if more[:1].islower() or name.endswith(("&", "/", ",", " and", " of")):  # a name that was only wrapped
        name, more = label, ""
    return build.criterion(name.rstrip(": "), levels, weight or stated, f"{more} {about}")


def rectangle(rows: Rows) -> Rows:
    """Without empty rows or a margin of empty columns, and all of one width."""
    columns = dropwhile(lambda column: not any(column), zip_longest(*filter(any, rows), fillvalue=""))
    return [list(row) for row in zip(*columns, strict=True)]
