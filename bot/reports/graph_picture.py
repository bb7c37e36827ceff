"""A picture of what a paper itself did and found. Each entity has its own cell of a grid, so no labels overlap."""

import io
import math
import random
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from textwrap import fill, shorten, wrap
from typing import TYPE_CHECKING, Any

from bot.reports.drawing import INK, LINE, drawable, drawing
from graphs.paper.names import is_generic
from graphs.paper.result import ENTITY_TYPES, Entity, Paper, Relationship
from graphs.paper.vocabulary import EFFECTS, NAMED_WITH

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

MOST_ENTITIES = 16
MOST_EDGES = 22
CELL_WIDTH, CELL_HEIGHT = 2.9, 1.55  # inches
LABEL_WIDTH = 1.8
_TINTS = ("#cfe2ff", "#ffe0b3", "#c9ecd0", "#f6d0e4", "#e6e6e6", "#fff3ad", "#dcd0f7", "#ffc9bd", "#bfeeee")
COLOURS = dict(zip(ENTITY_TYPES, _TINTS, strict=True))
_SUBJECTS = 3  # names from the title that go before the most mentioned

Cell = tuple[int, int]


def has_picture(paper: Paper) -> bool:
    """Says whether there is an arrow to draw. Boxes alone say less than a list."""
    return bool(_own(paper))


def picture(paper: Paper) -> bytes:
    out = io.BytesIO()
    with drawing:
        figure_of(paper).savefig(out, format="png")
    return out.getvalue()


def figure_of(paper: Paper) -> "Figure":
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    entities, edges = _selection(paper)
    columns, rows = (5, 5) if len(entities) > 9 else (4, 3)
    height = rows * CELL_HEIGHT + 1.2
    figure = Figure(figsize=(columns * CELL_WIDTH, height), dpi=110)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0.5 / height, 1, 1 - 1.2 / height), xlim=(-0.5, columns - 0.5), ylim=(-0.5, rows - 0.5))
    axes.set_axis_off()
    title = shorten(paper.title or "Knowledge graph", 18 * columns, placeholder=" …")
    figure.text(
        0.5, 1 - 0.4 / height, drawable(title), ha="center", size=16, weight="bold", color=INK, parse_math=False
    )
    cells = _layout(entities, edges, columns, rows)
    boxes = {entity.id: _draw_entity(axes, entity, cells[entity.id]) for entity in entities}
    for subject in [entity for entity in paper.subjects() if entity.id in boxes][:1]:
        boxes[subject.id].set_bbox({**_box(subject), "edgecolor": INK, "linewidth": 2.5})
    figure.draw_without_rendering()  # gives each box its size, at which the arrows stop
    for edge in edges:
        _draw_edge(axes, edge.type, boxes[edge.source], boxes[edge.target])
    key = [Patch(color=COLOURS[kind], label=kind) for kind in COLOURS if any(e.type == kind for e in entities)]
    cited = sum(edge.origin == "cited" for edge in paper.relationships)
    shown = f"{len(entities)} of {len(paper.entities)} entities" + (", without cited work" if cited else "")
    figure.legend(
        handles=[*key, Patch(color="white", label=shown)], loc="lower center", ncols=6, frameon=False, fontsize=12
    )
    return figure


def _own(paper: Paper) -> list[Relationship]:
    """The paper's own relationships or, if none is known to be, those that are not known to be cited."""
    own = [edge for edge in paper.relationships if edge.origin == "own"]
    return own or [edge for edge in paper.relationships if edge.origin != "cited"]


def _selection(paper: Paper) -> tuple[list[Entity], list[Relationship]]:
    """The edges that fit, and their ends: effects first, then those between the title's and the commonest names.

    Edges with the same ends share an arrow, so that mixed results are not drawn as one of them.
    """
    mentioned = sorted(paper.central(), key=lambda entity: (is_generic(entity.name), -len(entity.mentions)))
    ranked = {entity.id: entity for entity in (*paper.subjects()[:_SUBJECTS], *mentioned)}
    rank = {key: place for place, key in enumerate(ranked)}
    arrows: dict[frozenset[str], Relationship] = {}
    shown: set[str] = set()
    for edge in sorted(_own(paper), key=lambda r: (r.type not in EFFECTS, rank[r.source] + rank[r.target])):
        ends = frozenset((edge.source, edge.target))
        if drawn := arrows.get(ends):
            if edge.type in EFFECTS and edge.type not in drawn.type:
                kind = edge.type if edge.source == drawn.source else f"{edge.type} (other way)"
                arrows[ends] = drawn.model_copy(update={"type": f"{drawn.type}; {kind}"})
        elif len(arrows) < MOST_EDGES and len(shown | ends) <= MOST_ENTITIES:
            arrows[ends], shown = edge, shown | ends
    return [entity for entity in ranked.values() if entity.id in shown], list(arrows.values())


