"""`serve --http`, as a real process."""

import json
import socket
import time

import httpx
import psutil
import pytest
from slack_sdk.signature import SignatureVerifier

from bot.sandbox import Sandbox
from tests.support.essay_replies import ESSAY
from tests.support.people import Workspace
from tests.support.processes import Serve


class ServeHttp(Serve):
    def _command(self, *arguments):
        return super()._command(*arguments, "--host", "127.0.0.1", "--http", self.url.rpartition(":")[2])


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with Sandbox() as sandbox:
        secrets = {"SLACK_APP_TOKEN": "", "SLACK_SIGNING_SECRET": sandbox.signing_secret}
        with ServeHttp(sandbox, tmp_path_factory.mktemp("http"), **secrets) as serve:
            serve.url = f"http://127.0.0.1:{port}"
            sandbox.deliver_to(f"{serve.url}/slack/events")
            yield serve.start()


def signed(body, secret, age=0):
    at = str(int(time.time() - age))
    signature = SignatureVerifier(secret).generate_signature(timestamp=at, body=body)
    return {"X-Slack-Request-Timestamp": at, "X-Slack-Signature": signature}


def message(text):
    event = {"type": "message", "user": "USTUDENT2", "channel": "DSTUDENT2", "ts": f"{time.time():.6f}", "text": text}
    return json.dumps({"type": "event_callback", "team_id": "T1", "event": event})


def post(serve, body, headers):
    headers = {"Content-Type": "application/json", **headers}
    return httpx.post(f"{serve.url}/slack/events", content=body, headers=headers, timeout=60)


def stored(serve, text):
    return (text,) in serve.query("records", "SELECT text FROM requests")


def test_an_essay_a_command_and_a_click_work_over_http_and_the_log_keeps_quiet(serve):
    student = Workspace(serve.sandbox).student
    review = student.dm(files=[("essay.txt", ESSAY.encode())]).wait_for("Written by AI")
    student.click(review, "Ask a teacher")
    assert student.form.title == "Ask a teacher"
    assert "teacher" in student.command("/assignment")

    serve.settle()
    assert not serve.sandbox.delivery.sockets
    assert '"round": 1' in serve.log
    private = [serve.sandbox.bot_token, serve.sandbox.signing_secret, *ESSAY.split(". ")]
    assert [words for words in private if words in serve.log] == []


def test_a_signed_event_is_stored(serve):
    body = message("Signed words")
    assert post(serve, body, signed(body, serve.sandbox.signing_secret)).status_code == 200
    assert stored(serve, "Signed words")


@pytest.mark.parametrize(
    "sign",
    [
        pytest.param(lambda body, secret: {}, id="missing"),
        pytest.param(lambda body, secret: signed(body, "another secret"), id="wrong secret"),
        pytest.param(lambda body, secret: signed(body + " ", secret), id="another body"),
        pytest.param(lambda body, secret: signed(body, secret, age=600), id="old"),
        pytest.param(lambda body, secret: signed(body, secret) | {"X-Slack-Request-Timestamp": "now"}, id="no time"),
        pytest.param(lambda body, secret: signed(body, secret) | {"X-Slack-Signature": b"v0=\xe9"}, id="not ASCII"),
    ],
)
def test_a_bad_signature_is_refused_and_nothing_is_stored_or_logged(serve, sign):
    body = message("Unsigned words")

    assert post(serve, body, sign(body, serve.sandbox.signing_secret)).status_code == 401
    assert not stored(serve, "Unsigned words")
    assert "Unsigned words" not in serve.log


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe"])
def test_an_unsigned_body_that_makes_no_sense_is_refused_too(serve, body):
    assert post(serve, body, {}).status_code == 401


def test_slack_can_verify_the_address(serve):
    body = json.dumps({"type": "url_verification", "challenge": "a word"})
    assert post(serve, body, signed(body, serve.sandbox.signing_secret)).json() == {"challenge": "a word"}


def test_health_needs_no_signature_and_nothing_else_is_served(serve):
    assert httpx.get(f"{serve.url}/health", timeout=60).raise_for_status().text == "ok\n"
    assert httpx.get(f"{serve.url}/", timeout=60).status_code == 404
    listening = [c.laddr for c in psutil.Process(serve.process.pid).net_connections() if c.status == "LISTEN"]
    assert [f"http://{host}:{port}" for host, port in listening] == [serve.url]
