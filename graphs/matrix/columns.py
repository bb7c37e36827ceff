"""The columns of a matrix: those that any review of the literature needs, and then the user's own."""

from collections.abc import Iterable
from typing import NamedTuple

from graphs.brief.writer import checked_question
from graphs.paper.result import Role
from storage.errors import Refused

MOST_QUESTIONS = 25


class Column(NamedTuple):
    heading: str
    question: str
    role: Role | None = None  # of the digest's sentences that are nearest to it


STANDARD = [
    Column("Question", "What did the study set out to learn or do?", "question"),
    Column("Design", "What was the study's design or method?", "method"),
    Column("Sample", "How many participants, or how much data, did the study include, and of what kind?"),
    Column("Findings", "What are the study's main results?", "finding"),
    Column("Limits", "What limitations of the study do the authors state?", "limitation"),
]


def columns_for(questions: Iterable[str]) -> list[Column]:
    """Returns the standard columns, and one for each different question. Refuses an empty one, or too many."""
    standard = {column.question for column in STANDARD}
    own = [Column(q, q) for q in dict.fromkeys(map(checked_question, questions)) if q not in standard]
    if len(own) > MOST_QUESTIONS:
        raise Refused(f"A matrix takes up to {MOST_QUESTIONS} questions of your own. Start another for the rest.")
    return [*STANDARD, *own]
