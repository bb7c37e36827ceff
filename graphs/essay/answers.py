"""Answering a student's question in the thread of their review. An answer is only words: it cannot change a mark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from graphs.clients.model_errors import ModelDeclined, ModelError
from graphs.essay import briefing
from graphs.essay.grounding import Grounds
from graphs.essay.state import Submission
from graphs.facts.research import Research
from graphs.prompts import essay_material, prompt, tagged
from graphs.review import Review
from storage.documents import Document

MOST_QUOTES = 3
MOST_TURNS = 6
WELCOME = "You are welcome."
_THANKS = re.compile(
    r"\W*(ok(ay)?\W*)?(many )?(thanks?|thank you|thx|ty|cheers)( (so|very) much| a lot)?[^\w?]*", re.IGNORECASE
)
_HELD = "Their marks are held until a teacher approves them, and you do not know them. Say so only if they ask."


@dataclass(frozen=True)
class Thread:
    """All that the student has been shown. Held marks are not in it, so no answer can give them away."""

    essay: Document
    submission: Submission
    review: Review  # read for its letter and its comments
    marks: Sequence[str]  # a line for each, or none while they are held
    standing: str  # their drafts and their deadline, in words for them
    turns: Sequence[tuple[str, str]]  # their earlier questions, each with its answer


class ReviewAnswer(BaseModel):
    answer: str
    sentences: list[int]


class Answer(BaseModel, frozen=True):
    text: str
    quotes: list[str] = []
    answered: bool = True  # or the student needs a way to reach a teacher
    declined: bool = False  # by the model or its filter, perhaps for what the question discloses


def answer(question: str, thread: Thread, research: Research) -> Answer:
    """Answers with the model. Without it, says so, and tells the student how their work stands."""
    if _THANKS.fullmatch(question):
        return Answer(text=WELCOME)
    material = _material(question, thread, research)
    review = tagged("review", _review(thread))
    turns = "\n".join(f"Student: {asked}\nYou: {said}" for asked, said in thread.turns[-MOST_TURNS:])
    held = thread.review.marks and not thread.marks
    task = prompt(
        "graphs.essay",
        "answer",
        review=review,
        standing=f"How their work stands: {thread.standing} {_HELD if held else ''}",
        turns=turns and tagged("earlier_turns", turns),
        question=tagged("student", question),
    )
    try:
        reply = research.session.ask(ReviewAnswer, task, material)
    except ModelError as error:
        said = f"I cannot answer questions{' just now' * bool(error.failure)}, because {error}."
        return _unanswered(said, thread).model_copy(update={"declined": isinstance(error, ModelDeclined)})
    if not Grounds(thread.essay, material, review, question).allows(reply.answer):
        return _unanswered("I have no answer to that which I can stand behind, and I do not write for you.", thread)
    sentences = filter(None, map(thread.essay.sentence, dict.fromkeys(reply.sentences)))
    return Answer(text=reply.answer, quotes=[thread.essay.quote(sentence) for sentence in sentences][:MOST_QUOTES])


def _material(question: str, thread: Thread, research: Research) -> str:
    queries = [question, thread.submission.question, *briefing.longest_paragraphs(thread.essay)]
    parts = [
        briefing.describe_assignment(thread.submission, thread.review.rubric),
        briefing.describe_guidance(thread.submission.guidance),
        essay_material(thread.essay),
        briefing.describe_which_draft(thread.submission),
        briefing.describe_language(thread.submission.feedback_language),
        briefing.describe_readings(briefing.relevant_readings(queries if research.session.model else [], research)),
    ]
    return "\n\n".join(filter(None, parts))


def _review(thread: Thread) -> str:
    review = thread.review
    parts = [
        briefing.describe_letter(review),
        briefing.describe_comments(thread.essay, review.comments),
        briefing.describe_doubts(review.claims),
        *thread.marks,
    ]
    return "\n".join(filter(None, parts))


def _unanswered(why: str, thread: Thread) -> Answer:
    return Answer(text=f"{why} {thread.standing}".strip(), answered=False)
