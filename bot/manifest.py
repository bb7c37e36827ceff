"""The Slack app's manifest, as it is shipped."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml


def manifest(prefix: str = "") -> dict[str, Any]:
    """Return the manifest, with this prefix on its commands' names."""
    loaded: dict[str, Any] = yaml.safe_load((files("bot") / "manifest.yml").read_text(encoding="utf-8"))
    for command in loaded["features"]["slash_commands"]:
        command["command"] = prefixed(command["command"], prefix)
    return loaded


def prefixed(text: str, prefix: str) -> str:
    """Return a text with the prefix on each command that it names: /essay becomes /eng-essay."""
    return _a_command().sub(rf"/{prefix}\1", text) if prefix else text


@cache
def _a_command() -> re.Pattern[str]:
    names = "|".join(name.removeprefix("/") for name in commands())
    return re.compile(rf"(?<![\w/.:-])/({names})(?![\w/-])")


def scopes() -> set[str]:
    return set(manifest()["oauth_config"]["scopes"]["bot"])


def commands() -> dict[str, str]:
    """Each slash command, with its hint."""
    return {entry["command"]: entry["usage_hint"] for entry in manifest()["features"]["slash_commands"]}


def over_http(request_url: str, prefix: str) -> dict[str, Any]:
    """The manifest of an app that Slack reaches at this address, and not by Socket Mode."""
    app = manifest(prefix)
    for command in app["features"]["slash_commands"]:
        command["url"] = request_url
    for section in ("event_subscriptions", "interactivity"):
        app["settings"][section]["request_url"] = request_url
    app["settings"]["socket_mode_enabled"] = False
    return app
