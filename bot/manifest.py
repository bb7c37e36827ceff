"""The Slack app's manifest, as it is shipped."""

from importlib.resources import files
from typing import Any

import yaml


def manifest() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.safe_load((files("bot") / "manifest.yml").read_text(encoding="utf-8"))
    return loaded


def scopes() -> set[str]:
    return set(manifest()["oauth_config"]["scopes"]["bot"])


def commands() -> dict[str, str]:
    """Each slash command, with its hint."""
    return {entry["command"]: entry["usage_hint"] for entry in manifest()["features"]["slash_commands"]}


def over_http(request_url: str) -> dict[str, Any]:
    """The manifest of an app that Slack reaches at this address, and not by Socket Mode."""
    app = manifest()
    for command in app["features"]["slash_commands"]:
        command["url"] = request_url
    for section in ("event_subscriptions", "interactivity"):
        app["settings"][section]["request_url"] = request_url
    app["settings"]["socket_mode_enabled"] = False
    return app
