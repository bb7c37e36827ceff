"""The marked-up essay: comments in the margin, on their words, and the marks at the end."""

from collections.abc import Iterator, Sequence

from bot.reports.word_xml import Note, annotated, link, package, paragraph, run
from graphs.essay.changes import Changes
from graphs.essay.review import Mark, Point, Review
from graphs.facts.report import Claim
from storage.documents import Document

MOST_QUOTED = 3  # sentences under one mark or point
LONGEST_QUOTE = 300

_AUTHORS = {"language": "Rubricate: language", "logic": "Rubricate: argument", "fact": "Rubricate: facts"}
_SOURCES = {
    "model": "Marked by the language model.",
    "measured": "An estimate, from measured features of the writing.",
    "calibrated": "Calibrated to the teacher's own marks.",
    "teacher": "Marked by a teacher.",
}
_VERDICTS = {
    "supported": "Supported",
    "refuted": "Contradicted by a source",
    "disputed": "Sources disagree",
    "unverified": "Could not verify",
}


def marked_up_essay(
    document: Document,
    review: Review,
    *,
    title: str,
    show_marks: bool = True,
    standing: str = "",
    changes: Changes | None = None,
) -> bytes:
    """A Word file for the student, so it holds nothing that is for teachers only."""
    notes = sorted(_notes(review), key=lambda note: (note.span.start, note.span.end))
    guide = "Comments are in the margin, and the rest of the feedback follows the essay." if notes else ""
    paragraphs = [
        paragraph(run(title), style="Title"),
        *(_aside(line) for line in (standing, guide) if line),
        *annotated(document, notes),
        *_section("Since your last draft", list(_changes(changes)) if changes else []),
        *_section("Marks", list(_marks(document, review, standing)) if show_marks else []),
        *_section("Strengths", _points(document, review.strengths)),
        *_section("Next steps", _points(document, review.next_steps)),
        *_section("Notes", [paragraph(run(note)) for note in review.notes]),
    ]
    return package(paragraphs, notes)


def _notes(review: Review) -> Iterator[Note]:
    claimed = {(claim.start, claim.end) for claim in review.claims}
    for comment in review.comments:
        if comment.kind == "fact" and (comment.start, comment.end) in claimed:
            continue  # the claim's own note says it in full
        author, topic = _AUTHORS[comment.kind], run(f"{comment.topic}: ", bold=True)
        yield Note(comment, author, [_in_margin(topic, run(comment.message))])
        again = _in_margin(topic, run(f"Again here. See the comment on “{_shortened(comment.quote, 60)}”."))
        yield from (Note(place, author, [again]) for place in comment.repeats)
    yield from (Note(claim, _AUTHORS["fact"], list(_claim(claim))) for claim in review.claims)


def _claim(claim: Claim) -> Iterator[str]:
    verdict = "A number differs from a source" if claim.differs else _VERDICTS[claim.verdict]
    yield _in_margin(run(f"{verdict}: ", bold=True), run(claim.claim))
    if claim.reason:
        yield _in_margin(run(claim.reason))
    for evidence in claim.evidence:
        page = f", page {evidence.page}" if evidence.page else ""
        yield _in_margin(run(f"“{evidence.quote}” ({evidence.source}{page})"))
        if evidence.url:
            yield _in_margin(link(evidence.url))


def _changes(changes: Changes) -> Iterator[str]:
    for label, comments in changes.groups.items():
        yield from [paragraph(run(label), style="Heading2")] if comments else []
        yield from (paragraph(run(f"{c.topic}: “{_shortened(c.quote, 80)}”")) for c in comments)


def _marks(document: Document, review: Review, standing: str) -> Iterator[str]:
    yield paragraph(run(_total(review), bold=True))
    if standing:
        yield _aside(standing)
    for mark in review.marks:
        score = "no mark" if mark.score is None else f"{_figure(mark.score)} out of {_figure(mark.max)}"
        yield paragraph(run(f"{mark.name}: {score}"), style="Heading2")
        if mark.score is not None and mark.source:
            yield _aside(_SOURCES[mark.source] + _range(mark))
        if mark.reason:
            yield paragraph(run(mark.reason))
        yield from _quotes(document, mark.sentences)


def _total(review: Review) -> str:
    if not review.marked:
        return "No criterion has a mark yet."
    estimated = any(mark.source == "measured" for mark in review.marked)
    points = f"{_figure(review.subtotal)} out of {_figure(review.subtotal_max)}{' (an estimate)' * estimated}"
    if review.total is not None:
        return f"Total: {points}"
    return (
        f"Subtotal: {points}, on {len(review.marked)} of the {len(review.marks)} criteria. "
        f"There is no total out of {_figure(review.max)} until each has a mark."
    )


def _range(mark: Mark) -> str:
    if mark.low is None or mark.high is None or mark.low == mark.high:
        return ""
    return f" Likely range: {_figure(mark.low)} to {_figure(mark.high)}."


def _points(document: Document, points: Sequence[Point]) -> list[str]:
    return [
        line
        for number, point in enumerate(points, 1)
        for line in (paragraph(run(f"{number}. {point.text}")), *_quotes(document, point.sentences))
    ]


def _quotes(document: Document, numbers: Sequence[int]) -> list[str]:
    sentences = list(filter(None, map(document.sentence, numbers)))[:MOST_QUOTED]
    return [paragraph(run(f"“{_shortened(document.quote(s), LONGEST_QUOTE)}”"), style="Quote") for s in sentences]


def _section(heading: str, paragraphs: list[str]) -> list[str]:
    return [paragraph(run(heading), style="Heading1"), *paragraphs] if paragraphs else []


def _aside(text: str) -> str:
    return paragraph(run(text), style="Aside")


def _in_margin(*runs: str) -> str:
    return paragraph(*runs, style="CommentText")


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def _figure(value: float) -> str:
    return f"{round(value, 2):g}"
