"""A page's tables: those ruled as a grid, those with rules only across, and those whose rows just line up.

pdfplumber was tried: it finds the grids, but none of the tables that have no upright rules, as most papers' have not.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from storage.documents.formats.pdf.drawing import Box
from storage.documents.formats.pdf.word import Word
from storage.documents.formats.rows import LONGEST_CELL
from storage.documents.structure import CAPTION

Cell = list[Word]
Row = list[Cell]

_NEAR = 3.0  # points, within which rules meet
_MOST_RULES = 3000  # more make a drawing
_CELL_GAP = 0.8  # ems
_LEAST_GAP = 0.5  # ems, between cells that are known to be a table's
_FIGURE = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*[KMB]?")
_LABEL = re.compile(r"\W|[(\[]?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[IVXivx]+)[.)\]]|\d(?:\.\d)*|o")


def grid_tables(words: Sequence[Word], rules: Sequence[Box]) -> Iterator[list[Row]]:
    """The rows of each grid of rules that has words in most of its rows and columns, as a chart's has not."""
    if len(rules) > _MOST_RULES:
        return
    upright = _joined([Box(r.bottom, r.left, r.top, r.right) for r in rules if r.top - r.bottom > r.right - r.left])
    for across, inner in _grids(_level(rules), upright):
        ys = _places(across)
        sides = min(rule.left for rule in across), max(rule.right for rule in across)
        down = [*inner, *(Box(ys[0], x, ys[-1], x) for x in sides)]
        if len(xs := _places(down)) < 3:
            continue
        cells: dict[tuple[int, int], Cell] = defaultdict(list)
        for word in words:
            x, y = (word.left + word.right) / 2, word.baseline + 0.3 * word.size
            if xs[0] < x < xs[-1] and ys[0] < y < ys[-1]:
                # A merged cell's words go to its top left corner.
                left = max((r.bottom for r in down if r.bottom < x and r.left <= y <= r.right), default=xs[0])
                top = min((r.bottom for r in across if r.bottom > y and r.left <= x <= r.right), default=ys[-1])
                cells[-bisect_right(ys, top), bisect_right(xs, left)].append(word)
        rows, columns = (sorted({place[n] for place in cells}) for n in (0, 1))
        is_filled = len(columns) > 1 and 2 * len(columns) >= len(xs) - 1 and 2 * len(rows) >= len(ys) - 1
        grid = [[cells.get((row, column), []) for column in range(1, len(xs))] for row in rows]
        # A table with open sides often has no rule between its rows either.
        is_sure = len(xs) == len(_places(inner)) or (len(grid) > 2 and all(len(by_line(r[0])) < 3 for r in grid))
        if is_filled and is_sure and all(len(cell) <= 2 * LONGEST_CELL for cell in cells.values()):
            yield [part for row in grid for part in _parted(row)]


def _level(rules: Sequence[Box]) -> list[Box]:
    return _joined([rule for rule in rules if rule.top - rule.bottom <= rule.right - rule.left])


def _joined(rules: Sequence[Box]) -> list[Box]:
    """Level rules, with the pieces of each made one. Its height is then in `bottom`."""
    whole: list[Box] = []
    middles = sorted((round((rule.bottom + rule.top) / 2), rule.left, rule.right) for rule in rules)
    for y, left, right in middles:
        if whole and whole[-1].bottom == y and left <= whole[-1].right + _NEAR:
            whole[-1] = whole[-1]._replace(right=max(right, whole[-1].right))
        else:
            whole.append(Box(left, y, right, y))
    return [rule for rule in whole if rule.right - rule.left > 2 * _NEAR]


def _grids(level: list[Box], upright: list[Box]) -> Iterator[tuple[list[Box], list[Box]]]:
    """The sets of level and upright rules that meet."""

    def meets(one: Box, other: Box) -> bool:
        return one.left - _NEAR <= other.bottom <= one.right + _NEAR and (
            other.left - _NEAR <= one.bottom <= other.right + _NEAR
        )

    groups: list[tuple[set[Box], set[Box]]] = []
    for rule in upright:
        across, down = {other for other in level if meets(rule, other)}, {rule}
        for group in [group for group in groups if not across.isdisjoint(group[0])]:
            groups.remove(group)
            across, down = across | group[0], down | group[1]
        groups.append((across, down))
    return ((list(across), list(down)) for across, down in groups if len(_places(list(across))) > 1)


def _places(rules: Sequence[Box]) -> list[float]:
    """Where parallel rules lie, in order. A double rule counts once."""
    places = sorted({rule.bottom for rule in rules})
    return [*places[:1], *(place for before, place in pairwise(places) if place - before > _NEAR)]


