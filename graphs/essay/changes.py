"""What became of each comment, from one draft to the next."""

import re
from typing import Literal

from pydantic import BaseModel

from graphs.essay.draft_alignment import Revision
from graphs.essay.grounding import QUOTED
from graphs.essay.state import Earlier
from graphs.essay.topics import ARGUED
from graphs.language.fault import Topic
from graphs.review import Comment, Review
from storage.documents import Document, Span

# These are about the whole essay, whichever sentence they are pinned to.
_ESSAY_WIDE = {Topic.PARAGRAPHS, "No counter-argument", "Off the question"}
_Fate = Literal["resolved", "not_found", "removed", "unchecked"]


class Movement(BaseModel, frozen=True):
    name: str
    before: float
    after: float


class Changes(BaseModel, frozen=True):
    movement: list[Movement]
    resolved: list[Comment]  # shown to be mended
    still_open: list[Comment]
    new: list[Comment]
    not_found: list[Comment] = []  # looked for, and gone, though what took its place may be no better
    removed: list[Comment] = []  # gone with its sentence
    unchecked: list[Comment] = []  # nothing looked for it this time

    @property
    def groups(self) -> dict[str, list[Comment]]:
        others = {"No longer found": self.not_found, "Removed": self.removed, "Not checked again": self.unchecked}
        some = {label: comments for label, comments in others.items() if comments}
        return {"Resolved": self.resolved, **some, "Still open": self.still_open, "New": self.new}


def changed_sentences(before: Document, after: Document) -> list[int]:
    return [sentence.number for sentence in Revision(before, after).changed]


def carried(earlier: Earlier, essay: Document, kind: str) -> list[Comment]:
    """The model's earlier comments, at their new places. Language follows its words; the argument, its sentence."""
    revision, comments = Revision(earlier.document, essay), []
    for comment in earlier.review.comments:
        if (comment.kind, comment.source) != (kind, "model"):
            continue
        spans = []
        for span in (comment, *comment.repeats):
            if (place := revision.place_of(span)) and revision.keeps(span, place):
                spans.append(place)
            elif place and kind != "language":
                sentence = essay.sentence_at(place.start)
                spans.append(Span(start=sentence.start, end=sentence.end))
        if spans:
            moved = {**spans[0].model_dump(), "quote": essay.quote(spans[0]), "repeats": spans[1:]}
            comments.append(comment.model_copy(update=moved))
    return comments


def compare(earlier: Earlier, essay: Document, review: Review) -> Changes:
    revision, now = Revision(earlier.document, essay), review.all_comments
    fates: dict[_Fate, list[Comment]] = {"resolved": [], "not_found": [], "removed": [], "unchecked": []}
    matched: set[int] = set()
    for old in earlier.review.all_comments:
        places = [place for span in (old, *old.repeats) if (place := revision.place_of(span))]
        if same := [n for n, new in enumerate(now) if _same_fault(old, places, new, essay)]:
            matched.add(min(same, key=lambda n: (now[n].topic != old.topic, n in matched)))
        else:
            fates[_fate(old, places, essay, review)].append(old)
    before = {(mark.name, mark.max): mark.score for mark in earlier.review.marks}
    movement = [
        Movement(name=mark.name, before=was, after=mark.score)
        for mark in review.marks
        if mark.score is not None and (was := before.get((mark.name, mark.max))) is not None
    ]
    return Changes(
        movement=movement,
        still_open=[comment for n, comment in enumerate(now) if n in matched],
        new=[comment for n, comment in enumerate(now) if n not in matched],
        **fates,
    )


def same_topic(one: Comment, other: Comment) -> bool:
    """A name of the model's own making for a fault of argument could stand for any."""
    judged = all((comment.kind, comment.source) == ("logic", "model") for comment in (one, other))
    return one.topic == other.topic or (judged and not {one.topic, other.topic} <= ARGUED.keys())


def _same_fault(old: Comment, places: list[Span], new: Comment, essay: Document) -> bool:
    """`places` are where the old comment's words now are."""
    if old.kind != new.kind:
        return False
    if old.topic == new.topic and (old.topic in _ESSAY_WIDE or (old.kind == "logic" and old.message == new.message)):
        return True
    pairs = [(place, span) for place in places for span in (new, *new.repeats)]
    if old.kind == "language":
        return any((a.start, a.end) == (b.start, b.end) or (a.overlaps(b) and old.topic == new.topic) for a, b in pairs)
    together = any(essay.sentence_at(a.start) == essay.sentence_at(b.start) for a, b in pairs)
    return together and (old.kind == "fact" or same_topic(old, new))


def _fate(old: Comment, places: list[Span], essay: Document, review: Review) -> _Fate:
    """Of a comment that is not made again. Only a correction, a source or the model's word shows it to be mended."""
    if not places and old.topic not in _ESSAY_WIDE:
        return "removed"
    if old.source == "teacher":
        return "unchecked"
    if old.kind == "fact":
        claims = [c for c in review.claims if any(c.start <= place.start < c.end for place in places)]
        if claims and all(claim.verdict == "supported" or claim.matches for claim in claims):
            return "resolved"
        return "not_found" if any(claim.evidence for claim in claims) else "unchecked"
    if any(_same_fault(old, places, mended, essay) for mended in review.mended):
        return "resolved"
    if old.kind == "language" and places and all(_corrected(old, place, essay) for place in places):
        return "resolved"
    return "not_found" if old.source == "measured" or review.read_by_model else "unchecked"


def _corrected(old: Comment, place: Span, essay: Document) -> bool:
    """Whether the correction that the comment offered now stands in its place."""
    offered = (rf"(?<!\w){re.escape(''.join(groups).strip())}(?!\w)" for groups in QUOTED.findall(old.message))
    fix = next((re.compile(pattern) for pattern in offered if not re.search(pattern, old.quote)), None)
    sentence = essay.sentence_at(place.start)
    found = fix.finditer(essay.text, sentence.start, sentence.end) if fix else ()
    return any(match.start() < place.end and place.start < match.end() for match in found)
