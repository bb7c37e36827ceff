"""The result of `rubricate evaluate`, as text and as a picture."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from graphs.marking.evaluation import Agreement, GroupBias, Stage

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Evaluation(BaseModel, frozen=True):
    file: str
    model: str | None
    essays: int
    out_of: float
    stages: list[Stage]
    baselines: dict[str, Agreement]
    seconds_per_essay: float
    tokens_per_essay: int
    notes: list[str]


def as_text(result: Evaluation) -> str:
    cost = f"{result.seconds_per_essay:g} s and {result.tokens_per_essay:,} tokens an essay"
    rows = [
        ["", "QWK", "Bias", "Mean error", "80% range held", "Its width"],
        *([_title(s), *_figures(s), f"{s.range_held:.0%}", f"{s.range_width:.1f}"] for s in result.stages),
        *([name.replace("_", " ").capitalize(), *_figures(found), "", ""] for name, found in result.baselines.items()),
    ]
    parts = [
        [f"{result.file}: {result.essays} essays out of {result.out_of:g}, with {result.model or 'no model'}; {cost}"],
        _table(rows),
        _table(_groups(result.stages)),
        [
            "QWK is 0 for chance and 1 for perfect agreement. A positive bias is a mark above yours.",
            "No essay was marked by a fit that had seen it.",
            *result.notes,
        ],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def figure_of(result: Evaluation) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4 * len(result.stages), 4.3), dpi=120, layout="constrained")
    ends = (-0.03 * result.out_of, 1.03 * result.out_of)
    for number, stage in enumerate(result.stages, 1):
        axes = figure.add_subplot(1, len(result.stages), number, xlim=ends, ylim=ends, aspect="equal")
        axes.plot(ends, ends, color="0.6", linewidth=1)
        axes.scatter([x for x, _ in stage.points], [y for _, y in stage.points], alpha=0.55, linewidths=0)
        kappa, bias, _ = _figures(stage)
        axes.set(title=f"{_title(stage)}\nQWK {kappa}, bias {bias}", xlabel="Your mark", ylabel="Rubricate's mark")
    return figure


def _title(stage: Stage) -> str:
    return f"After {stage.marks} of your marks" if stage.marks else "With none of your marks"


def _figures(found: Agreement) -> list[str]:
    return ["n/a" if found.qwk is None else f"{found.qwk:.2f}", _signed(found.bias), f"{found.mean_error:.1f}"]


def _signed(points: float) -> str:
    return f"{round(points, 1) + 0:+.1f}"


def _groups(stages: Sequence[Stage]) -> list[list[str]]:
    def cell(found: GroupBias | None) -> str:
        if found is None:
            return ""
        ends = "too few" if found.low is None or found.high is None else f"{found.low:+.1f} to {found.high:+.1f}"
        return f"{_signed(found.bias)} ({ends})"

    by_name = [{found.group: found for found in stage.groups} for stage in stages]
    sizes = {name: found.essays for groups in by_name for name, found in groups.items()}
    rows = [[f"{name} ({size})", *(cell(groups.get(name)) for groups in by_name)] for name, size in sizes.items()]
    return [["Bias by group (95% interval)", *map(_title, stages)], *rows] if rows else []


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
