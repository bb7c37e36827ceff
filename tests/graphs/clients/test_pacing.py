"""A rate limit is a queue, and so is a server with one slot."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from tests.support.model_server import Failure, ModelServer, TokenLimit, rate_limit

GOOD = {"score": 3}


class Marked(BaseModel):
    score: int


def at_once(sessions, calls=1):
    """Each run's last score, as a review asks: one call after another."""

    def run(number, session):
        return [session.ask(Marked, f"Mark part {part} of essay {number}.").score for part in range(calls)][-1]

    with ThreadPoolExecutor(len(sessions)) as pool:
        return list(pool.map(run, range(len(sessions)), sessions))


def test_a_limit_on_tokens_costs_no_run_its_answer_or_its_time(model_server, db):
    model_server.on("Marked", GOOD)
    model_server.limit = limit = TokenLimit(a_minute=60 * 600, seconds=0.2)  # about two calls at once, and ten a second
    model = model_server.model(retries=2)
    told = []
    sessions = [ModelSession(model, db, "U1") for _ in range(12)]
    for session in sessions:
        session.on_wait = lambda seconds, limited: told.append(limited)

    assert at_once(sessions, calls=2) == [3] * 12
    assert limit.refused and model.breaker.failures == 0
    assert any(told) and max(session.timer.waited for session in sessions) > 1


def test_while_one_call_waits_the_others_are_not_sent(model_server, db):
    sent, waiting = [], threading.Event()
    model_server.limit = lambda call: sent.append(time.monotonic()) or (rate_limit(0.5) if len(sent) == 1 else None)
    model_server.on("Marked", GOOD)
    model = model_server.model()
    first = ModelSession(model, db, "U1", on_wait=lambda *_: waiting.set())
    with ThreadPoolExecutor(1) as pool:
        pool.submit(first.ask, Marked, "Mark the first.")
        assert waiting.wait(20)
        at_once([ModelSession(model, db, "U2") for _ in range(4)])

    assert len(sent) == 6
    assert min(sent[1:]) - sent[0] >= 0.5


@pytest.mark.parametrize(
    "refusal",
    [
        rate_limit(1.2),
        Failure(429, "Rate limit reached. Please try again in 1.2s."),
        Failure(503, headers={"Retry-After": 1.2}),
    ],
)
def test_a_runs_timer_stops_while_it_waits(model_server, db, refusal):
    model_server.on("Marked", GOOD, refusal, GOOD)
    model = model_server.model()
    ModelSession(model, db, "U1").ask(Marked, "Load the client.")
    session = ModelSession(model, db, "U1", max_seconds=1)

    assert at_once([session], calls=2) == [3]
    assert session.timer.waited >= 1.2 and session.lap().seconds < 1


def test_a_limit_that_lets_nothing_through_is_given_up_on_but_not_counted(model_server, db, still_clock):
    model_server.on("Marked", rate_limit(20))
    model = model_server.model(patience=50)
    with pytest.raises(ModelError, match="rate limit") as raised:
        ModelSession(model, db, "U1").ask(Marked, "Mark it.")

    assert (raised.value.kind, model.breaker.failures) == ("passing", 0)
    model_server.on("Marked", GOOD)
    assert ModelSession(model, db, "U1").ask(Marked, "Mark it.").score == 3


@pytest.mark.parametrize("concurrency", [1, 32], ids=["told of its one slot", "not told"])
def test_a_server_with_one_slot_answers_every_run(db, concurrency):
    with ModelServer(delay=0.1, slots=1) as server:
        server.on("Marked", GOOD)
        model = server.model(concurrency=concurrency, timeout=1)
        ModelSession(server.model(), db, "U1").ask(Marked, "Load the client.")

        assert at_once([ModelSession(model, db, "U1", max_seconds=1.2) for _ in range(14)], calls=2) == [3] * 14


def test_a_run_that_is_itself_slow_still_meets_its_limit(db):
    with ModelServer(delay=0.2) as server:
        server.on("Marked", GOOD)
        with pytest.raises(ModelError, match="limit of time"):
            at_once([ModelSession(server.model(), db, "U1", max_seconds=0.5)], calls=5)


def test_a_long_wait_is_logged_once(model_server, db, caplog, still_clock):
    model_server.on("Marked", *[rate_limit(3)] * 4, GOOD)

    assert ModelSession(model_server.model(), db, "U1").ask(Marked, "Mark it.").score == 3
    assert caplog.text.count("The model is at its rate limit") == 1


def test_one_long_call_does_not_make_later_waits_count(db):
    with ModelServer(delay=1, slots=1) as server:
        server.on("Marked", GOOD)
        model = server.model()
        ModelSession(model, db, "U1").ask(Marked, "Mark a long one.")
        server.delay, sessions = 0.1, [ModelSession(model, db, "U1") for _ in range(8)]
        at_once(sessions)

    assert max(session.timer.waited for session in sessions) > 0.5