def _parted(row: Row) -> Iterator[Row]:
    """The rows between two rules. There are several if a cell is a column of figures, since a figure does not wrap."""
    first_lines = sorted({round(word.baseline) for word in next(filter(None, row))}, reverse=True)
    is_a_column = (
        len(cell) >= len(first_lines)
        and all(_FIGURE.fullmatch(word.text) for word in cell)
        and {round(word.baseline) for word in cell} == set(first_lines)
        for cell in row[1:]
    )
    if len(first_lines) < 2 or not any(is_a_column):
        yield row
        return
    edges = [float("inf"), *((above + below) / 2 for above, below in pairwise(first_lines)), float("-inf")]
    for top, bottom in pairwise(edges):
        yield [[word for word in cell if bottom < word.baseline <= top] for cell in row]


def barred_tables(words: Sequence[Word], rules: Sequence[Box]) -> Iterator[list[Row]]:
    """The rows of each table that lies between three or more level rules of one length."""
    stacks: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for rule in _level(rules) if len(rules) <= _MOST_RULES else []:
        stacks[round(rule.left / _NEAR), round(rule.right / _NEAR)].append(rule)
    for stack in (stack for stack in stacks.values() if len(stack) > 2):
        across = [word for word in words if stack[0].left - _NEAR < word.left < stack[0].right]
        bands = [
            _by_baseline([word for word in across if bottom < word.baseline < top])
            for top, bottom in pairwise(reversed(_places(stack)))
        ]
        for is_tabular, run in groupby(filter(None, bands), _is_tabular):
            table = list(run)
            if is_tabular and len(table) > 1 and sum(len(_cells(line)) > 1 for band in table for line in band) > 1:
                yield from _under_header(table)


def _by_baseline(words: Sequence[Word]) -> list[list[Word]]:
    """These words as the lines that a reader sees, whatever the order in which they are drawn."""
    lines: list[list[Word]] = []
    size = max((word.size for word in words), default=0)
    for word in sorted(words, key=lambda word: -word.baseline):
        if not lines or lines[-1][0].baseline - word.baseline > 0.7 * size:
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _is_tabular(band: list[list[Word]]) -> bool:
    """Whether the lines between two rules are rows, and not a caption or the prose between two tables."""
    rows = [_cells(line) for line in band]
    long = sum(any(len(cell) > 7 for cell in row) for row in rows)
    is_cut = len(rows) == 1 or 3 * sum(len(row) > 1 for row in rows) >= len(rows)
    return is_cut and (2 * long <= len(rows) or len(rows) < 3) and not any(map(_opens_a_caption, band))


def _opens_a_caption(line: list[Word]) -> bool:
    return bool(CAPTION.match(" ".join(word.text for word in line[:3])))


