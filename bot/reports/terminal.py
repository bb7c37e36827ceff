"""A review as plain text."""

from collections.abc import Iterator

from bot.reports.claims import FINDINGS, by_urgency, finding_of, repeats
from bot.reports.issues import round_lines
from bot.reports.shown import Shown, ShownMark
from graphs.claims import Claim
from graphs.essay.answers import mark_line
from graphs.review import Comment, Review


def review_lines(shown: Shown) -> Iterator[str]:
    review = shown.review
    outcome = f", {_total(review)}, {review.status}" if shown.marks else ""
    yield f"{shown.title}: {shown.essay.words:,} words{outcome}"
    yield from filter(None, [shown.caption])
    groups = shown.since.groups.items() if shown.since else []
    parts = {
        "The writer may be at risk of harm. Nobody has been told": [
            f"“{found.quote}”" + " (this may be fiction)" * found.may_be_fiction for found in review.concern
        ],
        "From your teacher": [shown.from_teacher],
        "Since your last draft": [f"{label} ({len(group)})" for label, group in groups],
        "Marks": [_mark(criterion) for criterion in shown.criteria],
        "Strengths": [point.text for point in shown.strengths],
        "Next steps": [point.text for point in shown.steps],
        "Comments": [_comment(comment, shown) for comment in shown.comments],
        "Fact checks": [_claim(claim) for claim in by_urgency(shown.claims)],
        "Notes": [*review.notes, shown.suspicion, *(criterion.flag for criterion in shown.criteria)],
        "The bot's check of its own feedback (not a mark)": [
            *round_lines(review.rounds),
            *(f"Still open. {line}" for line in shown.open_issues),
        ],
    }
    for title, entries in parts.items():
        if said := [f"  {entry}".rstrip() for entry in dict.fromkeys(entries) if entry]:
            yield from [f"\n{title}", *said]


def _total(review: Review) -> str:
    if not review.marked:
        return "no marks"
    if review.total is None:
        return f"subtotal {review.subtotal:g} / {review.subtotal_max:g} (not every criterion has a mark)"
    return f"total {review.total:g} / {review.max:g}"


def _mark(criterion: ShownMark) -> str:
    aim = f"\n    For {criterion.aim}: {criterion.asks}" if criterion.asks else ""
    return mark_line(criterion.mark, criterion.level) + aim


def _comment(comment: Comment, shown: Shown) -> str:
    topic = shown.teacher if comment.source == "teacher" else comment.topic
    times = f" ({len(comment.repeats) + 1} times)" if comment.repeats else ""
    quote = comment.excerpt(70)
    return f"[{shown.essay.sentence_at(comment.start).number}] “{quote}” {topic}{times}: {comment.message}"


def _claim(claim: Claim) -> str:
    name = finding_of(claim)
    lines = [f"{name if name == claim.verdict else FINDINGS[name].label.lower()}: {claim.claim} {claim.reason}"]
    for item in claim.evidence:
        quote, page = "" if repeats(claim, item) else f"“{item.quote}” ", f", page {item.page}" if item.page else ""
        lines.append(f"    {quote}({item.source}{page}) {item.url}".rstrip())
    return "\n".join(lines)
