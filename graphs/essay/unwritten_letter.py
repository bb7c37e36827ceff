"""The letter when no model wrote one: the same form, filled only with what was found."""

from collections import defaultdict
from collections.abc import Sequence

from graphs.essay.topics import LESSONS
from graphs.review import MOST_CHANGES, MOST_KEPT, MOST_PATTERNS, Comment, Letter, Point, Review
from graphs.revisions.changes import Earlier, compare
from storage.documents import Document

_ORDER_OF_CHANGES = ("fact", "logic", "source")


def letter_from_findings(review: Review, essay: Document, earlier: Earlier | None) -> Letter:
    evidence = {claim.start: claim.best_evidence for claim in review.claims if claim.in_doubt}
    faults = [comment for kind in _ORDER_OF_CHANGES for comment in review.all_comments if comment.kind == kind]
    changes = [
        Point.of([fault], essay).model_copy(update={"evidence": evidence[fault.start] if fault.kind == "fact" else []})
        for fault in faults[:MOST_CHANGES]
    ]
    return Letter(
        progress=_progress(compare(earlier, essay, review).resolved) if earlier else "",
        strengths=[Point.of([c], essay) for c in review.comments if c.kind == "praise"][:MOST_KEPT],
        next_steps=changes,
        proofreading=_commonest_slips(review.comments, essay),
    )


def _commonest_slips(comments: Sequence[Comment], essay: Document) -> list[Point]:
    """The topics of language with the most places, each with its first comment and the habit that mends it."""
    by_topic: dict[str, list[Comment]] = defaultdict(list)
    for comment in comments:
        if comment.kind == "language":
            by_topic[comment.topic].append(comment)
    patterns = sorted((Point.of(slips, essay) for slips in by_topic.values()), key=lambda point: -point.count)
    return [
        pattern.model_copy(update={"text": f"{pattern.text} {LESSONS[pattern.title].habit}"})
        if pattern.count > 1 and pattern.title in LESSONS
        else pattern
        for pattern in patterns[:MOST_PATTERNS]
    ]


def _progress(resolved: Sequence[Comment]) -> str:
    slips, facts = (sum(len(c.places) for c in resolved if c.kind == kind) for kind in ("language", "fact"))
    mended = [f"{n} {noun}{'s' * (n > 1)}" for n, noun in ((facts, "fact"), (slips, "slip")) if n]
    return f"Since your last draft, you have corrected {' and '.join(mended)}." if mended else ""
