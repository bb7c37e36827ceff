import json
import re
import socket
import sqlite3
from collections import namedtuple
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli.commands import app
from bot.sandbox.slack_objects import BOT_USER
from tests.support.app import environment
from tests.support.essay_replies import script_essay
from tests.support.model_server import Failure, Raw
from tests.support.web_servers import Answer, TavilyServer, WebServer

JSON = {"Content-Type": "application/json"}
Report = namedtuple("Report", "code findings faults")


def attentive(prompt, window=None):
    """A model that sees only the last `window` characters."""
    found = re.search(r"password is (\d+)", prompt[-window:] if window else prompt)
    return {"password": found[1] if found else "unknown"}


@pytest.fixture
def tavily():
    with TavilyServer() as server:
        yield server


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def good(sandbox, model_server, tavily, tmp_path):
    model_server.on("Probe", attentive)
    keys = {
        "OPENAI_API_KEY": "sk-test",
        "RUBRICATE_DAILY_TOKENS": "5000000",
        "TAVILY_API_KEY": tavily.key,
        "RUBRICATE_TAVILY_URL": tavily.url,
    }
    return environment(sandbox, tmp_path / "data", model_server, **keys)


@pytest.fixture
def doctor(good):
    def run(*options, **changes):
        env = good | changes
        result = CliRunner().invoke(app, ["doctor", "--json", *options], env=env, catch_exceptions=False)
        findings = {finding["check"]: finding for finding in map(json.loads, result.stdout.splitlines())}
        faults = {check: found for check, found in findings.items() if found["status"] in ("failed", "warning")}
        assert all(fault["fix"] for fault in faults.values())
        assert not [
            value for name, value in env.items() if value and name.endswith(("KEY", "TOKEN")) and value in result.output
        ]
        return Report(result.exit_code, findings, faults)

    return run


def assert_only_fault(report, check, status, *words):
    assert {name: fault["status"] for name, fault in report.faults.items()} == {check: status}
    assert report.code == (status == "failed")
    said = report.faults[check]["detail"] + " " + report.faults[check]["fix"]
    assert [word for word in words if word not in said] == [], said


def test_a_good_setup_passes_and_nothing_is_posted(doctor, sandbox):
    report = doctor()

    assert (report.code, {found["status"] for found in report.findings.values()}) == (0, {"ok"})
    assert list(report.findings) == [
        *("data folder", "records", "embedding model", "bot token", "app token", "scopes", "teachers"),
        *("teachers' channel", "model", "context size", "web search"),
        "budget",
    ]
    assert report.findings["teachers"]["detail"] == "Teacher One, Teacher Two."
    assert not [call for call in sandbox.calls if call.method.startswith(("chat.", "views."))]
    assert not sandbox.delivery.sockets


def test_with_no_settings_it_says_what_to_do():
    result = CliRunner().invoke(app, ["doctor"], catch_exceptions=False)

    assert result.exit_code == 1
    assert re.findall(r"^FAIL +(.+?)  .*\n +To do: ", result.stdout, re.MULTILINE) == [
        "bot token",
        "app token",
        "teachers",
    ]
    assert "3 to mend" in result.stdout


def test_the_optional_parts_may_be_left_out(doctor, model_server, tavily):
    report = doctor(OPENAI_BASE_URL="", OPENAI_API_KEY="", TAVILY_API_KEY="", RUBRICATE_TEACHERS_CHANNEL="")

    assert (report.code, report.faults, model_server.calls, tavily.requests) == (0, {}, [], [])
    assert {report.findings[check]["status"] for check in ("model", "web search", "teachers' channel")} == {"off"}
    assert "only plain statements of harm" in report.findings["concerns"]["detail"]


def test_over_http_no_app_token_is_needed(doctor):
    report = doctor(SLACK_APP_TOKEN="", SLACK_SIGNING_SECRET="secret")
    assert (report.code, report.findings["app token"]["status"]) == (0, "off")


