"""What became of the comments on slips and facts, from one draft to the next.

Only a reader can say whether an argument got better, so that is left to the letter.
"""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from graphs.review import Comment, Review
from graphs.revisions.alignment import Revision
from storage.documents import Document, Span

_OFFERED = re.compile(r"[“\"]([^”\"]+)[”\"]")


@dataclass(frozen=True)
class Earlier:
    """The previous draft of the same essay."""

    document: Document
    review: Review


class Movement(BaseModel, frozen=True):
    name: str
    before: float
    after: float


class Changes(BaseModel, frozen=True):
    """A comment that is in neither list has gone, and nothing shows whether what took its place is better."""

    movement: list[Movement]
    resolved: list[Comment]  # of the last draft
    still_open: list[Comment]  # of this one


def changed_sentences(before: Document, after: Document) -> list[int]:
    return [sentence.number for sentence in Revision(before, after).changed]


def carried(earlier: Earlier, essay: Document) -> list[Comment]:
    """The model's earlier comments on language whose first words are unchanged, at their new places."""
    revision, comments = Revision(earlier.document, essay), []
    for comment in earlier.review.comments:
        if (comment.kind, comment.source) == ("language", "model"):
            moved = ((span, revision.place_of(span)) for span in comment.places)
            if spans := [place for span, place in moved if place and revision.keeps(span, place)]:
                at = {**spans[0].model_dump(), "quote": essay.quote(spans[0]), "repeats": spans[1:]}
                comments.append(comment.model_copy(update=at))
    return comments


def compare(earlier: Earlier, essay: Document, review: Review) -> Changes:
    revision, resolved, still_open = Revision(earlier.document, essay), [], []
    for old in earlier.review.all_comments:
        if old.kind in ("language", "fact"):
            places = [place for span in old.places if (place := revision.place_of(span))]
            if again := [new for new in review.all_comments if _is_there(new, old.kind, places)]:
                still_open += [new for new in again if new not in still_open]
            elif places and all(_is_mended(old, place, essay, review) for place in places):
                resolved.append(old)
    before = {(mark.name, mark.max): mark.score for mark in earlier.review.marks}
    movement = [
        Movement(name=mark.name, before=was, after=mark.score)
        for mark in review.marks
        if mark.score is not None and (was := before.get((mark.name, mark.max))) is not None
    ]
    return Changes(movement=movement, resolved=resolved, still_open=still_open)


def _is_there(new: Comment, kind: str, places: list[Span]) -> bool:
    """Whether this is a comment of that kind on whatever stands at one of those places, under any name."""
    return new.kind == kind and any(place.overlaps(own) for place in places for own in new.places)


def _is_mended(old: Comment, place: Span, essay: Document, review: Review) -> bool:
    """Whether the claim now agrees with its source, or the correction that the comment offered is in its place."""
    if old.kind == "fact":
        claims = [claim for claim in review.claims if claim.start <= place.start < claim.end]
        return bool(claims) and all(c.verdict == "supported" or c.matches or c.same_figures for c in claims)
    offered = (rf"(?<!\w){re.escape(words.strip())}(?!\w)" for words in _OFFERED.findall(old.message))
    fix = next((re.compile(pattern) for pattern in offered if not re.search(pattern, old.quote)), None)
    sentence = essay.sentence_at(place.start)
    found = fix.finditer(essay.text, sentence.start, sentence.end) if fix else ()
    return any(match.start() < place.end and place.start < match.end() for match in found)
