"""The ceiling on a day's tokens."""

from graphs.clients.model_errors import ModelError
from storage.errors import NeedsPerson, Service
from storage.records import Database
from storage.records.spending import spent_today


class _BudgetSpent(NeedsPerson, ModelError):
    """To a workflow this is a model that gives no answer, so it carries on without one."""

    def __init__(self) -> None:
        cause = "today's budget of tokens is spent"
        cure = "It starts again at midnight UTC. To go on sooner, raise RUBRICATE_DAILY_TOKENS and restart."
        super().__init__(Service.BUDGET, cause, cure, message=cause)


def probe_budget(db: Database, tokens: int | None) -> _BudgetSpent | None:
    return _BudgetSpent() if tokens and spent_today(db) >= tokens else None
