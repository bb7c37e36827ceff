"""The marks of a review: the model's and the measures', on the teacher's scale."""

from collections.abc import Collection, Sequence

from graphs.essay.state import Draft, EssayContext, EssayState, rubric_of, submission_of
from graphs.essay.topics import LESSONS
from graphs.marking.examples import calibration_for, current_measures, marker_of
from graphs.review import Comment, Mark
from graphs.rubrics import Criterion
from storage.documents import Document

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
    if submission.feedback_only:
        return []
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
            mark = mark.model_copy(update={"sentences": _sentences_of(essay, _bearing_on(criterion, comments))})
        marks.append(mark)
    return marks


def _bearing_on(criterion: Criterion, comments: Sequence[Comment]) -> list[Comment]:
    """The comments that go with a measured mark."""
    if criterion.trait in (None, "overall"):
        return [comment for comment in comments if comment.kind != "praise"]
    topics = {topic for topic, lesson in LESSONS.items() if lesson.trait == criterion.trait}
    return [c for c in comments if c.topic in topics or (c.kind, criterion.trait) == ("logic", "cohesion")]


def _sentences_of(essay: Document, comments: Sequence[Comment]) -> list[int]:
    return sorted({essay.sentence_at(span.start).number for c in comments for span in (c, *c.repeats)})[:5]
