"""The marks of a review: the model's and the measures', on the teacher's scale."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from graphs.essay.state import Draft, EssayContext, EssayState, rubric_of, submission_of
from graphs.essay.topics import LESSONS
from graphs.marking.examples import calibration_for, current_measures, marker_of
from graphs.review import Comment, Mark, Review
from graphs.rubrics import Criterion
from storage.documents import Document
from storage.records import Database

_Key = TypeVar("_Key")

BLOCKED = "The draft mark for this did not pass my own checks, so it is left for a teacher."


def marks_of(
    state: EssayState,
    context: EssayContext,
    draft: Draft,
    blocked: Collection[str],
    essay: Document,
    comments: Sequence[Comment],
) -> list[Mark]:
    rubric, submission, db = rubric_of(state), submission_of(state), context.session.db
    calibration = calibration_for(db, rubric, submission.standard, marker_of(context.session.model))
    measures = current_measures(db, state["measures"], submission.document_id) if state["measures"] else None
    proposed = {mark.criterion: mark for mark in draft.marks if f"mark {mark.criterion}" not in blocked}
    marks = []
    for number, criterion in enumerate(rubric.criteria, 1):
        own = proposed.get(number)
        mark = calibration.mark(criterion, measures, own.score if own else None)
        if own and (own.score is not None or mark.score is None):
            mark = mark.model_copy(update={"reason": own.reason, "sentences": sorted(set(own.sentences))})
        elif mark.score is None and f"mark {number}" in blocked and not criterion.teacher_only:
            mark = mark.model_copy(update={"reason": BLOCKED})
        elif mark.score is not None:
            mark = mark.model_copy(update={"sentences": sentences_of(essay, _bearing_on(criterion, comments))})
        marks.append(mark)
    return marks


def recalibrated(db: Database, review: Review, document_id: str, assignment_id: str | None) -> Review:
    """A stored review, with the marks that it would get now that the teacher has marked more. No model is asked."""
    if review.rubric is None:
        return review
    calibration = calibration_for(db, review.rubric, assignment_id, review.marker)
    measures = current_measures(db, review.measures, document_id)
    marks = []
    for criterion, old in zip(review.rubric.criteria, review.marks, strict=True):
        new = calibration.mark(criterion, measures, old.model_score)
        if old.source == "teacher" or new.score is None:
            marks.append(old)
        elif old.score is None:
            marks.append(new)
        else:
            marks.append(old.model_copy(update=new.model_dump(exclude={"reason", "sentences"})))
    return review.model_copy(update={"marks": marks, "measures": measures and measures.model_dump()})


def spanning(reviews: Mapping[_Key, Review], count: int, done: Collection[_Key] = ()) -> list[_Key]:
    """One review from the middle of each of `count` equal bands of the class, in an order that shows no rank.

    Those that are `done` count, and stand for their bands.
    """
    sound = [key for key, review in reviews.items() if key in done or not (review.can_retry or review.suspicion)]
    ranked = sorted(sound if len(sound) >= count else reviews, key=lambda key: (_standing(reviews[key]), str(key)))
    bands = [ranked[len(ranked) * n // count : len(ranked) * (n + 1) // count] for n in range(count)]
    chosen = [band[len(band) // 2] for band in bands if band and not set(band) & set(done)]
    return [key for key in reviews if key in chosen][: count - len(done)]


def _standing(review: Review) -> tuple[float, float]:
    """By the model's own scores where there are any, since only some of a class may have been calibrated."""
    scores = [(m, m.score if m.model_score is None else m.model_score) for m in review.marked if m.max]
    share = sum(m.weight * (score or 0) / m.max for m, score in scores) / (sum(m.weight for m, _ in scores) or 1)
    return share, review.measures["traits"]["overall"] if review.measures else 0


def _bearing_on(criterion: Criterion, comments: Sequence[Comment]) -> list[Comment]:
    """The comments that go with a measured mark."""
    if criterion.trait in (None, "overall"):
        return list(comments)
    topics = {topic for topic, lesson in LESSONS.items() if lesson.trait == criterion.trait}
    return [c for c in comments if c.topic in topics or (c.kind, criterion.trait) == ("logic", "cohesion")]


def sentences_of(essay: Document, comments: Sequence[Comment]) -> list[int]:
    return sorted({essay.sentence_at(span.start).number for c in comments for span in (c, *c.repeats)})[:5]
