"""A table's cells, in the shape that every reader of a rubric takes."""

from itertools import dropwhile, zip_longest

from storage.errors import Refused

Rows = list[list[str]]  # all of one width, and none empty

_MOST_CELLS = 10_000


def rectangle(rows: Rows) -> Rows:
    """Returns the rows, all of one width, without empty ones or a margin of empty columns."""
    rows = [row for row in rows if any(row)]
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=0)
    if len(rows) * width > _MOST_CELLS:
        raise Refused(
            f"A table has {len(rows):,} rows and {width:,} columns, over the limit of {_MOST_CELLS:,} cells. "
            "Send the rubric by itself."
        )
    columns = dropwhile(lambda column: not any(column), zip_longest(*(row[:width] for row in rows), fillvalue=""))
    return [list(row) for row in zip(*columns, strict=True)]
