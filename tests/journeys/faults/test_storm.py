"""A short storm, and proof that its checks can fail. `benchmarks/kills.py` is the long one."""

import copy
import signal

import pytest

from tests.support import storm_checks as checks
from tests.support.essay_replies import ESSAY
from tests.support.storm import MODEL_KEY, SIGNALS, Clicks, storm


@pytest.fixture(scope="module")
def weather(tmp_path_factory):
    with storm(tmp_path_factory.mktemp("storm"), seed=7) as weather:
        weather.open_a_case()
        weather.act(weather.send_paper)
        weather.live_and_die()
        weather.stay_down()
        weather.live_and_die("no credit")
        weather.live_and_die()
        weather.found = checks.breaches(weather)
        yield weather


def message_with(weather, words):
    return next(m.raw for sent in weather.sent for m in sent.student.messages() if words in m.text)


def test_three_kinds_of_kill_lose_nothing_and_repeat_nothing(weather):
    assert weather.found == []
    assert [how for how, _ in weather.exits] == list(SIGNALS)
    assert weather.jobs_cut_short and weather.faults and weather.clicks and weather.undelivered


def test_a_lost_review_would_be_noticed(weather, monkeypatch):
    monkeypatch.setattr(message_with(weather, "Your review"), "deleted", True)

    assert " of the review, not " in next(checks.everything_arrived_once(weather))


@pytest.mark.parametrize(
    ("words", "check"),
    [("Got ", checks.everything_arrived_once), ("@Teacher", checks.decisions_applied_once)],
)
def test_a_second_post_would_be_noticed(weather, words, check):
    twin = weather.sandbox.post(copy.copy(message_with(weather, words)))
    found = list(check(weather))
    twin.deleted = True

    assert len(found) == 1


def test_a_lost_decision_would_be_noticed(weather, monkeypatch):
    [still_open, *_] = (m for sent in weather.sent for m in sent.student.messages() if m.buttons)
    monkeypatch.setitem(weather.clicks, still_open, Clicks(acknowledged=True))

    assert "decision was lost" in next(checks.decisions_kept(weather))


def test_an_overwritten_grade_or_a_lost_draft_would_be_noticed(weather, monkeypatch):
    pupil = weather.seminar.pupils[0]
    monkeypatch.setattr(weather, "stored_grades", {("A row that has gone",)})
    monkeypatch.setitem(weather.sheet[pupil.person.name], "Thesis", "3")
    monkeypatch.setitem(weather.sheet[pupil.person.name], "Status", "Provisional")
    monkeypatch.setattr(next(m.raw for m in pupil.thread.messages if "Got " in m.text), "deleted", True)

    assert len(list(checks.teachers_grades_stand(weather))) == 3
    assert len(list(checks.drafts_taken_once_and_in_order(weather))) == 1


def test_a_lost_letter_from_word_would_be_noticed(weather, monkeypatch):
    writer = weather.workshop.writers[0]
    monkeypatch.setattr(next(m.raw for m in writer.thread.messages if writer.summary in m.text), "deleted", True)

    assert any("marked in Word" in breach for breach in checks.held_feedback_sent_once(weather))


def test_a_repeated_call_would_be_noticed(weather, monkeypatch):
    long_before_the_kill = weather.killed_at[0] - 2 * checks.IN_FLIGHT
    monkeypatch.setitem(weather.model.answered, ("Early", ""), [(0, long_before_the_kill), (1, 0)])
    monkeypatch.setitem(weather.model.answered, ("Twice", ""), [(1, 0), (1, 1)])
    monkeypatch.setattr(weather, "stored_replies", {(reply, created - 1) for reply, created in weather.replies()})

    assert len(list(checks.finished_calls_not_repeated(weather))) == 3


def test_a_bad_exit_or_a_leak_would_be_noticed(weather, monkeypatch):
    monkeypatch.setattr(weather, "exits", [(signal.SIGINT, 1)])
    monkeypatch.setattr(type(weather.serve), "log", f"{MODEL_KEY} {' '.join(ESSAY.split()[40:44])}")

    assert len(list(checks.stopped_cleanly(weather))) == 1
    assert len(list(checks.log_is_discreet(weather))) == 2