@pytest.mark.parametrize(
    ("name", "value", "check", "status", "words"),
    [
        ("SLACK_BOT_TOKEN", "xoxb-wrong", "bot token", "failed", ["invalid_auth", "OAuth & Permissions"]),
        ("SLACK_APP_TOKEN", "xapp-wrong", "app token", "failed", ["invalid_auth", "connections:write"]),
        ("RUBRICATE_TEACHERS", "UTEACHER1,UTEACHER2,UBOT", "teachers", "failed", ["UBOT is a bot"]),
        ("RUBRICATE_TEACHERS_CHANNEL", "#teachers", "teachers' channel", "failed", ["no channel", "/invite"]),
        ("RUBRICATE_TEACHERS_CHANNEL", "CCLASS", "teachers' channel", "failed", ["#class is not private"]),
        ("RUBRICATE_TEACHERS", "UTEACHER1", "teachers' channel", "warning", ["not teachers", "UTEACHER2"]),
        (
            "RUBRICATE_TEACHERS",
            "UTEACHER1 UTEACHER2 USTUDENT1",
            "teachers' channel",
            "warning",
            ["not in", "USTUDENT1"],
        ),
        ("TAVILY_API_KEY", "tvly-wrong", "web search", "failed", ["refused the API key", "TAVILY_API_KEY"]),
        ("RUBRICATE_TEACHER", "U1", "settings", "warning", ["Did you mean RUBRICATE_TEACHERS?"]),
    ],
)
def test_a_wrong_setting_is_named(doctor, name, value, check, status, words):
    assert_only_fault(doctor(**{name: value}), check, status, *words)


def test_a_name_in_place_of_a_teachers_id_is_named(doctor):
    report = doctor(RUBRICATE_TEACHERS="UTEACHER1,@sam", RUBRICATE_TEACHERS_CHANNEL="")
    assert_only_fault(report, "teachers", "failed", "@SAM is not the id", "Copy member ID")


def test_swapped_tokens_are_both_refused(doctor, sandbox):
    report = doctor(SLACK_BOT_TOKEN=sandbox.app_token, SLACK_APP_TOKEN=sandbox.bot_token)
    assert list(report.faults) == ["bot token", "app token"]


def test_a_teachers_channel_without_the_bot(doctor, sandbox):
    sandbox.channels["CTEACHERS"].members.remove(BOT_USER)
    assert_only_fault(doctor(), "teachers' channel", "failed", "/invite @Rubricate")


def test_missing_and_spare_scopes_are_named(doctor, sandbox):
    sandbox.scopes.add("reactions:write")
    assert_only_fault(doctor(), "scopes", "warning", "reactions:write")
    sandbox.scopes -= {"files:read", "im:write"}
    assert_only_fault(doctor(), "scopes", "failed", "lacks files:read, im:write", "reinstall")
    sandbox.scopes -= {"users:read", "groups:read"}
    assert [fault["status"] for fault in doctor().faults.values()] == ["failed", "warning", "warning"]


def test_slack_being_down_does_not_stop_the_other_checks(doctor, sandbox):
    sandbox.fault = lambda method, args: "500"
    report = doctor()

    assert_only_fault(report, "Slack", "failed", "HTTP 500")
    assert report.findings["web search"]["status"] == "ok"


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        (Failure(401, "sk-test is wrong"), "failed", ["refused the API key", "OPENAI_API_KEY"]),
        (Failure(404), "failed", ["no model of that name", "RUBRICATE_MODEL"]),
        (Failure(400, "response_format is not supported"), "failed", ["HTTP 400", "JSON schemas"]),
        (Raw("Certainly! The password is easy."), "failed", ["could not be read", "JSON schemas"]),
        ({"password": "swordfish"}, "warning", ["larger model"]),
    ],
)
def test_a_model_that_cannot_be_used(doctor, model_server, reply, status, words):
    model_server.on("Probe", reply)
    assert_only_fault(doctor(), "model", status, *words)


@pytest.mark.parametrize(("tokens", "status"), [(4096, "failed"), (16384, "warning")])
def test_a_server_that_refuses_a_long_prompt(doctor, model_server, tokens, status):
    model_server.fault = lambda call: len(call.prompt) > 4 * tokens and Failure(400, "exceeds the context size")
    assert_only_fault(doctor(), "context size", status, "too small", "--ctx-size")


def test_a_model_that_never_sees_the_start_of_a_long_prompt(doctor, model_server):
    model_server.on("Probe", lambda prompt: attentive(prompt, window=4 * 4096))
    assert_only_fault(doctor(), "context size", "warning", "lost the start", "OLLAMA_CONTEXT_LENGTH", "larger model")


