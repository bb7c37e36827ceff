"""A question that leans on a thread's earlier turns, put so that it stands alone."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from graphs.brief.finder import key_words
from graphs.brief.writer import LONGEST_QUESTION
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.paper.questions import role_asked_for
from graphs.prompts import prompt, tagged

TURNS = 4  # the latest ones that count
_CARRIES_ON = re.compile(r"\W*(?:and|but|so|what about|how about)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(?:that|those|these|them|it)\b(?! (?:paper|study|article))", re.IGNORECASE)


class Turn(BaseModel, frozen=True):
    question: str  # so put that it stands alone
    answer: str = ""


class WholeQuestion(BaseModel):
    question: str


def leans_on_earlier(question: str) -> bool:
    """Says whether a question's words show that it carries on from another, as "And why?" does."""
    words = key_words(question)
    leans = not words or _CARRIES_ON.match(question) or (len(words) < 3 and _POINTS_BACK.search(question))
    return bool(leans) and not role_asked_for(question)


def standing_alone(question: str, earlier: Sequence[Turn], session: ModelSession) -> str:
    """Returns the question with what it refers to. With no model, one that leans is joined to the one before."""
    if not earlier:
        return question
    thread = "\n\n".join(f"Question: {turn.question}\nAnswer: {turn.answer}" for turn in earlier[-TURNS:])
    task = prompt("graphs.paper", "follow_up", question=tagged("question", question))
    try:
        whole = session.ask(WholeQuestion, task, tagged("thread", thread)).question.strip()
    except ModelError:
        whole = f"{earlier[-1].question} {question}" if leans_on_earlier(question) else question
    return whole[-LONGEST_QUESTION:] or question
