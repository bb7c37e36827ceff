"""What the bot's check found in its own draft, in words."""

from collections.abc import Sequence

from graphs.gate import Issue, Round, best

UNCHECKED = "This review was not checked: no language model read it over."
KINDS = {
    "citation": "its source did not back it up",
    "coverage": "something was missing",
    "empty": "it could not be read",
    "factual": "its verdict was in doubt",
    "fit": "it did not fit the rest of the review",
    "guidance": "it was not as your teacher asked",
    "incomplete": "part of the answer may be missing",
    "marks": "it put a mark in the wrong place",
    "privacy": "it drew on other work",
    "quotation": "it quoted words that are not there",
    "range": "it was outside the scale",
    "rewrite": "it did the writing for you",
    "sentence": "it pointed at a sentence that is not there",
    "unanswered": "it does not answer the question",
    "unchecked": "it was not confirmed against its sources",
    "unkind": "its tone was wrong",
    "unsupported": "its sources did not back it up",
    "vague": "it was too vague",
    "wrong": "it may have been mistaken",
}


def issue_lines(issues: Sequence[Issue], *, in_full: bool) -> list[str]:
    """The blocking ones first. An issue's own words can repeat what was blocked, or name a mark: teachers only."""
    lines = []
    for issue in sorted(issues, key=lambda issue: not issue.blocking):
        words = issue.message if in_full and issue.message else KINDS.get(issue.kind, "it did not pass")
        subject = issue.subject or issue.part.capitalize() or "The draft"
        lines.append(f"{subject}{' (blocking)' * issue.blocking}: {words}")
    return list(dict.fromkeys(lines))


def round_line(closed: Round) -> str:
    blocking = sum(issue.blocking for issue in closed.issues)
    outcome = _count(blocking, "blocking issue") if blocking else "passed" if closed.passed else "below the bar"
    if closed.score is None:
        outcome = f"not checked by a model{f', {outcome}' * closed.blocked}"
    else:
        minor = f" with {_count(len(closed.issues), 'minor issue')}" if closed.issues and not blocking else ""
        outcome = f"quality {closed.score:.2f} (bar {closed.bar:.2f}), {outcome}{minor}"
    if closed.changed:
        return f"Round {closed.number}: {outcome}. For this round I {', '.join(closed.changed)}."
    return f"Round {closed.number}: {outcome}{f', {len(closed.fixed)} fixed' * bool(closed.fixed)}"


def round_lines(history: Sequence[Round]) -> list[str]:
    if not any(closed.score is not None or closed.issues for closed in history):
        return [UNCHECKED] if history else []
    kept = best(history)
    return [*map(round_line, history), *[f"I kept round {kept.number}."] * (kept is not history[-1])]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
