"""A teacher's own table: levels across or down, with points in the headings or the cells."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations, takewhile
from statistics import mode
from unicodedata import normalize

from graphs.rubrics import build
from graphs.rubrics.groups import without_group_headings
from graphs.rubrics.headings import (
    ABOUT,
    BONUS,
    LENGTH,
    LEVEL,
    LEVEL_WORD,
    NAME,
    NUMBERING,
    PENALTY,
    POINTS,
    QUANTITY,
    TOTAL,
    UNUSED,
    WEIGHT,
    level_rank,
    runs_upward,
)
from graphs.rubrics.points import (
    MOST_POINTS,
    NUMBER,
    SPOILED_RANGE,
    OpenBand,
    number,
    points_alone,
    points_in_cell,
    points_in_heading,
    split_weight,
    weight_of,
)
from graphs.rubrics.rows import Rows
from graphs.rubrics.schema import Criterion, Level, Rubric
from storage.documents import one_line
from storage.errors import Refused

_OVER_LEVELS = re.compile(r"(?i)(?:\w+ )?(?:levels?|ratings?|scale)(?: of \w+)?")  # a heading merged across them
_SAYS_POINTS = re.compile(r"(?i)\d\+? ?(?:points?|pts?|marks?)\b")
_SAYS_LEVELS = re.compile(r"(?i)criteri|score|point|pts|mark|level|band|grade|rating|scale")
_NUMBERED_LEVEL = re.compile(r"(?i)(?:level|band) ?\d")
_BELOW_ZERO = re.compile(r"\(?[-−–]\d")
_HUNDREDS = re.compile(r"\d{3}")
_FIGURES = re.compile(r"\d[\d,.+ –-]*")
_COUNTED = re.compile(rf"(?i){_FIGURES.pattern}(?:page|word|paragraph|source|minute|slide)s?")


def grids(title: str, rows: Rows, indented: Collection[str]) -> list[Rubric]:
    """Returns the table's rubrics, or none if it is not shaped like one. Raises `Refused` for one with a fault."""
    found = [(heading, part, criteria) for heading, part in _parts(rows) if (criteria := _either_way(part))]
    # A line above a lone table is as likely a date or a course's name as its title.
    return [
        without_group_headings(
            heading if heading and (len(found) > 1 or "rubric" in heading.lower()) else title,
            criteria,
            _rows_left_out(part, criteria),
            _total(part, criteria),
            indented,
        )
        for heading, part, criteria in found
    ]


def _total(rows: Rows, criteria: list[Criterion]) -> float | None:
    """Returns what the table says that its criteria add up to."""
    totals = [row for row in rows[1:] if TOTAL.fullmatch(next(filter(None, row)))]
    in_percent = any("%" in cell for row in rows if row not in totals for cell in row)
    lines = [
        [number(n) for cell in row if in_percent or "%" not in cell for n in re.findall(NUMBER, cell)]
        for row in totals
        if not next(filter(None, row)).lower().startswith("sub")
    ]
    if not lines or not any(lines[-1]):
        return None
    # The row may also total each level, or its shares as 1, and each section may have a row of its own.
    figures = [*lines[-1], *(100 for n in lines[-1] if n == 1), sum(max(line, default=0) for line in lines)]
    worth, tops = sum(c.weight for c in criteria), sum(c.max for c in criteria)
    return (
        worth if any(build.same_points(figure, one) for figure in figures for one in (worth, tops)) else max(lines[-1])
    )


def _why_no_criterion(row: list[str], rows: Rows) -> str:
    """Returns why a row of the table is no criterion, or nothing if it may be one."""
    name, cells = row[0].partition("\n")[0], [cell for cell in row[1:] if cell]
    if not cells or NAME.fullmatch(name) or LEVEL_WORD.fullmatch(name):
        return ""
    only_takes_away = sum(bool(_BELOW_ZERO.match(cell)) for cell in cells) > 1 and _most_points(row) <= 0
    if BONUS.search(name) or PENALTY.match(name) or only_takes_away:
        return build.NO_ADJUSTMENTS
    worth = cells[0] if len(cells) == 1 else _cell(row, _column(rows[0], POINTS, WEIGHT))
    if _SAYS_POINTS.search(worth) or "%" in worth:
        return ""
    no_points = f"“{worth[:40]}” does not look like points. If it is, write “pts” after it"
    if _states_a_quantity(name, worth, row, rows):
        return no_points
    if not _HUNDREDS.search(worth):
        return ""
    # A bare number in the hundreds or more is no points if it is out of scale with the other rows.
    own = _most_points(row)
    rest = [_most_points(other) for other in rows if other != row and not TOTAL.fullmatch(other[0])]
    is_a_length = LENGTH.search(name) and (max(rest, default=0) < 100 or own > sum(rest))
    return no_points if sum(rest) and (is_a_length or own > max(MOST_POINTS, 5 * sum(rest))) else ""


