"""Answering a student's question about their review. An answer is only words: it cannot change a mark."""

import re

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelDeclined, ModelError
from graphs.essay.describe import describe_claims, describe_comments, describe_rubric
from graphs.essay.grounding import Grounds, words_of
from graphs.marking.levels import level_name, next_level
from graphs.prompts import essay_material, prompt, tagged
from graphs.review import Mark, Review
from storage.documents import Document
from storage.text.stems import stems

MOST_PARTS = 3
MARK_WORDS = {"mark", "marks", "score", "scores", "grade", "total", "pass", "passed", "fail", "points"}
_OTHER_SENSES = re.compile(
    r"\b(?:quot\w+|speech|question|exclamation|punctuation) marks?|\b(?:my|these|main|key|bullet) points|\d\w\w grade",
    re.IGNORECASE,
)
STEP_WORDS = {"improve", "better", "next", "fix", "start", "revise"}
COMMON = {"what", "does", "mean", "this", "that", "with", "have", "your", "about", "essay", "from", "there", "when"}
HELD = "Your marks are held for now, so I cannot talk about them yet."
NO_MATCH = (
    "I could not match that to a part of the review. Name a criterion or a comment, or press “Ask a teacher”. "
    "I do not write essays or change marks."
)


class ReviewAnswer(BaseModel):
    answer: str
    sentences: list[int]
    discloses_harm: bool = False


class Answer(BaseModel, frozen=True):
    text: str
    quotes: list[str] = []
    concern: bool = False  # the question discloses harm, so a person should answer it
    declined: bool = False  # by the model or its filter, perhaps for the same reason


def answer(question: str, essay: Document, review: Review, session: ModelSession, *, show_marks: bool) -> Answer:
    """Held marks are kept out of the prompt. A question about them is still read, since it may disclose harm."""
    marks = review.marks if show_marks else []
    held = Answer(text=HELD) if not show_marks and _is_about_marks(question) else None
    rubric = describe_rubric(review.rubric) if review.rubric else ""
    lines = [
        *(mark_line(mark) for mark in marks),
        *([f"Total: {review.total:g}/{review.max:g}"] if marks and review.total is not None else []),
        *(f"Strength: {point.text}" for point in review.praise(show_marks)),
        *(f"Next step: {point.text}" for point in review.advice(show_marks)),
        describe_comments(essay, review.comments),
        describe_claims(review.claims),
    ]
    shown = "\n".join(lines)
    task = prompt(
        "graphs.essay",
        "answer",
        rubric=rubric,
        review=tagged("review", shown),
        held="" if show_marks else HELD,
        question=tagged("student", question),
    )
    try:
        reply = session.ask(ReviewAnswer, task, essay_material(essay))
    except ModelError as error:
        part = held or _matching_part(question, essay, review, marks)
        return part.model_copy(update={"declined": isinstance(error, ModelDeclined)})
    if reply.discloses_harm:
        return Answer(text="", concern=True)
    if held or Grounds(essay, [rubric, shown]).fault(reply.answer, advice=True):
        return held or _matching_part(question, essay, review, marks)
    return Answer(text=reply.answer, quotes=_quotes(essay, reply.sentences))


def _is_about_marks(question: str) -> bool:
    return not MARK_WORDS.isdisjoint(words_of(_OTHER_SENSES.sub("", question)))


def _matching_part(question: str, essay: Document, review: Review, marks: list[Mark]) -> Answer:
    asked = _stems(question)
    if named := [mark for mark in marks if asked & _stems(mark.name)]:
        mark = max(named, key=lambda m: len(asked & _stems(m.name)))
        return Answer(text=_explained(mark, review), quotes=_quotes(essay, mark.sentences))
    fit = {
        i: 2 * len(asked & _stems(c.topic)) + len(asked & _stems(c.quote)) for i, c in enumerate(review.all_comments)
    }
    if comments := [review.all_comments[i] for i in fit if fit[i] == max(fit.values()) > 0][:MOST_PARTS]:
        text = "\n".join(dict.fromkeys(f"{c.topic}: {c.message}" for c in comments))
        return Answer(text=text, quotes=_quotes(essay, [essay.sentence_at(c.start).number for c in comments]))
    if marks and _is_about_marks(question):
        return Answer(text="\n".join(map(mark_line, marks)))
    if (steps := review.advice(with_marks=bool(marks))) and STEP_WORDS & set(words_of(question)):
        return Answer(text="\n".join(point.text for point in steps))
    return Answer(text=NO_MATCH)


def mark_line(mark: Mark, level: str = "") -> str:
    score = "no mark" if mark.score is None else f"{mark.score:g}/{mark.max:g}{level and f', {level}'}"
    return f"{mark.name}: {score}{' (an estimate)' if mark.source == 'measured' else ''}. {mark.reason}".strip()


def _explained(mark: Mark, review: Review) -> str:
    above = next_level(mark, review.rubric)
    aim = f"\nFor {above.points:g}, the rubric asks: {above.description}" if above else ""
    return mark_line(mark, level_name(mark, review.rubric)) + aim


def _quotes(essay: Document, numbers: list[int]) -> list[str]:
    return [essay.quote(s) for number in dict.fromkeys(numbers) if (s := essay.sentence(number))][:MOST_PARTS]


def _stems(text: str) -> set[str]:
    return set(stems(text)).difference(stems(" ".join(COMMON)))
