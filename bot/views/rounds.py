"""The quality loop, as people see it."""

from collections.abc import Sequence

from bot.views.blocks import Block, context, section
from bot.views.markup import Markup, bullets, count, lines, md, short
from graphs.gate import Issue, Round

MOST_ISSUES = 6
KINDS = {
    "citation": "its source did not back it up",
    "coverage": "something was missing",
    "empty": "it could not be read",
    "factual": "its verdict was in doubt",
    "fit": "it did not fit the rest of the review",
    "incomplete": "part of the answer may be missing",
    "marks": "it put a mark in the wrong place",
    "privacy": "it drew on other work",
    "quotation": "it quoted words that are not there",
    "range": "it was outside the scale",
    "rewrite": "it did the writing for you",
    "sentence": "it pointed at a sentence that is not there",
    "unchecked": "it was not confirmed against its sources",
    "unkind": "its tone was wrong",
    "unsupported": "its sources did not back it up",
    "vague": "it was too vague",
    "wrong": "it may have been mistaken",
}


def round_line(closed: Round) -> str:
    blocking = sum(issue.blocking for issue in closed.issues)
    outcome = "passed" if closed.passed else count(blocking, "blocking issue") if blocking else "below the bar"
    fixed = f", {len(closed.fixed)} fixed" if closed.fixed else ""
    return f"Round {closed.number}: quality {closed.score:.2f} (bar {closed.bar:.2f}), {outcome}{fixed}"


def rounds(history: Sequence[Round], subject: str = "feedback (not your mark)") -> Block | None:
    return context(lines(f"My check of my own {subject}:", *map(round_line, history))) if history else None


def open_issues(issues: Sequence[Issue], *, in_full: bool) -> Block | None:
    """An issue's own words can repeat what was blocked, or name a mark, so they are for teachers."""
    shown = [_issue(issue, in_full) for issue in sorted(issues, key=lambda issue: not issue.blocking)[:MOST_ISSUES]]
    more = f"…and {len(issues) - MOST_ISSUES} more" if len(issues) > MOST_ISSUES else ""
    return section(lines(md("*What my check still found in my draft*"), bullets(shown), more)) if issues else None


def _issue(issue: Issue, in_full: bool) -> Markup:
    words = short(issue.message, 200) if in_full and issue.message else KINDS.get(issue.kind, "it did not pass")
    return md("{}{}: {}", issue.part.capitalize() or "The draft", " (blocking)" if issue.blocking else "", words)