def _under_header(bands: list[list[list[Word]]]) -> Iterator[list[Row]]:
    """The table that these bands make, if it has columns. The lines of its header, or of a wrapped row, are one row."""
    pieces = [[_cut(line, _LEAST_GAP) for line in band] for band in bands]
    body = sorted((line for band in pieces[1:] for line in band if len(line) > 1), key=len)
    columns: list[list[float]] = []  # the left and right of each
    for piece in sorted((piece for line in body[len(body) // 2 :] for piece in line), key=lambda one: one[0].left):
        if not columns or piece[0].left > columns[-1][1]:
            columns.append([piece[0].left, piece[-1].right])
        columns[-1][1] = max(columns[-1][1], piece[-1].right)
    if len(columns) < 2:
        return
    gutters = [(before[1] + after[0]) / 2 for before, after in pairwise(columns)]
    rows: list[Row] = []
    for band in pieces:
        for at, line in enumerate(band):
            row: Row = [[] for _ in columns]
            for piece in line:
                row[bisect_right(gutters, (piece[0].left + piece[0].right) / 2)] += piece
            if at and ((band is pieces[0] and len(band) <= 3) or _carries_on(rows[-1], row)):
                rows[-1] = [start + rest for start, rest in zip(rows[-1], row, strict=True)]
            else:
                rows.append(row)
    yield rows


def _carries_on(above: Row, row: Row) -> bool:
    """Whether a line is the rest of the row above: it fills fewer cells, and none opens as a new one would."""
    filled = [cell for cell in row if cell]
    opens_in_lower_case = all(cell[0].text[:1].islower() for cell in filled)
    is_within = not row[0] and len(filled) == 1 and not _FIGURE.fullmatch(filled[0][0].text)
    return len(filled) < sum(map(bool, above)) and (opens_in_lower_case or is_within)


def aligned_rows(lines: Sequence[list[Word]]) -> dict[int, Row]:
    """The cells of the lines that are a table's rows, by their numbers: those whose gaps line up with a neighbour's."""
    rows = [_cells(line) for line in lines]
    split = [at for at, row in enumerate(rows) if len(row) > 1]
    runs: list[list[int]] = []
    for at in split:
        # A subheading or the rest of a wrapped cell may come between two rows.
        between = lines[runs[-1][-1] + 1 : at] if runs else []
        is_near = runs and len(between) <= 3 and all(_is_within(line, lines[at]) for line in between)
        if is_near and _lines_up(rows[runs[-1][-1]], rows[at]):
            runs[-1].append(at)
        else:
            runs.append([at])
    found = {}
    for run in runs:
        if len(run) > 2 or (len(run) == 2 and all(len(rows[at]) > 2 for at in run)):
            found.update({at: rows[at] for at in range(run[0], run[-1])})
            if run[0] and _is_a_header(header := _cut(lines[run[0] - 1], _LEAST_GAP), rows[run[0]]):
                run.insert(0, run[0] - 1)
                rows[run[0]] = header
            found.update(zip(run, _in_columns([rows[at] for at in run]), strict=True))
    return found


def _is_within(line: list[Word], row: list[Word]) -> bool:
    """Whether a line could lie within the table that has this row, and is no caption or sentence of prose."""
    ends_short = line[-1].right < row[-1].right - row[-1].size and not line[-1].text.endswith(".")
    return ends_short and not _opens_a_caption(line)


def _is_a_header(line: Row, first: Row) -> bool:
    """Whether a line has a few words over each column of figures. Its gaps are often narrower than the rows'."""
    fits = len(line) > 1 and len(first) - len(line) in (0, 1) and all(len(cell) <= 4 for cell in line)
    return fits and 0 < line[0][0].baseline - first[0][0].baseline < 3 * first[0][0].size


def _cells(line: list[Word]) -> Row:
    """A line cut at its wide gaps. Justified prose has wide gaps too, but no narrow ones between its words."""
    size = max(word.size for word in line)
    gaps = [(word.left - before.right) / size for before, word in pairwise(line)]
    if max(gaps, default=0) < _CELL_GAP:
        return [line]
    spaces = sorted(gap for gap in gaps if gap > 0.1)
    is_figures = 2 * sum(bool(_FIGURE.fullmatch(word.text)) for word in line) > len(line)
    is_even = len(spaces) > 1 and spaces[-1] < 1.3 * spaces[0] and spaces[-1] < 4
    least = _CELL_GAP if is_figures else 99 if is_even else max(_CELL_GAP, min(2.5 * spaces[0], 1.8))
    row = _cut(line, least)
    is_an_item = len(row) == 2 and len(row[0]) == 1 and _LABEL.fullmatch(row[0][0].text)
    return [line] if is_an_item and not _FIGURE.fullmatch(row[1][0].text) else row


def _cut(line: list[Word], least: float) -> Row:
    """A line cut at each gap of at least so many ems."""
    row, size = [line[:1]], max(word.size for word in line)
    for before, word in pairwise(line):
        if word.left - before.right >= max(least, _CELL_GAP * word.typewritten) * size:  # its spaces are wide
            row.append([])
        row[-1].append(word)
    return row


def _lines_up(above: Row, row: Row) -> bool:
    """Whether most gaps of the row with fewer cells lie over or under a gap of the other."""
    few, many = sorted(([(a[-1].right, b[0].left) for a, b in pairwise(one)] for one in (above, row)), key=len)
    shared = sum(
        any(left < other_right and other_left < right for other_left, other_right in many) for left, right in few
    )
    drop = (above[0][0].baseline - row[0][0].baseline) / row[0][0].size
    return 2 * shared > len(few) and -1 < drop < 8


def _in_columns(rows: list[Row]) -> Iterator[Row]:
    """Each row with an empty cell for each column that it skips. The fullest rows show where the columns are."""
    full = [row for row in rows if len(row) == max(map(len, rows))]
    columns = [
        (min(cell[0].left for cell in one), max(cell[-1].right for cell in one)) for one in zip(*full, strict=True)
    ]
    for row in rows:
        placed: Row = []
        for number, cell in enumerate(row):
            under = next((n for n, (_, right) in enumerate(columns) if cell[0].left < right), len(columns))
            placed += [*([] for _ in range(len(placed), min(under, len(columns) - len(row) + number))), cell]
        yield placed


def by_line(cell: Cell) -> list[list[Word]]:
    """A cell's words, a line at a time."""
    lines, size = [], max((word.size for word in cell), default=0)
    for before, word in zip([None, *cell], cell, strict=False):
        if before is None or abs(before.baseline - word.baseline) > 0.65 * size:
            lines.append(list[Word]())
        lines[-1].append(word)
    return lines
