"""Stored reviews and a teacher's scale: which ones to have marked blind, and moving the others' marks."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from graphs.marking.examples import calibration_for, current_measures
from graphs.review import Review
from storage.records import Database

_Key = TypeVar("_Key")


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
    ranked = sorted(sound if len(sound) >= count else reviews, key=lambda key: (_rank(reviews[key]), str(key)))
    bands = [ranked[len(ranked) * n // count : len(ranked) * (n + 1) // count] for n in range(count)]
    chosen = [band[len(band) // 2] for band in bands if band and not set(band) & set(done)]
    return [key for key in reviews if key in chosen][: count - len(done)]


def _rank(review: Review) -> tuple[float, float]:
    """A key that sorts reviews from the weakest to the strongest.

    It goes by the model's own scores where there are any, since only some of a class may have been calibrated.
    """
    scores = [(m, m.score if m.model_score is None else m.model_score) for m in review.marked if m.max]
    share = sum(m.weight * (score or 0) / m.max for m, score in scores) / (sum(m.weight for m, _ in scores) or 1)
    return share, review.measures["traits"]["overall"] if review.measures else 0
