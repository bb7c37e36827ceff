"""Slack's failures that need a person, and where its downloads lead."""

import certifi
import pytest

from bot.doctor import slack as checkup
from bot.sandbox.actor import Actor
from bot.sandbox.slack_objects import BOT_USER, SlackError
from bot.settings import Settings
from bot.slack import files
from bot.slack.api import Api, web_client
from bot.slack.blocks import notice
from bot.slack.failures import SlackRefused
from bot.slack.posting import Posted, Poster
from storage import downloads
from storage.errors import Refused, RubricateError
from tests.support.tls import answer_for_every_host, secured
from tests.support.web_servers import Answer, WebServer

TOKEN, ESSAY = "xoxb-test", b"An essay."
SIGN_IN = Answer(b"<!DOCTYPE html><html>Sign in</html>")
SIGNED_IN = Answer({"ok": True}, headers={"Content-Type": "application/json", "x-oauth-scopes": "files:read"})


def settings_for(url, token=TOKEN, **more):
    return Settings(_env_file=None, slack_api_url=url, slack_bot_token=token, **more)


def failure_of(call, *args, **kwargs):
    with pytest.raises(RubricateError) as raised:
        call(*args, **kwargs)
    return raised.value


@pytest.fixture
def api(sandbox):
    return Api(web_client(settings_for(sandbox.api_url, sandbox.bot_token)))


@pytest.fixture
def slack(certificate):
    with secured(WebServer(), certificate) as server:
        server.pages["/api/auth.test"] = SIGNED_IN
        yield server


@pytest.fixture
def trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    downloads._certificates.cache_clear()
    yield
    downloads._certificates.cache_clear()


@pytest.mark.parametrize(("code", "cure"), [("token_revoked", "SLACK_BOT_TOKEN"), ("token_expired", "rotation")])
def test_a_dead_token_needs_a_person_whatever_was_being_done(api, sandbox, db, code, cure):
    file = sandbox.add_file("USTUDENT1", "essay.txt", ESSAY).as_json()
    sandbox.token_error = code
    failures = [
        failure_of(Poster(api, db).edit, Posted("CCLASS", "1.0"), notice("Done.")),
        failure_of(api.call, "chat.postMessage", channel="CCLASS", text="Hello."),
        failure_of(files.fetch, api, file),
        failure_of(files.describe, api, file["id"]),
        api.probe(),
    ]

    assert all(error.kind == "needs a person" and code in error.cause and cure in error.cure for error in failures)
    assert cure in next(checkup.examine(settings_for(sandbox.api_url, sandbox.bot_token))).fix
    sandbox.token_error = None
    assert api.probe() is None


@pytest.mark.parametrize("hides_members", [False, True])
@pytest.mark.parametrize(("private", "archived"), [(True, False), (False, False), (True, True)])
def test_a_lost_channel_needs_a_person_until_it_is_back(api, sandbox, private, archived, hides_members):
    channel = sandbox.channels[sandbox.add_channel("seminar", private=private, bot=archived)]
    channel.archived, sandbox.hides_members = archived, hides_members
    lost = failure_of(api.call, "chat.postMessage", channel=channel.id, text="Hello.")

    assert (lost.kind, lost.channel) == ("needs a person", channel.id)
    assert ("Unarchive" if archived else "/invite") in lost.cure
    assert (api.probe(), api.probe(channel.id).cure) == (None, lost.cure)
    if hides_members:
        assert failure_of(api.call, "conversations.members", channel=channel.id).channel == channel.id

    channel.archived = False
    channel.members.add(BOT_USER)
    assert api.probe(channel.id) is None


def test_other_failures_pass_or_are_the_requests_own(api, sandbox):
    refused = failure_of(api.call, "users.info", user="UNOBODY")
    sandbox.fault = lambda method, args: "500"

    assert isinstance(refused, SlackRefused) and refused.kind == "wrong request"
    assert api.probe().kind == "passing"


def test_the_sandboxs_slack_connect_members_are_unlisted_and_have_no_commands(api, sandbox):
    visitor = sandbox.add_user("Visiting Student", external=True)

    assert visitor not in [user["id"] for user in api.pages("users.list", "members")]
    assert api.call("users.info", user=visitor)["user"]["real_name"] == "Visiting Student"
    with pytest.raises(SlackError, match="unknown_command"):
        Actor(sandbox, visitor).command("/essay", "forget", "CCLASS")


@pytest.mark.parametrize(
    ("domain", "host", "gets_token"),
    [
        ("slack.com", "files-origin.slack.com", True),
        ("slack-gov.com", "files-origin.slack-gov.com", True),
        ("slack.com", "slack-files.com", False),
        ("slack.com", "files.slack-edge.com", False),
    ],
)
def test_a_download_is_followed_and_its_token_stays_in_the_apis_domain(
    slack, trusted, monkeypatch, domain, host, gets_token
):
    answer_for_every_host(slack, monkeypatch)
    slack.pages |= {"/first": Answer(status=302, headers={"Location": f"https://{host}/then"}), "/then": Answer(ESSAY)}
    slack.fault = lambda request: SIGN_IN if gets_token and not request.headers["Authorization"] else None
    api = Api(web_client(settings_for(f"https://{domain}/api/")))

    assert files.fetch(api, {"name": "a.txt", "url_private": f"https://files.{domain}/first"}) == ("a.txt", ESSAY)
    assert slack.requests[-1].headers["Authorization"] == (f"Bearer {TOKEN}" if gets_token else None)


@pytest.mark.parametrize("elsewhere", ["https://notslack.com/then", "http://files-origin.slack.com/then"])
def test_a_download_is_not_followed_out_of_slack_or_out_of_https(slack, trusted, monkeypatch, elsewhere):
    answer_for_every_host(slack, monkeypatch)
    slack.pages["/first"] = Answer(status=302, headers={"Location": elsewhere})
    api = Api(web_client(settings_for("https://slack.com/api/")))

    with pytest.raises(Refused, match="not an allowed site"):
        files.fetch(api, {"url_private": "https://files.slack.com/first"})
    assert len(slack.requests) == 1


def test_a_sign_in_page_is_not_blamed_on_a_scope_that_the_app_has(slack, trusted):
    slack.pages["/essay"] = SIGN_IN
    api = Api(web_client(settings_for(f"{slack.url}/api/")))

    assert "files:read" not in str(failure_of(files.fetch, api, {"url_private": f"{slack.url}/essay"}))


def test_a_python_that_trusts_no_authority_still_has_certifis(slack, certificate, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    monkeypatch.setattr(certifi, "where", lambda: str(certificate))

    assert Api(web_client(settings_for(f"{slack.url}/api/"))).call("auth.test")["ok"]


def test_a_certificate_that_is_not_trusted_is_named(slack):
    api = Api(web_client(settings := settings_for(f"{slack.url}/api/")))
    failures = [
        failure_of(api.call, "auth.test"),
        failure_of(api.send_bytes, f"{slack.url}/upload", ESSAY),
        failure_of(files.fetch, api, {"url_private": f"{slack.url}/essay"}),
    ]

    assert all("certificate" in str(error) and error.kind == "needs a person" for error in failures)
    assert "SSL_CERT_FILE" in list(checkup.examine(settings))[-1].fix
