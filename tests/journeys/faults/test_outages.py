"""What the app does when a job, a parser, Slack or the socket fails."""

import os
import re

import pytest
from sqlalchemy import select

from bot.features import wiring
from bot.jobs.names import SharedJob
from storage.documents import reading
from storage.records.classwork import Draft
from tests.support.essay_replies import ESSAY, script_escalation
from tests.support.storm import FAILED

FILE = [("essay.txt", ESSAY.encode())]


@pytest.fixture(autouse=True)
def impatient(clock):
    clock.hurry(100)


def refused(sandbox):
    return sum(bool(call.error) for call in sandbox.calls)


def test_a_long_outage_of_slack_uses_up_no_tries(unaided, sandbox):
    sandbox.fault = lambda method, args: "500"
    thread = unaided.student.dm(files=FILE)
    unaided.wait_until(lambda: refused(sandbox) > 30)
    sandbox.fault = None

    thread.wait_for_file(".docx")
    assert FAILED not in thread.text


def test_a_job_that_is_waiting_when_the_app_stops_is_finished_at_the_next_start(unaided, sandbox, app):
    sandbox.fault = lambda method, args: "500"
    thread = unaided.student.dm(files=FILE)
    unaided.wait_until(lambda: refused(sandbox) > 3)
    app.stop()
    sandbox.fault = None
    app.start()

    thread.wait_for("Your review")


def test_word_of_a_failure_outlasts_the_failure_of_posts(unaided, sandbox):
    sandbox.fault = lambda method, args: "500" if method == "chat.postMessage" else None
    thread = unaided.student.dm(files=FILE)
    unaided.wait_until(lambda: refused(sandbox) > 10)
    sandbox.fault = None
    unaided.student.click(thread.wait_for(FAILED), "Try again")

    thread.wait_for_file(".docx")
    assert thread.text.count("Your review") == 1


def test_a_review_that_slack_fails_to_take_at_first_still_counts(unaided, sandbox, app):
    failures = iter(["500"])
    sandbox.fault = lambda method, args: next(failures, None) if "Your review" in str(args) else None
    unaided.student.dm(files=FILE).wait_for("Your review")

    assert refused(sandbox) == 1
    assert app.db.all(select(Draft.withdrawn)) == [False]


@pytest.mark.parametrize("sent_back", [False, True])
def test_a_card_decided_before_its_job_knew_that_it_was_posted(workspace, sandbox, app, model, sent_back):
    def lose_track_of_cards(method, args):
        """The card arrives, and its job waits to run again."""
        return {("chat.postMessage", "CTEACHERS"): "hang_up_after", ("auth.test", None): "500"}.get(
            (method, args.get("channel"))
        )

    script_escalation(model)
    teacher, sandbox.fault = workspace.teacher, None if sent_back else lose_track_of_cards
    thread = workspace.student.dm(files=FILE)
    card = teacher.wait_for("in 4 attempts", "CTEACHERS")
    if sent_back:
        app.settle()
        sandbox.fault = lose_track_of_cards
        teacher.click(card, "Send back")
        teacher.submit({"Guidance": "Once more."})
        card = teacher.wait_for("in 8 attempts", "CTEACHERS")
    teacher.click(card, "Approve")
    thread.wait_for("has approved this review")
    sandbox.fault = None
    app.settle()

    assert card.buttons == []
    assert thread.text.count("Your review") == 1
    assert sum(len(message.files) for message in thread.bot_messages) == 1


def test_a_fault_of_ours_is_told_kept_out_of_the_log_and_retried_once(unaided, sandbox, app, monkeypatch, caplog):
    def broken(bot, job):
        raise ValueError(f"{sandbox.bot_token} {ESSAY}")

    with monkeypatch.context() as patch:
        patch.setitem(wiring.HANDLERS, SharedJob.REVIEW, broken)
        thread = unaided.student.dm(files=FILE)
        failure = thread.wait_for(FAILED)
    for _ in range(2):
        unaided.student.click(failure, "Try again")
    app.settle()

    assert thread.text.count("Your review") == 1
    assert "ValueError" in caplog.text
    for private in (sandbox.bot_token, ESSAY[:20]):
        assert private not in caplog.text + failure.text


def test_a_file_that_hangs_or_crashes_its_parser_fails_alone(unaided, monkeypatch):
    run, doom = reading._QUICK.run, {"hang.txt": (2, re.match, "(a+)+b", "a" * 60), "crash.txt": (30, os._exit, 1)}
    monkeypatch.setattr(reading._QUICK, "run", lambda *job: run(*doom.get(job[2], job)))
    hang = unaided.classmate.dm(files=[("hang.txt", b"words")])
    crash = unaided.teacher.dm(files=[("crash.txt", b"words")])
    sound = unaided.student.dm(files=FILE)

    hang.wait_for("“hang.txt” could not be read: it took over 2 seconds")
    crash.wait_for("“crash.txt” could not be read")
    sound.wait_for("Your review")
    unaided.classmate.dm(files=FILE).wait_for("Your review")


@pytest.mark.parametrize("how", ["warn", "close", "cut"])
def test_an_essay_sent_while_the_socket_is_down_is_reviewed(unaided, sandbox, how):
    sandbox.delivery.retry_delays = (0, 5, 5, 5, 60)
    sandbox.drop_sockets(how)

    unaided.student.dm(files=FILE).wait_for("Your review", timeout=60)


def test_a_first_post_to_a_person_needs_no_slow_call_and_is_made_once(unaided, sandbox, app):
    def by_form(student):
        student.command("/essay", channel="CCLASS")
        student.submit({"Essay": FILE})
        student.wait_for("Your review")
        app.settle()
        return sum("Your essay:" in message.text for message in student.messages())

    assert by_form(unaided.student) == 1
    assert "conversations.open" not in [call.method for call in sandbox.calls]
    sandbox.fault = lambda method, args: "hang_up_after" if method == "chat.postMessage" else None
    assert by_form(unaided.classmate) == 1
