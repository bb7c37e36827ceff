import math
import threading
from wsgiref.simple_server import make_server

import pytest
from slack_bolt.adapter.wsgi import SlackRequestHandler

from tests.support.people import Workspace


def events(sandbox):
    sandbox.wait_delivered()
    return [ack.payload["event"] for ack in sandbox.acks if ack.kind == "events_api" and ack.seconds < math.inf]


def test_events_are_as_slack_sends_them(workspace, sandbox):
    student = workspace.student
    student.say("CLOUNGE", "unheard", mention=True)
    thread = student.say("CCLASS", "<!here> & https://example.org/?a&b.", [("a.pdf", b"x")], mention=True)
    student.click(thread.wait_for("Heard"), "Finish")
    sent = events(sandbox)
    mention, share = sorted((event for event in sent if event["ts"] == thread.ts), key=lambda event: event["type"])
    assert (mention["type"], share["subtype"], share["channel_type"]) == ("app_mention", "file_share", "channel")
    assert mention["text"] == share["text"] == "<@UBOT> &lt;!here&gt; &amp; <https://example.org/?a&amp;b>."
    assert {event["channel"] for event in sent} == {"CCLASS"}
    assert sum("bot_id" in event for event in sent) == 2
    [change] = [event for event in sent if event.get("subtype") == "message_changed"]
    assert (change["previous_message"]["text"], change["message"]["text"]) == ("Heard", "*Finished*")


def test_a_long_paste_is_split_between_words(sandbox):
    words = [f"word{n}" for n in range(1200)]
    sandbox.send("USTUDENT1", " ".join(words))
    parts = [thread[0].text for thread in sandbox.threads("DSTUDENT1")]
    assert [len(part) <= 4000 for part in parts] == [True] * 3
    assert " ".join(parts).split() == words


def test_what_is_sent_while_the_app_is_away_arrives_as_a_retry(sandbox, connect):
    student = Workspace(sandbox).student
    thread = student.dm("early")
    with pytest.raises(AssertionError, match="dispatch_failed"):
        student.command("/echo")
    with connect():
        thread.wait_for("Heard: early")
        sandbox.wait_delivered()
        assert [ack.retry > 0 for ack in sandbox.acks if ack.payload["event"]["ts"] == thread.ts] == [True]
        for how in ("close", "warn"):
            sandbox.wait_delivered()
            sandbox.drop_sockets(how)
            student.dm("later").wait_for("Heard: later")


def test_an_unacknowledged_event_is_retried_three_times(workspace, sandbox, monkeypatch):
    monkeypatch.setattr("bot.sandbox.delivery.ACK_SECONDS", 0.05)
    sandbox.delivery.retry_delays = (0, 0, 0)
    assert sandbox.send_event({"type": "reaction_added"}).result() is False
    assert [(ack.retry, ack.seconds) for ack in sandbox.acks] == [(retry, math.inf) for retry in range(4)]
    assert len({ack.payload["event_id"] for ack in sandbox.acks}) == 1


def test_two_connections_share_the_payloads(workspace, sandbox, connect, heard):
    with connect():
        assert [workspace.student.command("/echo", word) for word in "abcd"] == [f"You said {word}" for word in "abcd"]
    assert len(heard) == 4


def test_signed_http_carries_events_commands_and_forms(sandbox, app):
    student = Workspace(sandbox).student
    with make_server("127.0.0.1", 0, SlackRequestHandler(app)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        sandbox.deliver_to(f"http://127.0.0.1:{server.server_port}/slack/events")
        student.click(student.dm("café").wait_for("Heard: café"), "Open")
        assert student.submit({"Title": "bad"}) == {"title": "Choose a better title."}
        assert student.command("/echo", "a&b") == "You said a&b"
        sandbox.delivery.signing_secret = "wrong"
        with pytest.raises(AssertionError, match="dispatch_failed"):
            student.command("/echo")
        server.shutdown()


def test_typed_names_become_links(sandbox):
    message = sandbox.send("UTEACHER1", "@Student One, see #class, not #classes or me@Rubricate")
    assert message.text == "<@USTUDENT1>, see <#CCLASS|class>, not #classes or me@Rubricate"
