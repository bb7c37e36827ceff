"""What each review found wrong, in a form that can be compared across a class."""

from collections.abc import Iterator
from dataclasses import dataclass

from graphs.insights.excerpts import Names, excerpt_at
from graphs.language.text import IN_QUOTATION_MARKS
from graphs.review import Comment, Review
from storage.documents import Document, Span

_ORDER_OF_COMMENTS = ("logic", "fact", "source", "language")


@dataclass(frozen=True)
class Reviewed:
    """One student's essay, with its review as the teacher saved it."""

    id: str
    essay: Document
    review: Review
    private: bool = False  # none of its words may be shown

    @property
    def can_be_quoted(self) -> bool:
        return not (self.private or self.review.concern or self.review.suspicion)


@dataclass(frozen=True)
class Finding:
    essay_id: str
    note: str  # what the review said, with no names
    excerpt: str  # the essay's own words, if there are any that the class may see
    topic: str = ""  # its fixed name, if it is a fault of language, fact or citation


def findings_in(reviewed: Reviewed, names: Names) -> list[Finding]:
    """Return a review's faults, the weightiest first: the letter's changes, the teacher's comments, then the rest."""
    findings = []
    for title, message, place, topic in _faults(reviewed.review):
        note = names.removed_from(": ".join(filter(None, (title, message))))
        if reviewed.can_be_quoted:
            findings.append(
                Finding(reviewed.id, note, excerpt_at(reviewed.essay, place, names) if place else "", topic)
            )
        else:
            findings.append(Finding(reviewed.id, IN_QUOTATION_MARKS.sub("“…”", note), "", topic))
    return list(dict.fromkeys(findings))


def _faults(review: Review) -> Iterator[tuple[str, str, Span | None, str]]:
    """Yield each fault's title, message, place and fixed topic."""
    comments = [comment for comment in review.all_comments if comment.kind != "praise"]
    comments.sort(key=lambda comment: _ORDER_OF_COMMENTS.index(comment.kind))
    yield from ((change.title, change.text, change.place, "") for change in review.next_steps)
    yield from (_fault_of(comment) for comment in comments if comment.source == "teacher")
    yield from ((pattern.title, pattern.text, pattern.place, "") for pattern in review.proofreading)
    yield from (_fault_of(comment) for comment in comments if comment.source != "teacher")


def _fault_of(comment: Comment) -> tuple[str, str, Span, str]:
    return comment.topic, comment.message, comment, "" if comment.kind == "logic" else comment.topic
