"""The ceiling on a day's tokens."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from storage.errors import NeedsPerson, Service
from storage.records import Database, digest
from storage.records.spending import Spending, reserve, spent_today, use_reserved

# A review makes about five calls that each read the essay, besides their instructions and replies. The figure
# for those makes the whole match what the `letters` benchmark measures.
_READINGS, _INSTRUCTIONS_AND_REPLIES, _CHARACTERS_A_TOKEN = 5, 19_000, 4


class BudgetSpent(NeedsPerson, ModelError):
    """To a workflow this is a model that gives no answer, so it carries on without one."""

    def __init__(self) -> None:
        cause = "today's budget of tokens is spent"
        cure = "It starts again at midnight UTC. To go on sooner, raise RUBRICATE_DAILY_TOKENS and restart."
        super().__init__(Service.BUDGET, cause, cure, message=cause)


def probe_budget(db: Database, tokens: int | None) -> BudgetSpent | None:
    return BudgetSpent() if tokens and spent_today(db) >= tokens else None


def likely_tokens(characters: int) -> int:
    """Return the tokens that a review is likely to use, given the length of its essay and question together."""
    return _READINGS * characters // _CHARACTERS_A_TOKEN + _INSTRUCTIONS_AND_REPLIES


@contextmanager
def reserved(session: ModelSession, run_id: str, tokens: int, budget: int, *, must_wait: bool) -> Iterator[None]:
    """Hold a run's likely tokens back from the day's budget while it runs, so that runs cannot overspend together.

    A run that has its tokens is not cut short. One that has not raises if it must wait, or else goes without the model.
    """
    db, reservation, spend = session.db, digest("reservation", run_id), session.on_spend

    def spend_reserved(used: int) -> None:
        spend(used)
        use_reserved(db, reservation, used)

    if reserve(db, reservation, tokens, budget):
        session.before_call, session.on_spend = lambda: None, spend_reserved
    elif must_wait:
        raise BudgetSpent
    try:
        yield
    finally:
        db.delete(Spending, reservation)
