"""A review's letter, laid out once for the thread, the terminal and the Word file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphs.citations.comments import EXACT
from graphs.claims import Evidence
from graphs.marking.levels import names_a_level
from graphs.review import TEACHERS_SIGN, Comment, Heading, Point, Review, excerpt
from storage.documents import Document, Span

MOST_FINDINGS = 3
_LONGEST_QUOTE = 400  # characters, since a learner's sentence can run on for a page
_LONGEST_CRITERION = 60  # characters
_AROUND = 45  # characters quoted on each side of a faulted word


@dataclass(frozen=True)
class Entry:
    title: str
    aside: str  # its criterion, or how often it occurs
    quote: str
    text: str
    place: Span | None
    evidence: Sequence[Evidence] = ()


@dataclass(frozen=True)
class Section:
    heading: str
    entries: list[Entry]
    numbered: bool = False


def sections_of(review: Review, essay: Document, *, with_marks: bool) -> list[Section]:
    """The letter's lists, in the order in which they are read. An empty one is left out."""

    def entries(points: Sequence[Point]) -> list[Entry]:
        shown = (point for point in points if with_marks or not _tells_a_mark(point, review))
        entries = (entry_of(point, essay) for point in shown)
        told = [replace(e, title=attributed(e.title, review), text=attributed(e.text, review)) for e in entries]
        # Naming the only criterion says nothing, and one whose name is a whole sentence would bury the title.
        criteria = [mark.name for mark in review.marks]
        return [replace(e, aside="") if [e.aside] == criteria or len(e.aside) > _LONGEST_CRITERION else e for e in told]

    sections = [
        Section(in_its_language(Heading.KEEP, review), entries(review.strengths)),
        Section(in_its_language(Heading.CHANGE, review), entries(review.next_steps), numbered=True),
        Section(in_its_language(Heading.SOURCES, review), entries(findings_of(review, essay))),
        Section(in_its_language(Heading.PROOFREAD, review), entries(review.proofreading)),
    ]
    return [section for section in sections if section.entries]


def attributed(text: str, review: Review) -> str:
    """Return a text of the review, behind a sign if its teacher wrote or reworded it."""
    return f"{TEACHERS_SIGN} {text}" if text in review.teachers_words else text


def in_its_language(heading: Heading, review: Review) -> str:
    return review.headings.get(heading) or heading.value


def entry_for(comment: Comment, essay: Document) -> Entry:
    return entry_of(Point.of([comment], essay), essay)


def findings_of(review: Review, essay: Document) -> list[Point]:
    """Return what a source contradicts and what was misquoted, unless a change says so.

    The writer cannot leave these out. A teacher can, and then no other takes their place.
    """
    if review.findings is not None:
        return review.findings
    evidence = {claim.start: claim.best_evidence for claim in review.claims if claim.in_doubt}
    doubts = [Point.of([d], essay).model_copy(update={"evidence": evidence.get(d.start, [])}) for d in review.doubts]
    exact = [Point.of([comment], essay) for comment in review.comments if comment.topic in EXACT]
    with_evidence = {step.place for step in review.next_steps if step.evidence}
    said = {(step.place, step.text) for step in review.next_steps}
    unsaid = [p for p in doubts if p.place not in with_evidence] + [p for p in exact if (p.place, p.text) not in said]
    return unsaid[:MOST_FINDINGS]


def _tells_a_mark(point: Point, review: Review) -> bool:
    """Before 0.3.0 a strength could be read off the marks, and a step could name a level. Those have no quotation."""
    from_the_marks = point.text.startswith("By the measures")
    return not point.quote and (from_the_marks or names_a_level(point.text, review.rubric))


def entry_of(point: Point, essay: Document) -> Entry:
    """Return an entry as it is read, with enough of the essay's words to find its place."""
    place = point.place or next(filter(None, map(essay.sentence, point.sentences)), None)
    return Entry(
        title=point.title,
        aside=f"{point.count}×" if point.count > 1 else point.criterion,
        quote=excerpt(_findable(place, essay), _LONGEST_QUOTE) if place else "",
        text=point.text,
        place=place,
        evidence=point.evidence,
    )


def _findable(place: Span, essay: Document) -> str:
    """The words at this place. A word or two is hard to find alone, so it comes with its neighbours."""
    sentence = essay.sentence_at(place.start)
    if place.end - place.start > _AROUND or place.end > sentence.end:
        return essay.quote(place)
    if sentence.end - sentence.start <= 5 * _AROUND:
        return essay.quote(sentence)
    start, end = max(sentence.start, place.start - _AROUND), min(sentence.end, place.end + _AROUND)
    before, after = essay.text[start : place.start], essay.text[place.end : end]
    before = "…" + before.split(" ", 1)[-1] if start > sentence.start else before
    after = after.rsplit(" ", 1)[0] + "…" if end < sentence.end else after
    return before + essay.quote(place) + after