def test_a_server_that_keeps_the_start_but_counts_too_few_tokens(doctor):
    def cut_short(request):
        prompt = json.loads(request.body)["messages"][1]["content"]
        message = {"role": "assistant", "content": json.dumps(attentive(prompt))}
        read = min(len(prompt) // 4, 4096)
        usage = {"prompt_tokens": read, "completion_tokens": 4, "total_tokens": read + 4}
        return Answer({"choices": [{"index": 0, "message": message}], "usage": usage}, headers=JSON)

    with WebServer() as server:
        server.fault = cut_short
        assert_only_fault(doctor(OPENAI_BASE_URL=server.url), "context size", "failed", "context is too small")


def test_a_data_folder_that_cannot_be_made(doctor, tmp_path):
    (tmp_path / "file").touch()
    report = doctor(RUBRICATE_DATA_DIR=str(tmp_path / "file/data"))
    assert_only_fault(report, "data folder", "failed", "Not a directory", "RUBRICATE_DATA_DIR")


def test_a_data_folder_that_others_can_read(doctor, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data").chmod(0o755)
    assert_only_fault(doctor(), "data folder", "warning", "chmod 700")


def test_records_that_are_newer_or_damaged(doctor, tmp_path):
    doctor()
    with closing(sqlite3.connect(tmp_path / "data/records.sqlite")) as records, records:
        records.execute("UPDATE alembic_version SET version_num = '9999'")
    assert_only_fault(doctor(), "records", "failed", "newer Rubricate", "Upgrade")
    (tmp_path / "other").mkdir(mode=0o700)
    (tmp_path / "other/records.sqlite").write_text("These are not records. " * 100)
    assert_only_fault(doctor(RUBRICATE_DATA_DIR="other"), "records", "failed", "not a database")


def test_servers_that_are_down(doctor, closed_port):
    report = doctor(RUBRICATE_DATABASE_URL=f"postgresql://school:hunter2@{closed_port}/rubricate")
    assert_only_fault(report, "records", "failed", "RUBRICATE_DATABASE_URL")
    assert "hunter2" not in str(report)
    assert_only_fault(doctor(RUBRICATE_CHROMA_URL=closed_port), "Chroma", "warning", "chroma run")
    assert_only_fault(doctor(OPENAI_BASE_URL=f"http://{closed_port}"), "model", "failed", "could not be reached")


def test_a_chroma_server_that_answers(doctor):
    with WebServer() as server:
        server.pages["/api/v2/heartbeat"] = Answer({"nanosecond heartbeat": 1})
        assert doctor(RUBRICATE_CHROMA_URL=server.url).findings["Chroma"]["status"] == "ok"


def test_a_paid_model_with_no_budget_is_a_warning(doctor):
    assert_only_fault(doctor(RUBRICATE_DAILY_TOKENS=None), "budget", "warning", "RUBRICATE_DAILY_TOKENS")


def test_live_posts_edits_and_uploads_a_review_in_the_operators_own_dm_and_nowhere_else(doctor, sandbox, model_server):
    script_essay(model_server)
    report = doctor("--live", "--user", "UTEACHER2")
    [thread] = sandbox.threads(sandbox.users["UTEACHER2"].dm_channel)

    assert {
        check for check, found in report.findings.items() if check.startswith("live") and found["status"] == "ok"
    } == {f"live: {step}" for step in ("post", "edit", "Home", "review", "letter", "upload")}
    assert "✓" in thread[0].text and "Change next" in sandbox.transcript(thread[0])
    assert [file.name for file in thread[-1].files] == ["example - review.docx"]
    assert list(sandbox.homes) == ["UTEACHER2"]
    assert sum(bool(sandbox.threads(channel)) for channel in sandbox.channels) == 1


def test_live_says_which_step_failed_and_how_to_mend_it(doctor, sandbox, model_server):
    script_essay(model_server)
    model_server.on("Synthesis", Raw("Nonsense"))
    sandbox.fault = lambda method, args: "file_uploads_disabled" if method.startswith("files.") else None
    report = doctor("--live", "--user", "UTEACHER1")

    assert (report.code, set(report.faults)) == (1, {"live: review", "live: upload"})
    assert "allow uploads" in report.faults["live: upload"]["fix"]