def _names_first(rows: Rows) -> Rows:
    """Returns the table with the column of criteria in front, wherever its header has that."""
    at = _column(rows[0], NAME) or 0
    return [[row[at], *row[:at], *row[at + 1 :]] for row in rows]


def _states_a_quantity(name: str, worth: str, row: list[str], rows: Rows) -> bool:
    """Returns whether the row says how much to write, as "Page limit, 5" does. One that the total counts does not."""
    if not (_COUNTED.fullmatch(worth) or (QUANTITY.search(name) and _FIGURES.fullmatch(worth))) or _filled(row) > 3:
        return False
    stated = [_most_points(other) for other in rows if TOTAL.fullmatch(other[0])]
    return sum(_most_points(other) for other in rows[1:] if not TOTAL.fullmatch(other[0])) not in stated


def _most_points(row: list[str]) -> float:
    return max((points.top for cell in row[1:] if (points := points_in_cell(cell))), default=0)


def _rows_left_out(rows: Rows, criteria: list[Criterion]) -> list[str]:
    """Returns a note for each row that is no criterion, and each row of one cell, which may be one never filled in."""
    read = " ".join(f"{c.name} {c.description} {' '.join(level.description for level in c.levels)}" for c in criteria)
    lone = [one_line(next(filter(None, row))) for row in rows if _filled(row) == 1]
    named = _names_first(rows)
    return [build.left_out(row[0], why) for row in named if (why := _why_no_criterion(row, named))] + [
        build.left_out(cell, "its row has nothing else in it")
        for cell in lone
        if split_weight(cell)[0] not in read and not TOTAL.fullmatch(cell) and not UNUSED.fullmatch(cell)
    ]


def _filled(row: list[str]) -> int:
    return len({*row} - {""})


def _parts(rows: Rows) -> Iterator[tuple[str, Rows]]:
    """Yields each table in a sheet, and its title. A header that only repeats, as on a new page, starts none."""
    widest = max(map(_filled, rows))
    title, part = "", list[list[str]]()
    for row in rows:
        is_header = _filled(row) > 1 and part and (row == part[0] or NAME.fullmatch(row[0]))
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
    """Returns the criteria of a table whose levels run across, run down or have a row each."""
    named = _names_first(rows)
    rows = [row for row in named if not TOTAL.fullmatch(next(filter(None, row))) and not _why_no_criterion(row, named)]
    columns = [list(column) for column in zip(*rows, strict=True) if any(column)]
    if len(columns) < 2 or len(rows) < 2:
        return []
    columns.sort(key=lambda column: not NAME.fullmatch(column[0]))
    rows = [list(row) for row in zip(*columns, strict=True)]
    if listed := _row_for_each_level(rows):
        return listed
    if header := _missing_header(rows):
        return _either_way([header, *rows]) if header[0] else _across([header, *rows])
    down = _level_likeness(columns[0]) > _level_likeness(rows[0])
    if not down:
        return _across(rows)
    if rows[0][0] and not _SAYS_LEVELS.search(rows[0][0]) and columns[0][1:3] == ["1", "2"]:
        return []  # rows that are only numbered, such as the weeks of a schedule
    return _across([list(c) for c in zip(*(row for row in rows if any(row[1:])), strict=True)])


def _missing_header(rows: Rows) -> list[str]:
    """Returns the header to supply where the first row is already a criterion or a level."""
    corner, *first = rows[0]
    if not corner or any(label.fullmatch(corner) for label in (NAME, LEVEL, POINTS)):
        return []
    if len(first) == 1 and all(points_alone(row[0]) for row in rows):
        return ["Score", "Description"]
    if len(first) <= 2 and all(points_alone(row[-1]) for row in rows) and not points_alone(rows[0][-2]):
        return ["", *["Description"] * (len(first) - 1), "Points"]
    pointed = all(points_in_cell(cell) for row in rows[:2] for cell in row[1:] if cell)
    return [""] * len(rows[0]) if pointed and not all(map(LEVEL_WORD.fullmatch, first)) else []


