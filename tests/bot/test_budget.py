"""Reviews that start together cannot overspend the day's budget together."""

from contextlib import ExitStack
from functools import partial

import pytest

from bot.budget import BudgetSpent, reserved
from graphs.clients.model import ModelSession
from storage.records.spending import spend, spent_today


def session_with(db):
    return ModelSession(None, db, "U1", on_spend=partial(spend, db, "A1"))


def test_a_review_waits_while_those_under_way_hold_the_rest_of_the_budget(db):
    first = session_with(db)
    with ExitStack() as under_way:
        under_way.enter_context(reserved(first, "first", 6000, 10_000, must_wait=True))
        under_way.enter_context(reserved(session_with(db), "second", 6000, 10_000, must_wait=True))
        with pytest.raises(BudgetSpent):
            under_way.enter_context(reserved(session_with(db), "third", 6000, 10_000, must_wait=True))
        first.on_spend(2500)
        assert spent_today(db) == 12_000

    assert spent_today(db) == 2500
    with reserved(session_with(db), "third", 6000, 10_000, must_wait=True):
        assert spent_today(db) == 8500


def test_a_review_that_was_killed_is_not_held_up_by_its_own_reservation(db):
    killed = reserved(session_with(db), "first", 20_000, 10_000, must_wait=True)
    killed.__enter__()

    with reserved(session_with(db), "first", 20_000, 10_000, must_wait=True):
        assert spent_today(db) == 20_000
