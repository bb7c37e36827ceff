"""Following sentences and comments from one draft to the next."""

from collections import defaultdict, deque
from difflib import SequenceMatcher

from pydantic import BaseModel

from graphs.essay.grounding import words_of
from graphs.essay.review import Comment, Review
from graphs.essay.state import Earlier
from storage.documents import Document, Span

SAME_SENTENCE = 0.5  # the likeness from which an edited sentence is still that sentence


class Movement(BaseModel, frozen=True):
    name: str
    before: float
    after: float


class Changes(BaseModel, frozen=True):
    movement: list[Movement]
    resolved: list[Comment]
    still_open: list[Comment]
    new: list[Comment]

    @property
    def groups(self) -> dict[str, list[Comment]]:
        return {"Resolved": self.resolved, "Still open": self.still_open, "New": self.new}


def changed_sentences(before: Document, after: Document) -> list[int]:
    kept = set(_unchanged(before, after).values())
    return [sentence.number for sentence in after.sentences if sentence.number not in kept]


def carried(earlier: Earlier, essay: Document, kind: str) -> list[Comment]:
    """The model's earlier comments on sentences that have not changed, at their new places."""
    moves, comments = _unchanged(earlier.document, essay), []
    for comment in earlier.review.comments:
        if (comment.kind, comment.source) != (kind, "model"):
            continue
        spans = []
        for span in (comment, *comment.repeats):
            old = earlier.document.sentence_at(span.start)
            if old.number in moves and span.end <= old.end:
                shift = essay.sentences[moves[old.number] - 1].start - old.start
                spans.append(Span(start=span.start + shift, end=span.end + shift))
        if spans:
            place = {**spans[0].model_dump(), "quote": essay.quote(spans[0]), "repeats": spans[1:]}
            comments.append(comment.model_copy(update=place))
    return comments


def compare(earlier: Earlier, essay: Document, review: Review) -> Changes:
    successors = _successors(earlier.document, essay)
    unmatched, resolved, still_open = review.all_comments, [], []
    for old in earlier.review.all_comments:
        now_at = {successors.get(number) for number in _sentences(earlier.document, old)}
        if match := next((new for new in unmatched if _same_fault(old, new, now_at & _sentences(essay, new))), None):
            unmatched.remove(match)
            still_open.append(match)
        # A fault that nothing looked for this time has not been shown to be gone.
        elif old.source == "measured" or review.read_by_model:
            resolved.append(old)
    before = {(mark.name, mark.max): mark.score for mark in earlier.review.marks}
    movement = [
        Movement(name=mark.name, before=was, after=mark.score)
        for mark in review.marks
        if mark.score is not None and (was := before.get((mark.name, mark.max))) is not None
    ]
    return Changes(movement=movement, resolved=resolved, still_open=still_open, new=unmatched)


def _same_fault(old: Comment, new: Comment, shared_sentences: set[int | None]) -> bool:
    same_topic, same_words = old.topic == new.topic, old.quote.casefold() == new.quote.casefold()
    if old.kind == "language":
        same_advice = bool(shared_sentences) and old.message == new.message
        return new.kind == old.kind and ((same_words and (same_topic or bool(shared_sentences))) or same_advice)
    return same_topic and (bool(shared_sentences) or old.message == new.message)


def _sentences(document: Document, comment: Comment) -> set[int]:
    return {document.sentence_at(span.start).number for span in (comment, *comment.repeats)}


def _unchanged(before: Document, after: Document) -> dict[int, int]:
    """Old sentence number to new, wherever in the essay it has moved."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for sentence in after.sentences:
        places[after.quote(sentence)].append(sentence.number)
    return {s.number: places[text].popleft() for s in before.sentences if places[text := before.quote(s)]}


def _successors(before: Document, after: Document) -> dict[int, int]:
    """As `_unchanged`, and each edited sentence to the new one most like it."""
    moves = _unchanged(before, after)
    candidates = {n: words_of(after.quote(after.sentences[n - 1])) for n in changed_sentences(before, after)}
    vocabularies = {number: set(words) for number, words in candidates.items()}
    for sentence in before.sentences if candidates else []:
        if sentence.number not in moves:
            words = words_of(before.quote(sentence))
            own = set(words)
            nearest = max(candidates, key=lambda n: len(own & vocabularies[n]) / (len(own | vocabularies[n]) or 1))
            if SequenceMatcher(None, words, candidates[nearest], autojunk=False).ratio() >= SAME_SENTENCE:
                moves[sentence.number] = nearest
    return moves
