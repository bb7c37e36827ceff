"""Asking the model about several claims in one call, so that a bad item costs only its own claim."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Generic, TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor
from pydantic import BaseModel, OnErrorOmit

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelDown, ModelError, NoModel
from graphs.prompts import tagged


class AboutAClaim(BaseModel):
    claim: int


_A = TypeVar("_A", bound=AboutAClaim)
_T = TypeVar("_T")
_R = TypeVar("_R")


class Answers(BaseModel, Generic[_A]):
    claims: list[OnErrorOmit[_A]]


def ask_each(
    session: ModelSession, schema: type[Answers[_A]], task: str, cases: Mapping[int, str]
) -> dict[int, _A | ModelError]:
    """An answer for each claim's number, or why it has none. What the batch leaves unanswered is asked again alone."""

    def ask(numbers: Collection[int], task: str) -> dict[int, _A]:
        given = session.ask(schema, task, "\n\n".join(cases[number] for number in numbers)).claims
        times = Counter(answer.claim for answer in given)
        return {answer.claim: answer for answer in given if answer.claim in numbers and times[answer.claim] == 1}

    def alone(number: int) -> _A | ModelError:
        try:
            answer = ask([number], f"{task}\n\nGive exactly one item, for claim {number}.").get(number)
        except ModelError as error:
            return error
        return answer or ModelError("the model's replies could not be read")

    try:
        answers = ask(cases, task) if cases else {}
    except ModelError as error:
        if isinstance(error, ModelDown | NoModel) or len(cases) == 1:
            return dict.fromkeys(cases, error)
        answers = {}  # such as one claim that a filter blocks, or too much text for the model at once
    left = [number for number in cases if number not in answers]
    return {**answers, **dict(zip(left, at_once(alone, left), strict=True))}


def numbered_across(items: Mapping[int, Sequence[_T]]) -> dict[int, dict[int, _T]]:
    """Each claim's items by number.

    The numbers run on through the batch, so that an answer given under the wrong claim points at nothing.
    """
    numbers = count(1)
    return {claim: {next(numbers): item for item in its} for claim, its in items.items()}


def case(number: int, claim: str, lines: Iterable[str]) -> str:
    """One claim and its own passages, as a prompt's material."""
    return "\n".join([f"Claim {number}", tagged("claim", claim), tagged("passages", "\n\n".join(lines))])


def at_once(work: Callable[[_T], _R], items: Sequence[_T]) -> list[_R]:
    with ContextThreadPoolExecutor(len(items) or 1) as pool:
        return list(pool.map(work, items))
