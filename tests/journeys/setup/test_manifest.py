"""The manifest asks for just what the code uses."""

import ast
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from slack_sdk import WebClient
from typer.testing import CliRunner

import bot
from bot import manifest
from bot.cli.commands import app
from bot.features import wiring
from bot.sandbox.api import METHODS
from bot.slack.router import Router
from storage.errors import Refused

# Where a scope depends on the kind of conversation: the bot works in public and private channels, and in its DMs.
READ, HISTORY = {"channels:read", "groups:read"}, {"channels:history", "groups:history", "im:history"}
BY_CONVERSATION = {
    "conversations.info": READ,
    "conversations.members": READ,
    "users.conversations": {*READ, "im:read"},
    "conversations.history": HISTORY,
    "conversations.replies": HISTORY,
}
EVENTS = {
    "app_home_opened": {"app_home_opened": None},
    "app_mention": {"app_mention": "app_mentions:read"},
    "member_joined_channel": {"member_joined_channel": "channels:read"},
    "member_left_channel": {"member_left_channel": "channels:read"},
    "message": {"message.channels": "channels:history", "message.groups": "groups:history", "message.im": "im:history"},
}


@pytest.fixture(scope="module")
def strings():
    sources = [file for file in Path(bot.__file__).parent.rglob("*.py") if file.parent.name not in ("sandbox", "api")]
    nodes = (node for file in sources for node in ast.walk(ast.parse(file.read_bytes())))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


@pytest.fixture(scope="module")
def bolt():
    wiring.register(Router(bolt := Mock(), Mock(settings=Mock(command_prefix="")), Mock()))
    return bolt


@pytest.fixture(scope="module")
def events(bolt):
    return {name: scope for call in bolt.event.call_args_list for name, scope in EVENTS[call.args[0]].items()}


def test_the_commands_are_those_with_listeners(bolt):
    assert sorted(manifest.commands()) == sorted(call.args[0] for call in bolt.command.call_args_list)


def test_the_events_are_those_with_listeners(events):
    assert sorted(manifest.manifest()["settings"]["event_subscriptions"]["bot_events"]) == sorted(events)


def test_the_scopes_are_those_that_the_calls_and_events_need(strings, events):
    called = {name for name in strings if "." in name.strip(".") and hasattr(WebClient, name.replace(".", "_"))}
    assert {"chat.postMessage", "views.open"} <= called <= METHODS.keys()

    needed = {scope for name in called for scope in BY_CONVERSATION.get(name, {METHODS[name].scope})}
    needed |= {*events.values(), "commands", *(["users:read.email"] if "email" in strings else [])}
    assert manifest.scopes() == needed - {None}


def test_people_can_write_to_the_app_and_click():
    shipped = manifest.manifest()
    tabs = {"home_tab_enabled": True, "messages_tab_enabled": True, "messages_tab_read_only_enabled": False}

    assert shipped["features"]["app_home"] == tabs
    assert shipped["settings"]["interactivity"]["is_enabled"]
    assert len(shipped["display_information"]["description"]) <= 140


def printed(*options):
    return yaml.safe_load(CliRunner().invoke(app, ["manifest", *options], catch_exceptions=False).stdout)


def test_the_command_prints_the_manifest():
    assert printed() == yaml.safe_load((Path(__file__).parents[3] / "manifest.yml").read_text())


@pytest.mark.parametrize("path", ["", "/", "/slack/events"])
def test_for_http_everything_points_at_the_server(path):
    made = printed("--url", f"https://bot.example.org{path}")
    urls = [command["url"] for command in made["features"]["slash_commands"]]
    urls += [made["settings"][part]["request_url"] for part in ("event_subscriptions", "interactivity")]

    assert set(urls) == {"https://bot.example.org/slack/events"}
    assert made["settings"]["socket_mode_enabled"] is False


def test_an_address_that_slack_would_not_use_is_refused():
    with pytest.raises(Refused, match="https://"):
        printed("--url", "bot.example.org")
