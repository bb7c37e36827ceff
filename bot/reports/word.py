"""The marked-up essay: comments in the margin, on their words, and the marks at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reports.claims import finding_of, repeats
from bot.reports.shown import HELD, Shown
from bot.reports.word_xml import Note, annotated, link, package, paragraph, run
from graphs.claims import Claim
from graphs.essay.changes import Changes
from graphs.essay.grounding import words_of
from graphs.review import Point, Review, excerpt
from storage.documents import Document
from storage.documents.feedback import GUIDE, Heading

MOST_QUOTED = 3  # sentences under one mark or point
LONGEST_QUOTE = 30

_AUTHORS = {
    "language": "Rubricate: language",
    "logic": "Rubricate: argument",
    "fact": "Rubricate: facts",
    "source": "Rubricate: sources",
}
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
    "differs": "A number differs from a source",
    "matches": "Matches a reading",
}


def marked_up_essay(
    document: Document,
    review: Review,
    *,
    title: str,
    show_marks: bool = True,
    standing: str = "",
    changes: Changes | None = None,
    teacher_comment: str = "",
) -> bytes:
    """`word_file`, for a review given in its parts."""
    return word_file(
        Shown(review, document, title, show_marks, standing, teacher_comment, changes, held=standing or HELD)
    )


def word_file(shown: Shown) -> bytes:
    """A file gets passed on to the student, so it holds nothing that is for teachers only."""
    shown = replace(shown, public=True)
    essay = shown.essay
    notes = sorted(_notes(shown), key=lambda note: (note.span.start, note.span.end))
    guide = GUIDE if notes else ""
    paragraphs = [
        paragraph(run(shown.title), style="Title"),
        *(_aside(line) for line in (shown.caption, guide) if line),
        *annotated(essay, notes),
        *_section("From your teacher", _plain([shown.from_teacher])),
        *_section("Since your last draft", list(_changes(shown.since)) if shown.since else []),
        *_section("Marks", list(_marks(shown)) if shown.marks else []),
        *_section("Strengths", _points(essay, shown.strengths)),
        *_section("Next steps", _points(essay, shown.steps)),
        *_section("Notes", _plain(shown.review.notes)),
        *_section("What my check still found in my draft", _plain(shown.open_issues)),
    ]
    return package(paragraphs, notes)


def _notes(shown: Shown) -> Iterator[Note]:
    for comment in shown.comments:
        own = comment.source == "teacher"
        author = shown.teacher if own else _AUTHORS.get(comment.kind, "Rubricate")
        topic = "" if own else run(f"{comment.topic}: ", bold=True)
        yield Note(comment, author, [_in_margin(topic, run(comment.message))])
        again = _in_margin(topic, run(f"Again here. See the comment on “{comment.excerpt(60)}”."))
        yield from (Note(place, author, [again]) for place in comment.repeats)
    yield from (Note(claim, _AUTHORS["fact"], list(_claim(claim, shown.essay))) for claim in shown.claims)


def _claim(claim: Claim, essay: Document) -> Iterator[str]:
    verdict = _VERDICTS[finding_of(claim)]
    if words_of(claim.claim) == words_of(essay.quote(claim)):  # the note stands beside those very words
        yield _in_margin(run(f"{verdict}.", bold=True))
    else:
        yield _in_margin(run(f"{verdict}: ", bold=True), run(claim.claim))
    if claim.reason:
        yield _in_margin(run(claim.reason))
    for evidence in claim.evidence:
        page = f", page {evidence.page}" if evidence.page else ""
        quote = "" if repeats(claim, evidence) else f"“{evidence.quote}” "
        yield _in_margin(run(f"{quote}({evidence.source}{page})"))
        if evidence.url:
            yield _in_margin(link(evidence.url))


def _changes(changes: Changes) -> Iterator[str]:
    for label, comments in changes.groups.items():
        yield from [paragraph(run(label), style="Heading2")] if comments else []
        yield from (paragraph(run(f"{c.topic}: “{c.excerpt(80)}”")) for c in comments)


def _marks(shown: Shown) -> Iterator[str]:
    yield paragraph(run(_total(shown.review), bold=True))
    for criterion in shown.criteria:
        mark, level = criterion.mark, criterion.level and f", {criterion.level}"
        score = "no mark" if mark.score is None else f"{_figure(mark.score)} out of {_figure(mark.max)}"
        yield paragraph(run(f"{mark.name}: {score}{level}"), style="Heading2")
        if mark.score is not None and mark.source:
            likely = " Likely range: {} to {}.".format(*map(_figure, criterion.range)) if criterion.range else ""
            yield _aside(_SOURCES[mark.source] + likely)
        yield from _plain([mark.reason])
        yield from _places(shown.essay, mark.sentences)
        if criterion.asks:
            yield paragraph(run(f"For {criterion.aim}: ", bold=True), run(criterion.asks))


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


def _points(document: Document, points: Sequence[Point]) -> list[str]:
    return [
        line
        for number, point in enumerate(points, 1)
        for line in (paragraph(run(f"{number}. {point.text}")), *_places(document, point.sentences))
    ]


def _places(document: Document, numbers: Sequence[int]) -> list[str]:
    """The essay is just above, so a sentence's first words are enough to find it."""
    sentences = list(filter(None, map(document.sentence, numbers)))[:MOST_QUOTED]
    openings = "; ".join(f"“{excerpt(document.quote(s), LONGEST_QUOTE)}”" for s in sentences)
    return [paragraph(run(f"See {openings}"), style="Quote")] if sentences else []


def _plain(texts: Sequence[str]) -> list[str]:
    return [paragraph(run(text)) for text in texts if text]


def _section(heading: Heading, paragraphs: list[str]) -> list[str]:
    return [paragraph(run(heading), style="Heading1"), *paragraphs] if paragraphs else []


def _aside(text: str) -> str:
    return paragraph(run(text), style="Aside")


def _in_margin(*runs: str) -> str:
    return paragraph(*runs, style="CommentText")


def _figure(value: float) -> str:
    return f"{round(value, 2):g}"
