"""The Word file: the letter, then the essay with every comment in its margin, then the marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reports.claims import cited
from bot.reports.shown import Shown
from bot.reports.word_document import Note, WordDocument
from graphs.claims import Evidence
from graphs.review import Comment, Review, excerpt
from storage.documents.feedback import ESSAY_ENDS, ESSAY_FOLLOWS

MOST_QUOTED = 3  # sentences under one mark
LONGEST_QUOTE = 30

_TEACHER = "Your teacher"
_AUTHORS = {
    "language": "Rubricate: language",
    "logic": "Rubricate: ideas",
    "praise": "Rubricate: keep",
    "fact": "Rubricate: facts",
    "source": "Rubricate: sources",
}


def word_file(shown: Shown) -> bytes:
    """A file gets passed on to the student, so it holds nothing that is for teachers only."""
    shown, file = replace(shown, public=True), WordDocument()
    file.add(shown.title, "Feedback Title")
    _add_letter(file, shown)
    file.add(ESSAY_FOLLOWS, "Feedback Heading")
    file.add_essay(shown.essay, sorted(_notes(shown), key=lambda note: (note.span.start, note.span.end)))
    file.add(ESSAY_ENDS, "Feedback Aside")
    _add_marks(file, shown)
    if shown.changes:
        _add_list(file, "Resolved since your last draft", [*map(_in_brief, shown.changes.resolved)])
        _add_list(file, "Still open", [*map(_in_brief, shown.changes.still_open)])
    _add_list(file, "Notes", shown.notes)
    _add_list(file, "What my check still found in my draft", shown.open_issues)
    return file.saved()


def _add_letter(file: WordDocument, shown: Shown) -> None:
    for paragraph in shown.opening:
        file.add(paragraph)
    for section in shown.sections:
        file.add(section.heading, "Feedback Heading")
        for number, entry in enumerate(section.entries, 1):
            title = (section.numbered and f"{number}.", entry.title, entry.aside and f"({entry.aside})")
            file.add(" ".join(part for part in title if part), "Feedback Subheading")
            file.add(entry.quote, "Feedback Quote")
            file.add(entry.text)
            for line in _sources(entry.evidence):
                file.add(line, "Feedback Aside")
    file.add(shown.closing)
    file.add(shown.signature, "Feedback Aside")
    _add_list(file, "From your teacher", [shown.from_teacher])


def notes_on(comment: Comment, review: Review) -> list[Note]:
    """Return a comment as the margin shows it: a note at its first place, and one at each of its repeats."""
    author, topic = (_TEACHER, "") if comment.source == "teacher" else (_AUTHORS[comment.kind], comment.topic)
    doubted = (claim for claim in review.claims if claim.in_doubt and claim.start == comment.start)
    evidence = next((claim.evidence for claim in doubted if comment.kind == "fact"), [])
    again = f"Again here. See the comment on “{comment.excerpt(60)}”."
    first = Note(comment, author, topic, [comment.message, *_sources(evidence)])
    return [first, *(Note(place, author, topic, [again]) for place in comment.repeats)]


def _notes(shown: Shown) -> Iterator[Note]:
    """Yield the comments, and at the place of each change and each thing to keep, the letter's words on it."""
    review = shown.review
    for comment in shown.comments:
        yield from notes_on(comment, review)
    said = {comment.message for comment in shown.comments}
    for kind, points in (("praise", review.strengths), ("logic", review.next_steps)):
        for point in points:
            if point.place and not point.evidence and point.text not in said:
                author = _TEACHER if point.text in review.teachers_words else _AUTHORS[kind]
                yield Note(point.place, author, point.title, [point.text])


def _sources(evidence: Sequence[Evidence]) -> list[str]:
    return [f"{cited(item)} {item.url}".rstrip() for item in evidence]


def _add_marks(file: WordDocument, shown: Shown) -> None:
    _add_list(file, shown.marks_heading, [shown.total if shown.marks else "", shown.caption])
    for criterion in shown.criteria:
        mark = criterion.mark
        estimate = " (an estimate, from measuring the writing)" if mark.source == "measured" else ""
        file.add(f"{mark.name}: {criterion.score}{estimate}", "Feedback Subheading")
        file.add(criterion.reason)
        # The essay is just above, so a sentence's first words are enough to find it.
        sentences = [*filter(None, map(shown.essay.sentence, mark.sentences if criterion.reason else []))]
        openings = "; ".join(f"“{excerpt(shown.essay.quote(s), LONGEST_QUOTE)}”" for s in sentences[:MOST_QUOTED])
        file.add(openings and f"See {openings}", "Feedback Quote")
        file.add(criterion.asks and f"For {criterion.aim}: {criterion.asks}")


def _add_list(file: WordDocument, heading: str, lines: Sequence[str]) -> None:
    if any(lines):
        file.add(heading, "Feedback Heading")
        for line in lines:
            file.add(line)


def _in_brief(comment: Comment) -> str:
    return f"{comment.topic}: “{comment.excerpt(80)}”"
