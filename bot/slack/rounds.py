"""The quality loop, as people see it."""

from collections.abc import Sequence

from bot.reports.issues import UNCHECKED, issue_lines, round_lines
from bot.slack.blocks import Block, context, section
from bot.slack.markup import bullets, lines, md, short
from graphs.gate import Issue, Round

MOST_ISSUES = 6


def rounds(history: Sequence[Round], subject: str = "feedback (not your mark)") -> Block | None:
    said = round_lines(history)
    return context(lines(said != [UNCHECKED] and f"My check of my own {subject}:", *said)) if said else None


def open_issues(issues: Sequence[Issue], *, in_full: bool) -> Block | None:
    return still_open(issue_lines(issues, in_full=in_full))


def still_open(said: Sequence[str]) -> Block | None:
    more = f"…and {len(said) - MOST_ISSUES} more" if len(said) > MOST_ISSUES else ""
    listed = bullets(short(line, 240) for line in said[:MOST_ISSUES])
    return section(lines(md("*What my check still found in my draft*"), listed, more)) if said else None
