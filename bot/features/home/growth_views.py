"""A student's marks on each criterion across the term, for their Home and for their teacher."""

from collections.abc import Sequence

from bot.classroom.growth import Growth
from bot.classroom.marks import GivenMark
from bot.slack.blocks import Block, context, section
from bot.slack.markup import Markup, bold, joined, lines, md, short

_HEIGHTS = "▁▂▃▄▅▆▇█"


def across_the_term(growth: Growth | None, course: str = "") -> list[Block | None]:
    """Return a line for each criterion. `course` is given to a student who takes several."""
    if growth is None:
        return []
    title = bold(f"Across the term: {course}" if course else "Across the term")
    order = " → ".join(short(name, 40) for name in growth.assignments)
    return [
        section(lines(title, *(_line(name, marks) for name, marks in growth.criteria.items()))),
        context(joined(" · ", [order, growth.provisional and "Includes provisional marks"])),
    ]


def _line(name: str, marks: Sequence[GivenMark | None]) -> Markup:
    bars = "".join(_HEIGHTS[round((len(_HEIGHTS) - 1) * (m.score or 0) / m.max)] if m else "·" for m in marks)
    figures = " → ".join(f"{round(m.score or 0, 2):g}/{m.max:g}" if m else "–" for m in marks)
    return md("`{}` {}: {}", bars, short(name, 50), figures)