def _level_likeness(cells: list[str]) -> float:
    """Returns how much a table's first row or column reads like a list of levels."""
    rest = [cell for cell in cells[1:] if cell]
    like = sum(1 if LEVEL_WORD.fullmatch(cell) else 0.4 * bool(points_in_cell(cell)) for cell in rest)
    labels = sum(bool(label.fullmatch(cell)) for cell in rest for label in (WEIGHT, POINTS))
    return like / max(len(rest), 1) + 0.5 * bool(labels and not LEVEL.fullmatch(cells[0]))


def _column(header: list[str], *labels: re.Pattern[str]) -> int | None:
    return next((n for label in labels for n, cell in enumerate(header) if label.fullmatch(cell)), None)


def _cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column]


def _row_for_each_level(rows: Rows) -> list[Criterion]:
    """Returns the criteria of a table with a row for each level, where a name repeats or is left blank."""
    header, *body = [row for row in rows if _filled(row) > 1] or rows
    points, title, weight = _column(header, POINTS), _column(header, LEVEL), _column(header, WEIGHT)
    if points is None and all(points_alone(_cell(row, title)) for row in body):
        points = title
    abouts = [n for n, heading in enumerate(header) if ABOUT.fullmatch(heading)]
    names = [n for n, heading in enumerate(header) if NAME.fullmatch(heading)] or abouts[:-1]
    if not names or points is None or not body:
        return []
    name = max(names, key=lambda n: len({row[n] for row in body} - {""}))
    others = [n for n in range(len(header)) if n not in (*names, *abouts, points, title, weight)]
    if len({row[name] for row in body} - {""}) == len(body) or any(_holds_a_level(header[n], []) for n in others):
        return []
    if sum(not UNUSED.fullmatch(header[n]) and not points_alone(body[0][n]) for n in others) > 1:
        return []
    # Of two columns of words, the levels' has more kinds.
    worded = sorted(
        {*abouts} - {name} or [n for n in others if not UNUSED.fullmatch(header[n])],
        key=lambda n: len({row[n] for row in body}),
    )
    about, summary = worded[-1] if worded else None, worded[0] if worded[1:] else None
    groups: dict[str, Rows] = {}
    current = ""
    for row in body:
        current = normalize("NFKC", row[name]).casefold().rstrip(".:") or current
        groups.setdefault(current, []).append(row)
    criteria = []
    for group in groups.values():
        label = mode([row[name] for row in group if row[name]] or [""])
        titles = ["" if points_alone(_cell(row, title)) else _cell(row, title) for row in group]
        levels = [
            build.exact_level(label, row[points], named, _cell(row, about))
            for row, named in zip(group, titles, strict=True)
        ]
        criteria.append(_criterion(label, levels, _cell(group[0], weight), _cell(group[0], summary)))
    return criteria


