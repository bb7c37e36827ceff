"""The quality loop, as people see it."""

from collections.abc import Sequence

from bot.reports.issues import KINDS as KINDS
from bot.reports.issues import issue_lines
from bot.views.blocks import Block, context, section
from bot.views.markup import bullets, count, lines, md, short
from graphs.gate import Issue, Round

MOST_ISSUES = 6


def round_line(closed: Round) -> str:
    blocking = sum(issue.blocking for issue in closed.issues)
    outcome = "passed" if closed.passed else count(blocking, "blocking issue") if blocking else "below the bar"
    fixed = f", {len(closed.fixed)} fixed" if closed.fixed else ""
    return f"Round {closed.number}: quality {closed.score:.2f} (bar {closed.bar:.2f}), {outcome}{fixed}"


def rounds(history: Sequence[Round], subject: str = "feedback (not your mark)") -> Block | None:
    return context(lines(f"My check of my own {subject}:", *map(round_line, history))) if history else None


def open_issues(issues: Sequence[Issue], *, in_full: bool) -> Block | None:
    return still_open(issue_lines(issues, in_full=in_full))


def still_open(said: Sequence[str]) -> Block | None:
    more = f"…and {len(said) - MOST_ISSUES} more" if len(said) > MOST_ISSUES else ""
    listed = bullets(short(line, 240) for line in said[:MOST_ISSUES])
    return section(lines(md("*What my check still found in my draft*"), listed, more)) if said else None
