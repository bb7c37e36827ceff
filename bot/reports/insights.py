"""What to reteach: as JSON, as text, as a chart of the criteria, and as a Word page to show in class."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from textwrap import fill, shorten
from typing import Any

from bot.classroom.class_reviews import Average
from bot.reports.drawing import INK, LINE, drawable, drawing
from bot.reports.word_document import WordDocument
from graphs.insights.themes import Grouping, Theme

FEWEST_MARKS_SHOWN = 5  # in an average that the class sees; with fewer, it says too much of each
NOTHING_SHARED = "No fault was found in more than one student's work."


@dataclass(frozen=True)
class Insights:
    title: str
    essays: int
    grouping: Grouping
    averages: Sequence[Average]
    provisional: bool  # some of the marks have no teacher's approval
    in_groups: bool = False  # some of the essays are groups'

    def how_many(self, theme: Theme) -> str:
        noun = "hand-in" if self.in_groups else "student"
        return f"{len(theme.students)} of {self.essays} {noun}{'s' * (self.essays != 1)}"

    @property
    def files(self) -> dict[str, Callable[[], bytes]]:
        """The names of its page and its chart, if it has them, each with the function that makes it."""
        name = self.title.replace("/", "-")
        page = {f"{name} - for the class.docx": lambda: class_page(self)} if self.grouping.themes else {}
        return page | ({f"{name} - criteria.png": lambda: chart(self)} if self.averages else {})


def as_json(insights: Insights) -> dict[str, Any]:
    grouping = insights.grouping
    return {
        "assignment": insights.title,
        "essays": insights.essays,
        "by_model": grouping.by_model,
        "note": grouping.note,
        "themes": [
            {"title": theme.title, "students": len(theme.students), "excerpts": theme.excerpts, "advice": theme.advice}
            for theme in grouping.themes
        ],
        "criteria": [asdict(average) for average in insights.averages],
    }


def as_lines(insights: Insights) -> Iterator[str]:
    grouping = insights.grouping
    yield f"What to reteach: {insights.title}"
    yield from filter(None, (grouping.note, "" if grouping.themes else NOTHING_SHARED))
    for number, theme in enumerate(grouping.themes, 1):
        yield f"\n{number}. {theme.title} ({insights.how_many(theme)})"
        yield from (f"   > {words}" for words in theme.excerpts)
        yield f"   In the lesson: {theme.advice}"
    if insights.averages:
        yield f"\n{_chart_title(insights)}"
        yield from (f"   {average.name}: {_figure(average)}" for average in insights.averages)


def class_page(insights: Insights) -> bytes:
    """Return a Word file with each theme and its excerpts. The counts and the advice are for the teacher alone."""
    page = WordDocument()
    page.add(f"What to work on: {insights.title}", "Feedback Title")
    shared = "Several of us do each of these. " * (insights.essays > 1)
    page.add(f"{shared}The examples are from this class's own writing.", "Feedback Aside")
    for number, theme in enumerate(insights.grouping.themes, 1):
        page.add(f"{number}. {theme.title}", "Feedback Heading")
        for words in theme.excerpts:
            page.add(f"“{words}”", "Feedback Example")
    if insights.averages and all(average.students >= FEWEST_MARKS_SHOWN for average in insights.averages):
        page.add_picture(chart(insights), "; ".join(f"{each.name}: {_figure(each)}" for each in insights.averages))
    page.add("Grouped by AI, from the feedback on each essay." * insights.grouping.by_model, "Feedback Aside")
    return page.saved()


def chart(insights: Insights) -> bytes:
    """Return a PNG with a bar for each criterion's average. The lowest stands out."""
    from matplotlib.figure import Figure

    averages, out = insights.averages, io.BytesIO()
    shares = [100 * average.mean / average.max for average in averages]
    colours = ["#d9822b" if share == min(shares) < max(shares) else "#5b84c4" for share in shares]
    with drawing:
        figure = Figure(figsize=(8, 1.1 + 0.5 * len(averages)), dpi=130, layout="constrained")
        axes = figure.add_subplot(xlim=(0, 100))
        bars = axes.barh(range(len(averages)), shares, height=0.6, color=colours)
        axes.bar_label(bars, [_figure(average) for average in averages], padding=4, color=INK)
        labels = [fill(drawable(shorten(average.name, 60, placeholder=" …")), 32) for average in averages]
        axes.set_yticks(range(len(averages)), labels, parse_math=False)
        axes.set_xticks(range(0, 101, 25), [f"{share}%" for share in range(0, 101, 25)])
        axes.invert_yaxis()
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.tick_params(color=LINE, left=False)
        axes.set_title(_chart_title(insights), loc="left", weight="bold", color=INK)
        figure.savefig(out, format="png")
    return out.getvalue()


def _chart_title(insights: Insights) -> str:
    return "The class's average marks" + " (provisional)" * insights.provisional


def _figure(average: Average) -> str:
    return f"{round(average.mean, 1):g} / {average.max:g}"