def _across(rows: Rows) -> list[Criterion]:
    """Returns the criteria of a table with a row for each criterion and a column for each level."""
    header, *body = rows
    while body and _extends_header(body[0]):
        header = ["" if _OVER_LEVELS.fullmatch(cell) and body[0][n] else cell for n, cell in enumerate(header)]
        header = [f"{a}\n{b}".strip() if n else a for n, (a, b) in enumerate(zip(header, body.pop(0), strict=True))]
    body = [row for row in body if not UNUSED.fullmatch(row[0])]
    name = _name_column(header, body)
    body = _merged_down(body, name)
    valued = [cell if any(row[n] for row in body) else "" for n, cell in enumerate(header)]
    weight, about = _column(valued, WEIGHT, POINTS), _column(header, ABOUT)
    weight = None if weight == name else weight
    others = (WEIGHT, POINTS, ABOUT, UNUSED)
    scale = {
        n: h for n, h in enumerate(header) if n > name and not any(label.fullmatch(h) for label in (NAME, *others))
    }
    levelled = {n: h for n, h in scale.items() if _holds_a_level(h, [row[n] for row in body])}
    has_points = any(points_in_heading(h) or any(points_in_cell(row[n]) for row in body) for n, h in scale.items())
    if has_points and len(levelled) > 1:
        scale = levelled  # other columns are the teacher's own notes
    body = [row for row in body if _filled(row) > 1] or body  # a lone cell heads a section, unless the grid is blank
    # Under headings with points, a bare number among descriptions is one of them: "3" for three sources.
    counts = not all(points_in_cell(row[n]) for row in body for n in scale if row[n])
    cells = [[(heading, row[n]) for n, heading in scale.items()] for row in body]
    worths = [_cell(row, weight) or split_weight(row[name])[1] for row in body]
    owns = [_has_own_points(pairs, worth, counts) for pairs, worth in zip(cells, worths, strict=True)]
    drafts = [(row, _levels(row[name], pairs, own)) for row, pairs, own in zip(body, cells, owns, strict=True)]
    doubts = [not own and _has_numbers(pairs, counts) for pairs, own in zip(cells, owns, strict=True)]
    if not has_points and _names_levels(header[name], cells[0] if cells else []):
        order = -1 if runs_upward(list(scale.values())) else 1
        drafts = [(row, build.even_steps(pairs[::order])) for row, pairs in zip(body, cells, strict=True)]
    if len(scale) == 1 and weight is None and not any(points_in_cell(row[n]) for row in body for n in scale):
        drafts = [(row, []) for row in body]  # one heading with a number in it is no scale
    if not any(levels for _, levels in drafts):
        if not any(worths) or len(scale) > 1:
            return []
        about = next(iter(scale), None) if about is None else about
    if len(drafts) == 1 and (ABOUT.fullmatch(body[0][name]) or NAME.fullmatch(body[0][name])):
        return [_explained(build.criterion("Overall", drafts[0][1]), doubts[0])]
    stated = [(row[name], worth) for row, worth in zip(body, worths, strict=True)]
    weights = _weights(
        stated, required=bool(WEIGHT.fullmatch(_cell(header, weight))) or any("%" in share for _, share in stated)
    )
    return [
        _explained(_criterion(row[name], levels, share, _cell(row, about)), doubt)
        for (row, levels), share, doubt in zip(drafts, weights, doubts, strict=True)
    ]


def _explained(criterion: Criterion, has_counts: bool) -> Criterion:
    """Returns the criterion, with a note if numbers in its cells were not taken for points."""
    note = (
        f"The points of “{criterion.name}” were taken from the headings, as the numbers in its cells look like "
        "counts. If they are points, write “pts” after them."
    )
    return build.with_assumptions(criterion, [note] if has_counts else [])


def _names_levels(corner: str, first_row: list[tuple[str, str]]) -> bool:
    """Returns whether headings with no points are levels: by their names, or as a full grid beside "Criteria"."""
    known = sum(level_rank(heading) is not None or bool(LEVEL_WORD.fullmatch(heading)) for heading, _ in first_row)
    is_full = len(first_row) > 2 and all(heading and cell for heading, cell in first_row)
    return 2 * known > len(first_row) > 1 or (is_full and bool(known or re.match("(?i)criteri", corner)))


def _name_column(header: list[str], body: Rows) -> int:
    """Returns the column of the criteria's names. After a column of groups, it is the one with more names in it."""
    if not any(header[:2]) and not any(points_in_cell(row[1]) for row in body):
        return 1
    labels = (WEIGHT, POINTS, ABOUT, UNUSED)
    leading = takewhile(lambda n: not _holds_a_level(header[n], [row[n] for row in body]), range(1, len(header) - 1))
    options = [0, *(n for n in leading if not any(label.fullmatch(header[n]) for label in labels))]
    rows = [row for row in body if _filled(row) > 1]
    return max(options, key=lambda n: (len({row[n].casefold() for row in rows} - {""}), "criteri" in header[n].lower()))


def _merged_down(body: Rows, name: int) -> Rows:
    """Returns the rows with each nameless one joined to the one above, as under a merged cell."""
    rows: Rows = []
    for row in body:
        if rows and not any(row[: name + 1]):
            rows[-1] = [
                above if cell == above else f"{above}\n{cell}".strip()
                for above, cell in zip(rows[-1], row, strict=True)
            ]
        else:
            rows.append(row)
    return rows


def _holds_a_level(heading: str, cells: list[str]) -> bool:
    return bool(points_in_heading(heading) or LEVEL_WORD.fullmatch(heading) or any(map(points_in_cell, cells)))


def _extends_header(row: list[str]) -> bool:
    """Returns whether the row is a second line of headings, such as the levels' points under their names."""
    cells = [cell for cell in row[1:] if cell]
    labelled = not row[0] or any(label.fullmatch(row[0]) for label in (POINTS, LEVEL, NAME))
    return labelled and len(cells) > 1 and all(len(cell) <= 30 for cell in cells)


