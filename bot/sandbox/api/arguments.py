"""Reads and checks what the app sent."""

import copy
import json
from typing import Any

from bot.sandbox.limits import message_errors, view_errors
from bot.sandbox.slack_objects import Json, SlackError, controls, new_id, nodes
from bot.sandbox.workspace import Workspace


def structured(args: Json, name: str) -> Any:
    """Returns an argument that comes as an object in a JSON body, and as a string in a form."""
    value = args.get(name)
    return json.loads(value) if value and isinstance(value, str) else value


def flag(args: Json, name: str) -> bool:
    return args.get(name) in (True, "1", "true")


def checked_message(workspace: Workspace, args: Json, updating: bool = False) -> tuple[str, list[Json]]:
    text, blocks = args.get("text") or "", structured(args, "blocks") or []
    errors = message_errors(text, blocks)
    # A new message may have more text than an update may.
    _refuse(workspace, [error for error in errors if updating or not error.startswith("msg_too_long")])
    return text[:40_000], _with_ids(blocks)


def checked_view(workspace: Workspace, args: Json, surface: str) -> Json:
    view: Json = structured(args, "view") or {}
    _refuse(workspace, view_errors(view))
    if view["type"] != surface:
        _refuse(workspace, [f"invalid_arguments: the view must be of type {surface}"])
    if any(node.get("type") == "file_input" for node in nodes(view)):
        workspace.require("files:read")
    return view | {"blocks": _with_ids(view["blocks"])}


def _refuse(workspace: Workspace, errors: list[str]) -> None:
    if errors:
        workspace.violations += errors
        raise SlackError(errors[0].partition(":")[0], response_metadata={"messages": errors})


def _with_ids(blocks: list[Json]) -> list[Json]:
    """Returns the blocks with the ids that the app left out made up, as Slack does."""
    blocks = copy.deepcopy(blocks)
    for block in blocks:
        block.setdefault("block_id", new_id("b"))
        if block["type"] == "markdown":
            block["block_id"] = new_id("b")
    for _, element in controls(blocks):
        element.setdefault("action_id", new_id("a"))
    return blocks