def _layout(entities: Sequence[Entity], edges: Sequence[Relationship], columns: int, rows: int) -> dict[str, Cell]:
    """Seeded annealing towards short lines that neither cross each other nor run through a box."""
    chance, grid = random.Random(0), list(product(range(columns), range(rows)))
    number = {entity.id: index for index, entity in enumerate(entities)}
    ends = [(number[edge.source], number[edge.target]) for edge in edges]

    crosses, middle = cache(_cross), ((columns - 1) / 2, (rows - 1) / 2)

    def cost() -> float:
        taken, lines = set(grid[: len(entities)]), [(grid[a], grid[b]) for a, b in ends]
        return (
            sum(math.dist(a, b) + 8 * len(_passed_over(a, b) & taken) for a, b in lines)
            + 2 * sum(map(crosses, combinations(lines, 2)))
            + 0.1 * sum(math.dist(cell, middle) for cell in taken)
            + math.dist(grid[0], middle)  # the first is the paper's subject
        )

    now = cost()
    for heat in range(150 * len(entities), 0, -1):
        a, b = chance.randrange(len(entities)), chance.randrange(len(grid))
        grid[a], grid[b] = grid[b], grid[a]
        if (tried := cost()) < now + chance.expovariate(50 * len(entities) / heat):
            now = tried
        else:
            grid[a], grid[b] = grid[b], grid[a]
    return dict(zip(number, grid, strict=False))


@cache
def _passed_over(a: Cell, b: Cell) -> frozenset[Cell]:
    points = ((a[0] + (b[0] - a[0]) * step / 24, a[1] + (b[1] - a[1]) * step / 24) for step in range(24))
    return frozenset(
        (round(x), round(y)) for x, y in points if abs(x - round(x)) < 0.35 and abs(y - round(y)) < 0.25
    ) - {a, b}


def _cross(lines: tuple[tuple[Cell, Cell], tuple[Cell, Cell]]) -> bool:
    (a, b), (c, d) = lines

    def side(p: Cell, q: Cell, r: Cell) -> int:
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def _box(entity: Entity) -> dict[str, Any]:
    return {"boxstyle": "round,pad=0.4", "facecolor": COLOURS[entity.type], "edgecolor": LINE}


def _draw_entity(axes: "Axes", entity: Entity, cell: Cell) -> "Text":
    name = entity.name if len(wrap(entity.name, 17)) <= 3 else min(entity.names, key=len)
    box = _box(entity)
    width = max([17, *(len(word) for word in name.split() if len(word) <= 24)])  # a long word shrinks, unbroken
    text = fill(drawable(name), width, max_lines=3, placeholder=" …")
    label = axes.text(*cell, text, ha="center", va="center", size=13, color=INK, bbox=box, parse_math=False, zorder=3)
    label.set_fontsize(13 * min(LABEL_WIDTH * axes.figure.dpi / max(label.get_window_extent().width, 1), 1))
    return label


def _draw_edge(axes: "Axes", kind: str, source: "Text", target: "Text") -> None:
    """An arrow, named at the first place along it where the name touches no other."""
    from matplotlib.patches import FancyArrowPatch

    (x1, y1), (x2, y2) = source.get_position(), target.get_position()
    ends: dict[str, Any] = {"patchA": source.get_bbox_patch(), "patchB": target.get_bbox_patch()}
    style = "-" if kind == NAMED_WITH else "-|>"
    axes.add_patch(FancyArrowPatch((x1, y1), (x2, y2), arrowstyle=style, mutation_scale=18, color=LINE, **ends))
    taken = [text.get_window_extent().padded(9 if text.zorder == 3 else 3) for text in axes.texts]
    backing = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none"}
    text = fill(kind, 10, break_long_words=False)
    label = axes.text(0, 0, text, ha="center", va="center", size=10, color="#454a52", bbox=backing, zorder=2)
    for along in (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82):
        label.set_position((x1 + (x2 - x1) * along, y1 + (y2 - y1) * along))
        if not label.get_window_extent().count_overlaps(taken):
            return
    label.remove()
