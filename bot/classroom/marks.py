"""Marks between a review, a grade and a rubric. A mark is a share of its criterion, whatever that is now called."""

from collections.abc import Sequence
from typing import Any

from graphs.marking.levels import has_moved
from graphs.review import Comment, Letter, Mark, Review
from graphs.rubrics import Rubric
from storage.records.grades import GivenMark, Margin, OwnComment

__all__ = [
    "GivenMark",
    "Margin",
    "OwnComment",
    "as_given",
    "comment_key",
    "laid_over",
    "under",
    "with_words",
    "words_of",
]

# The fields of a review that a teacher reads and saves as a whole. A doubt's evidence is in its claim.
_WORDS = {*Letter.model_fields, "findings", "notes", "comments", "doubts", "claims", "teachers_words"}


def as_given(review: Review) -> list[GivenMark]:
    keys = {criterion.name: criterion.key for criterion in review.rubric.criteria} if review.rubric else {}
    shared = {"name", "score", "max", "weight", "source"}
    return [GivenMark(criterion=keys.get(m.name, m.name), **m.model_dump(include=shared)) for m in review.marks]


def under(rubric: Rubric, given: Sequence[GivenMark]) -> list[GivenMark]:
    """A mark for each of the rubric's criteria, on its scale. Of two for one criterion, the later is taken."""
    known = {mark.criterion: mark for mark in given if mark.score is not None}
    marks = []
    for criterion in rubric.criteria:
        old, top = known.get(criterion.key), criterion.max
        score, source = (_rescaled(old.score, old.max, top), old.source) if old else (None, None)
        marks.append(
            GivenMark(
                criterion=criterion.key,
                name=criterion.name,
                score=score,
                max=top,
                weight=criterion.weight,
                source=source,
            )
        )
    return marks


def laid_over(
    review: Review, marks: Sequence[GivenMark], margin: Margin, out_of: float, rubric: Rubric | None
) -> Review:
    """Return the review with a grade's marks, words and reasons in place of its own."""
    bots = {given.criterion: mark for given, mark in zip(as_given(review), review.marks, strict=True)}
    explained = [_explained(mark, bots.get(mark.criterion)) for mark in marks]
    for n, mark in enumerate(marks):
        # A reason that calibration has outdated is shown to nobody, so approving the mark must not bring it out.
        outdated = (
            mark.source == "teacher" and mark.criterion in bots and has_moved(bots[mark.criterion], review.rubric)
        )
        if outdated or mark.criterion in margin.reasons:
            reason = margin.reasons.get(mark.criterion, "")
            explained[n] = explained[n].model_copy(update={"reason": reason, "sentences": []})
    own = [Comment(kind="logic", topic="", source="teacher", **comment.model_dump()) for comment in margin.added]
    review = with_words(review, margin)
    review = review.without([comment for comment in review.all_comments if comment_key(comment) in margin.dropped])
    return review.model_copy(
        update={
            "marks": explained,
            "max": out_of,
            "rubric": rubric or review.rubric,
            "comments": [*own, *review.comments],
            "teachers_words": [*review.teachers_words, *filter(None, margin.reasons.values())],
        }
    )


def with_words(review: Review, margin: Margin) -> Review:
    """Return the review with the letter and comments that a teacher saved, if they did. Dropped comments are in it."""
    if not margin.words:
        return review
    saved = Review(status=review.status, marks=[], max=review.max, **margin.words)
    return review.model_copy(update={name: getattr(saved, name) for name in _WORDS})


def words_of(review: Review) -> dict[str, Any]:
    """Return a review's letter and comments as a `Margin` stores them."""
    return review.model_dump(mode="json", include=_WORDS, exclude_defaults=True)


def comment_key(comment: Comment) -> str:
    """The same in another review of the same text, so that a dropped comment does not come back."""
    return f"{comment.start}:{comment.end}:{comment.kind}:{comment.topic[:60]}"


def _explained(given: GivenMark, bots: Mark | None) -> Mark:
    """Return a given mark as it is shown. The bot's reason is dropped from a mark that is no longer the bot's."""
    shown = given.model_dump(exclude={"criterion"})
    if given.source == "teacher":
        shown |= {"low": given.score, "high": given.score, "flag": ""}
    if bots is None:
        return Mark(**shown)
    scaled = {n: _rescaled(getattr(bots, n), bots.max, given.max) for n in ("score", "low", "high", "model_score")}
    if scaled["score"] != given.score:
        return Mark(**shown, model_score=scaled["model_score"])
    return bots.model_copy(update=scaled | shown)


def _rescaled(score: float | None, top: float, new_top: float) -> float | None:
    return score if score is None or top == new_top else round(score * new_top / (top or 1), 3)