def _used(cells: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(heading, cell) for heading, cell in cells if cell.strip("-–—") and cell.lower() != "n/a"]


def _has_numbers(cells: list[tuple[str, str]], counts: bool) -> bool:
    """Returns whether each of a row's cells sets a number apart, as points are written."""
    used = _used(cells)
    own = [points for _, cell in used if (points := points_in_cell(cell))]
    return len(own) >= max(2, len(used)) and (not counts or any(points.rest for points in own))


def _has_own_points(cells: list[tuple[str, str]], worth: str, counts: bool) -> bool:
    """Returns whether a row's points are the numbers in its cells. The headings' points win unless that is plain."""
    if not any(points_in_heading(heading) for heading, _ in cells):
        return True
    if not _has_numbers(cells, counts):
        return False
    used = _used(cells)
    pairs = [(head, own) for h, cell in used if (head := points_in_heading(h)) and (own := points_in_cell(cell))]
    if any(_SAYS_POINTS.search(cell) for _, cell in used) or all(head.top == own.top for head, own in pairs):
        return True
    # "Few errors (0-2)" runs against the headings, and "Many sources (5+)" has no top.
    against = any(
        (a.top - b.top) * (x.top - y.top) < 0 for (a, x), (b, y) in combinations(pairs[: build.MOST_LEVELS], 2)
    )
    if against or any(isinstance(own, OpenBand) for _, own in pairs):
        return False
    return (
        weight_of(worth, 0) == max(own.top for _, own in pairs)
        or not any(own.rest for _, own in pairs)
        or (not counts and all(_NUMBERED_LEVEL.fullmatch(heading) for heading, _ in used))
    )


def _levels(criterion: str, cells: list[tuple[str, str]], own_first: bool) -> list[Level]:
    if date := next((text for pair in cells for text in pair if SPOILED_RANGE.fullmatch(text)), None):
        raise Refused(f"“{date}” looks like points that the spreadsheet made a date. Retype them as in “8 to 10”.")
    used = _used(cells)
    own = [points for _, cell in used if (points := points_in_cell(cell))]
    headed = [(points, cell) for heading, cell in cells if (points := points_in_heading(heading))]
    if own and len(own) == len(used) and own_first:
        names = [p.rest if (p := points_in_heading(heading)) else heading for heading, _ in used]
        return [build.level(p, "" if LEVEL.fullmatch(n) else n, p.rest) for p, n in zip(own, names, strict=True)]
    if negative := next((cell for _, cell in used if headed and _BELOW_ZERO.match(cell)), None):
        raise Refused(
            f"“{criterion}” has “{negative[:40]}” under a heading with points of its own. "
            f"Take the row out if it is a penalty: {build.NO_ADJUSTMENTS}."
        )
    if headed or own:
        for heading, cell in used:
            if not points_in_heading(heading) and (headed or not points_in_cell(cell)):
                raise Refused(
                    f"“{criterion}” has no points for “{(heading or cell)[:40]}”. "
                    "Put them in the level's heading or in its cell, as in “(4 points)”."
                )
    return [build.level(points, points.rest, cell) for points, cell in headed]


def _weights(named: list[tuple[str, str]], required: bool) -> list[str]:
    cells = [cell for _, cell in named]
    if required and "" in cells:
        raise Refused(f"“{named[cells.index('')][0]}” has no weight, though other criteria do. Give it one too.")
    # A spreadsheet saves 30% as 0.3.
    shares = [points.top for cell in cells if "%" not in cell and (points := points_alone(cell))]
    if len(shares) == len(cells) > 1 and 0.95 < sum(shares) < 1.05:
        return [f"{share * 100:g}" for share in shares]
    return cells


def _criterion(label: str, levels: list[Level], weight: str, about: str) -> Criterion:
    label, stated = split_weight(label)
    name, _, more = label.partition("\n")
    if more and NUMBERING.fullmatch(name.rstrip(":. ")):  # "Criterion A", with its name on the next line
        label, _, more = more.partition("\n")
        name = f"{name.rstrip(':. ')}: {label}"
    elif more[:1].islower() or name.endswith(("&", "/", ",", " and", " of")):  # a name that was only wrapped
        name, more = label, ""
    return build.criterion(name.rstrip(": "), levels, weight or stated, f"{more} {about}")
