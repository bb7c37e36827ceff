"""Nothing leaves for a service that the settings do not name, and traces are for those who ask."""

import json
import os
import subprocess
import sys
from email import message_from_bytes

import pytest

from storage.library.embeddings import embed
from tests.support.essay_replies import ESSAY, EXAMPLES, script_escalation
from tests.support.model_server import Failure
from tests.support.processes import Serve
from tests.support.web_servers import Answer, WebServer

PHRASE = " ".join(ESSAY.split()[10:16])
SWITCHES = {"ORT_DISABLE_TELEMETRY": "1", "ANONYMIZED_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}

# Notes each host that Python code looks up or connects to, and stops any but loopback.
WATCH_HOSTS = """
import os, sys

def watch(event, arguments):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(arguments[1], tuple)):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        with open("hosts.txt", "a") as hosts:
            print(host, file=hosts)
        if host != "127.0.0.1":
            raise OSError(host)

sys.addaudithook(watch)
"""
# Their native code is out of that hook's sight, so what they would read at import is checked.
WATCH_IMPORTS = """
import json, os, sys

seen = {}
sys.addaudithook(lambda event, arguments: event == "import" and seen.setdefault(arguments[0], dict(os.environ)))
import bot.app, chromadb, huggingface_hub, onnxruntime
print(json.dumps([seen[name] for name in ("onnxruntime", "chromadb", "huggingface_hub")]))
"""


@pytest.fixture
def langsmith():
    with WebServer() as server:
        server.fault = lambda request: Answer({})
        yield server


@pytest.fixture
def review(sandbox, model, langsmith, tmp_path):
    """Reviews an essay in a terminal, with these lines in `.env`, and gives all that LangSmith was sent."""

    def run(*lines):
        (tmp_path / ".env").write_text(
            "\n".join([f"LANGSMITH_ENDPOINT={langsmith.url}", "LANGSMITH_API_KEY=ls-test", *lines])
        )
        done = Serve(sandbox, tmp_path, model, OPENAI_API_KEY="sk-secret").run("review", EXAMPLES / "later-start.txt")
        assert done.returncode == 0, done.stderr
        return b"".join(request.body for request in langsmith.requests).decode()

    return run


def rounds_traced(langsmith):
    for request in filter(lambda request: request.body, langsmith.requests):
        form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.body)
        for part in form.get_payload():
            if part.get_param("name", header="content-disposition").endswith(".extra"):
                metadata = json.loads(part.get_payload(decode=True))["metadata"]
                if "round" in metadata:
                    yield metadata


def test_the_app_talks_only_to_what_its_settings_name(sandbox, people, model, langsmith, tmp_path):
    embed(["Downloaded beforehand."])
    (tmp_path / "sitecustomize.py").write_text(WATCH_HOSTS)
    another_projects = {"LANGCHAIN_TRACING_V2": "true", "LANGSMITH_API_KEY": "k", "LANGSMITH_ENDPOINT": langsmith.url}
    with Serve(sandbox, tmp_path, model, **another_projects) as serve:
        serve.env["PYTHONPATH"] += os.pathsep + str(tmp_path)
        assert serve.run("library", "add", EXAMPLES / "reading.md").returncode == 0
        serve.start()
        people.student.dm(ESSAY).wait_for_file(".docx")
        serve.settle()

    assert set((tmp_path / "hosts.txt").read_text().split()) == {"127.0.0.1"}
    assert langsmith.requests == []


def test_the_libraries_switches_are_set_before_they_load():
    env = os.environ | {"ORT_DISABLE_TELEMETRY": "0", "ANONYMIZED_TELEMETRY": "True", "HF_HUB_DISABLE_TELEMETRY": "0"}
    at_import = json.loads(subprocess.check_output([sys.executable, "-c", WATCH_IMPORTS], env=env))
    assert [{name: seen[name] for name in SWITCHES} for seen in at_import] == [SWITCHES] * 3


def test_traces_hold_each_rounds_number_and_issues_but_no_essay_and_no_key(review, model, langsmith):
    script_escalation(model)
    model.on("LanguageNotes", Failure(400, f"sk-secret may not send {PHRASE}"))
    sent = review("LANGSMITH_TRACING=true")

    issues = {entry["round"]: entry["issues"] for entry in rounds_traced(langsmith)}
    assert issues == {number: [{"kind": "vague", "blocking": True}] for number in (1, 2, 3, 4)}
    assert langsmith.requests[-1].headers["x-api-key"] == "ls-test"
    assert PHRASE not in sent and "sk-secret" not in sent


def test_the_text_is_traced_only_on_a_second_request(review):
    sent = review("LANGSMITH_TRACING=true", "RUBRICATE_TRACE_TEXT=true")
    assert PHRASE in sent and "sk-secret" not in sent
