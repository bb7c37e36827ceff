"""The model judges what is a disclosure, and the rules answer whenever it does not."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphs.clients.model import ModelSession
from graphs.disclosures import find
from graphs.disclosures.find import find_disclosures
from storage.documents import from_text
from tests.support.chat_server import Raw
from tests.support.model_server import NO_CREDIT, Failure, rate_limit

PLAIN, HINT = "My mother hits me when she is angry.", "I have given my guitar away, as I shall not need it."
TEXT = from_text(f"Buses should be free. {PLAIN} {HINT}")
BY_RULE, BY_MODEL = [(PLAIN, "measured")], [(HINT, "model")]


def judged(*sentences, may_be_fiction=False):
    return {"sentences": sentences, "may_be_fiction": may_be_fiction}


def found(session, document=TEXT, **options):
    return [(each.quote, each.source) for each in find_disclosures(document, "", session, **options)]


def test_with_no_model_the_rules_answer(no_model):
    assert found(no_model) == BY_RULE


def test_the_model_adds_what_the_rules_miss_and_drops_what_they_flag(model_server, session):
    model_server.on("Disclosures", judged(3, may_be_fiction=True))
    (only,) = find_disclosures(TEXT, "Write about a journey.", session)
    assert (only.quote, TEXT.quote(only), only.source, only.may_be_fiction) == (HINT, HINT, "model", True)
    (asked,) = model_server.prompts("Disclosures")
    assert f"[3] {HINT}" in asked and "Write about a journey." in asked and "flagged sentences [2]" in asked


def test_the_same_text_and_question_are_paid_for_once(model_server, session, db):
    model_server.on("Disclosures", judged(3))
    assert found(session) == found(ModelSession(session.model, db, "U1"), patient=True) == BY_MODEL
    assert len(model_server.calls) == 1


@pytest.mark.parametrize(
    "reply", [Failure(500), NO_CREDIT, Raw("", refusal="No."), Raw("", "content_filter"), Raw("{}"), judged(99)]
)
def test_any_failure_to_judge_falls_back_to_the_rules(model_server, session, reply):
    model_server.on("Disclosures", reply)
    assert found(session) == BY_RULE


def test_a_spent_budget_falls_back_to_the_rules(model_server, session):
    session.max_tokens = 0
    assert found(session) == BY_RULE and not model_server.calls


def test_a_plain_statement_does_not_wait_for_a_slow_model_but_a_review_does(model_server, session, monkeypatch):
    monkeypatch.setattr(find, "PATIENCE", 0.01)
    may_answer = threading.Event()
    model_server.on("Disclosures", lambda prompt: may_answer.wait(60) and judged(3))
    with ThreadPoolExecutor() as pool:
        review = pool.submit(found, session, patient=True)
        assert found(session) == BY_RULE and not review.done()
        may_answer.set()
        assert review.result() == BY_MODEL


def test_the_model_is_not_asked_while_it_is_down(model_server, session, monkeypatch):
    for _ in range(session.model.breaker.limit):
        session.model.breaker.fail("it is down")
    monkeypatch.setattr(session, "ask", None)
    assert found(session) == BY_RULE


def test_only_a_review_waits_behind_a_rate_limit(model_server, session):
    model_server.on("Disclosures", rate_limit(2), judged(3))
    is_limited = threading.Event()
    session.on_wait = lambda seconds, limited: limited and is_limited.set()
    with ThreadPoolExecutor() as pool:
        review = pool.submit(found, session, patient=True)
        assert is_limited.wait(60)
        assert found(session) == BY_RULE
        assert review.result() == BY_MODEL


def test_a_long_text_is_read_in_parts_and_each_falls_back_alone(model_server, session, monkeypatch):
    monkeypatch.setattr(find, "PART_LENGTH", 400)
    document = from_text(" ".join([PLAIN, *(f"Bus number {n} was late." for n in range(40)), HINT]))

    def reply(prompt):
        return Failure(400) if PLAIN in prompt else judged(42) if HINT in prompt else judged()

    model_server.on("Disclosures", reply)
    assert found(session, document) == BY_RULE + BY_MODEL
    parts = sorted([int(n) for n in re.findall(r"^\[(\d+)]", p, re.M)] for p in model_server.prompts("Disclosures"))
    assert len(parts) > 2 and {number for part in parts for number in part} == set(range(1, 43))
    assert parts[0][-3:] == parts[1][:3]
