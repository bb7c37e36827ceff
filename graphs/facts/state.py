"""The fact checker's own state."""

import operator
from typing import Annotated, Any, NotRequired, TypedDict

Json = dict[str, Any]


class FactInput(TypedDict):
    document_id: str
    earlier: Json  # the last draft's report


class FactOutput(TypedDict):
    report: Json


class FactState(FactInput, FactOutput):
    pending: list[Json]
    batch: NotRequired[int]  # the most claims in one
    with_model: bool
    checked: Annotated[list[Json], operator.add]


class ClaimTask(TypedDict):
    claim: Json
    others: NotRequired[list[Json]]  # the rest of its batch
    with_model: bool
    failure: str
