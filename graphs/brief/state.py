"""A brief's state, and what its nodes may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from pydantic import BaseModel

from graphs.facts import Research
from graphs.gate import GateState, Policy
from storage.library import Passage

UNANSWERED = "unanswered"  # the kind of issue that says that a draft holds none of the answer


@dataclass(frozen=True)
class BriefContext:
    research: Research
    policy: Policy
    passages: Sequence[Passage] | None = None  # to write from these alone, with no search


class BriefInput(TypedDict):
    question: str
    guidance: NotRequired[str]


class BriefState(GateState, total=False):
    question: str
    passages: list[dict[str, Any]]
    draft: dict[str, Any]
    failure: str  # why the model could not be used
    search_failure: str
    absent: list[str]  # these two are no longer read, but stored runs have them
    off_subject: bool


class BriefSentence(BaseModel, frozen=True):
    text: str
    sources: list[int]


class BriefDraft(BaseModel, frozen=True):
    sentences: list[BriefSentence]


def passages_of(state: BriefState) -> list[Passage]:
    return [Passage.model_validate(passage) for passage in state.get("passages", [])]


def part(number: int) -> str:
    """Returns the name by which an issue points at a sentence."""
    return f"sentence {number}"
