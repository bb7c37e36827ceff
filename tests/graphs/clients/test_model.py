"""What models reply, and how their servers fail."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from tests.support.model_server import Failure, ModelServer, Raw

GOOD = {"score": 3, "reason": "Clear."}


class Marked(BaseModel):
    score: float
    reason: str


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('Here is {my} answer: {"score": 3, "reason": "Clear."} I hope it helps.', "Clear."),
        ('```json\n{"score": "3", "reason": "Clear."}\n```', "Clear."),
        ('<think>{"score": 0, "reason": "Hmm"}</think>{"score": 3, "reason": "Clear."}', "Clear."),
        (r'{"score": 3, "reason": "Use \(x\)\u0000."}', r"Use \(x\)."),
        ('{"score": 3, "reason": "Two\nlines\x00"}', "Two\nlines"),
    ],
)
def test_an_untidy_reply_is_read(session, model_server, text, reason):
    model_server.on("Marked", Raw(text))

    assert session.ask(Marked, "Mark it.") == Marked(score=3, reason=reason)
    assert len(model_server.calls) == 1


@pytest.mark.parametrize(
    "bad",
    [
        Raw('{"score": 3, "rea', "length"),
        Raw(""),
        Raw("I cannot help with that."),
        Raw('{"score": NaN, "reason": ""}'),
        {},
    ],
)
def test_an_unreadable_reply_is_asked_for_again_and_never_shown(session, model_server, bad):
    model_server.on("Marked", bad, GOOD, bad)
    assert session.ask(Marked, "Mark it.").score == 3

    with pytest.raises(ModelError, match=r"^the model's replies could not be read$"):
        session.ask(Marked, "Mark another.")


@pytest.mark.parametrize(
    ("failure", "named"),
    [
        (Failure(401, "Incorrect API key provided: sk-secret"), "refused the API key"),
        (Failure(429), "rate limit"),
        (Failure(404), "no model of that name"),
        (Failure(500), "server failed"),
        (Failure(0), "could not be reached"),
        (Failure(400, "the request exceeds the available context size"), "context is too small"),
        (Failure(400, "This model's maximum context length is 4096 tokens"), "context is too small"),
    ],
)
def test_each_failure_is_named_in_our_own_words(session, model_server, failure, named):
    model_server.on("Marked", failure)

    with pytest.raises(ModelError, match=named) as raised:
        session.ask(Marked, "Mark it.")
    assert "sk-secret" not in str(raised.value)


def test_a_time_out_and_a_missing_endpoint_are_told_apart(db):
    with ModelServer() as server:
        server.on("Marked", Failure(0, wait=5))
        with pytest.raises(ModelError, match="timed out"):
            ModelSession(server.model(timeout=0.3), db, "U1").ask(Marked, "Mark it.")
    with pytest.raises(ModelError, match="could not be reached"):
        ModelSession(server.model(), db, "U1").ask(Marked, "Mark it.")


def test_a_passing_failure_is_tried_again(db, model_server, still_clock):
    model_server.on("Marked", Failure(429), Failure(500), GOOD)

    assert ModelSession(model_server.model(retries=2), db, "U1").ask(Marked, "Mark it.").score == 3


def test_the_breaker_opens_after_repeated_failures_and_closes_after_its_rest(session, model_server, clock):
    model_server.on("Marked", *[Failure(500)] * 3, GOOD)
    for _ in range(5):
        with pytest.raises(ModelError, match="server failed"):
            session.ask(Marked, "Mark it.")
    assert len(model_server.calls) == 3

    clock.skip(60)
    assert session.ask(Marked, "Mark it.").score == 3


def test_a_reply_is_paid_for_once_unless_a_user_retries(session, model_server, db):
    model_server.on("Marked", GOOD, {**GOOD, "score": 4})
    assert [session.ask(Marked, "Mark it.").score for _ in range(2)] == [3, 3]

    retry = ModelSession(session.model, db, "U1", fresh_since=time.time())
    assert [retry.ask(Marked, "Mark it.").score for _ in range(2)] == [4, 4]
    assert len(model_server.calls) == 2


def test_calls_that_queued_past_the_runs_time_are_not_made(db, model_server):
    session = ModelSession(model_server.model(concurrency=1), db, "U1")

    def use_up_the_time(prompt):
        time.sleep(0.1)  # so that the others are queued by now
        session.max_seconds = 0
        return GOOD

    model_server.on("Marked", use_up_the_time)
    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(session.ask, Marked, f"Mark {n}.") for n in range(4)]

    assert len(model_server.calls) == 1
    assert sum("limit of time" in str(future.exception()) for future in asked) == 3


def test_one_setting_caps_the_calls_under_way(db, model_server):
    under_way, most = [], []

    def slow(prompt):
        under_way.append(prompt)
        time.sleep(0.05)
        most.append(len(under_way))
        under_way.remove(prompt)
        return GOOD

    model_server.on("Marked", slow)
    session = ModelSession(model_server.model(concurrency=2), db, "U1")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: session.ask(Marked, f"Mark {n}."), range(8)))

    assert len(most) == 8
    assert max(most) <= 2
