"""Slack's limits on Block Kit, as pure checks. Each error starts with Slack's name for it, then a colon."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from bot.sandbox.slack_objects import Json, nodes

MESSAGE_TEXT, ALL_BLOCK_TEXT, ALL_MARKDOWN, VIEW_BYTES = 4_000, 13_200, 12_000, 250_000

# For each type, the most characters or items in a field. A field that is given may not be empty.
_CHOICE = {"options": 100, "option_groups": 100, "placeholder": 150}
LONGEST: dict[str, dict[str, int]] = {
    "section": {"text": 3000, "fields": 10},
    "header": {"text": 150},
    "context": {"elements": 10},
    "actions": {"elements": 25},
    "input": {"label": 2000, "hint": 2000},
    "image": {"alt_text": 2000, "title": 2000, "image_url": 3000},
    "table": {"rows": 100},
    "button": {"text": 75, "value": 2000, "url": 3000, "accessibility_label": 75},
    "static_select": _CHOICE,
    "multi_static_select": _CHOICE,
    "radio_buttons": {"options": 10},
    "checkboxes": {"options": 10, "initial_options": 10},
    "overflow": {"options": 5},
    "plain_text_input": {"placeholder": 150},
    "plain_text": {"text": 3000},
    "mrkdwn": {"text": 3000},
    "modal": {"title": 24, "submit": 24, "close": 24},
    "option": {"text": 75, "value": 150, "description": 75},
    "confirm": {"title": 100, "text": 300, "confirm": 30, "deny": 30},
}
REQUIRED = {
    "header": ("text",),
    "context": ("elements",),
    "actions": ("elements",),
    "input": ("label", "element"),
    "image": ("alt_text",),
    "markdown": ("text",),
    "rich_text": ("elements",),
    "table": ("rows",),
    "text": ("text",),
    "link": ("url",),
    "button": ("text",),
    "radio_buttons": ("options",),
    "checkboxes": ("options",),
    "overflow": ("options",),
    "number_input": ("is_decimal_allowed",),
    "plain_text": ("text",),
    "mrkdwn": ("text",),
    "modal": ("title",),
    "option": ("text", "value"),
    "confirm": ("title", "text", "confirm", "deny"),
}
PLAIN_ONLY = {
    "header": ("text",),
    "button": ("text",),
    "input": ("label", "hint"),
    "modal": ("title", "submit", "close"),
}
_ANYWHERE = {"section", "header", "context", "actions", "divider", "image", "input", "rich_text"}
BLOCKS = {"message": _ANYWHERE | {"markdown", "table"}, "modal": _ANYWHERE, "home": _ANYWHERE | {"table"}}

_MENTION = re.compile(r"<(?:@|!subteam\^)(\w+)(?:\|[^>]*)?>|<!(here|channel|everyone)(?:\|[^>]*)?>")
_BARE_MENTION = re.compile(r"(?<!\w)@(here|channel|everyone)\b")


def message_errors(text: str | None, blocks: Sequence[Json] | None) -> list[str]:
    """Returns why Slack would refuse to post this message, or to update another to it."""
    blocks = list(blocks or [])
    errors = [f"invalid_blocks: {fault}" for fault in _block_faults(blocks, "message", 50)]
    if not text and not blocks:
        errors.append("no_text: the message is empty")
    texts = [node for node in nodes(blocks) if isinstance(node.get("text"), str)]
    if (total := sum(len(node["text"]) for node in texts)) > ALL_BLOCK_TEXT:
        errors.append(f"msg_blocks_too_long: the blocks hold {total} characters, over {ALL_BLOCK_TEXT}")
    if (total := sum(len(node["text"]) for node in texts if node.get("type") == "markdown")) > ALL_MARKDOWN:
        errors.append(f"msg_blocks_too_long: the Markdown holds {total} characters, over {ALL_MARKDOWN}")
    if text and len(text) > MESSAGE_TEXT:
        errors.append(f"msg_too_long: the text has {len(text)} characters, over {MESSAGE_TEXT}")
    return errors


def view_errors(view: Json) -> list[str]:
    """Returns why Slack would refuse this modal or Home tab."""
    surface, blocks = view.get("type"), view.get("blocks")
    if surface not in ("modal", "home") or not isinstance(blocks, list):
        return ["invalid_arguments: a view needs blocks, and the type modal or home"]
    faults = [*_faults_within(view | {"blocks": []}), *_block_faults(blocks, surface, 100)]
    for name, most in (("private_metadata", 3000), ("callback_id", 255), ("external_id", 255)):
        if len(view.get(name) or "") > most:
            faults.append(f"{name} is over {most} characters")
    if surface == "modal" and "submit" not in view and any(node.get("type") == "input" for node in nodes(blocks)):
        faults.append("a modal with an input needs a submit button")
    errors = [f"invalid_arguments: {fault}" for fault in faults]
    if (size := len(json.dumps(view, ensure_ascii=False).encode(errors="replace"))) > VIEW_BYTES:
        errors.append(f"view_too_large: the view has {size} bytes, over {VIEW_BYTES}")
    return errors


def notified(text: str | None, blocks: Sequence[Json] | None) -> list[str]:
    """Returns whom a message would ping: ids of users and groups, and `@here`, `@channel` or `@everyone`."""
    found = _mentions(text or "")
    for node in nodes(list(blocks or [])):
        match node.get("type"):
            case "mrkdwn" | "markdown":
                found += _mentions(node["text"])
                if not node.get("verbatim"):
                    found += [f"@{everyone}" for everyone in _BARE_MENTION.findall(node["text"])]
            case "user" | "usergroup" as kind:
                found.append(node[f"{kind}_id"])
            case "broadcast":
                found.append(f"@{node['range']}")
    return list(dict.fromkeys(found))


def _mentions(text: str) -> list[str]:
    return [id or f"@{everyone}" for id, everyone in _MENTION.findall(text)]


def _block_faults(blocks: list[Any], surface: str, most: int) -> Iterator[str]:
    if len(blocks) > most:
        yield f"{len(blocks)} blocks, over {most}"
    yield from _repeats(blocks, "block_id")
    if sum(node.get("type") == "table" for node in nodes(blocks)) > 1 and surface == "message":
        yield "more than one table"
    for index, block in enumerate(blocks):
        if not isinstance(block, dict) or block.get("type") not in BLOCKS[surface]:
            yield f"block {index} is of no type that the sandbox knows in a {surface}"
            continue
        faults = [*_faults_within(block), *_repeats(block, "action_id")]
        if surface != "modal" and any(node.get("type") == "file_input" for node in nodes(block)):
            faults.append("file_input is for modals only")
        yield from (f"block {index}: {fault}" for fault in faults)


def _repeats(tree: Any, key: str) -> Iterator[str]:
    counts = Counter(str(node[key]) for node in nodes(tree) if key in node)
    yield from (f"{key} {id!r} is used twice" for id, count in counts.items() if count > 1)
    yield from (f"{key} is over 255 characters" for id in counts if len(id) > 255)


def _faults_within(tree: Json) -> Iterator[str]:
    for node in nodes(tree):
        yield from (f"{name} is null" for name, value in node.items() if value is None)
        if kind := node.get("type"):
            yield from _field_faults(kind, node)
            yield from _special_faults(kind, node)
            if isinstance(node.get("confirm"), dict):
                yield from _field_faults("confirm", node["confirm"])
        for option in node.get("options") or []:
            yield from _field_faults("option", option)


def _field_faults(kind: str, node: Json) -> Iterator[str]:
    for name in REQUIRED.get(kind, ()):
        if node.get(name) in (None, "", []):
            yield f"{kind} needs {name}"
    for name, most in LONGEST.get(kind, {}).items():
        if node.get(name) is not None and not 0 < (size := _size(node[name])) <= most:
            yield f"{kind} {name} has a length of {size}, not 1 to {most}"
    for name in PLAIN_ONLY.get(kind, ()):
        if name in node and not (isinstance(node[name], dict) and node[name].get("type") == "plain_text"):
            yield f"{kind} {name} must be plain_text"


def _size(value: Any) -> int:
    value = value.get("text") if isinstance(value, dict) else value
    return len(value) if isinstance(value, str | list) else 0


def _special_faults(kind: str, node: Json) -> Iterator[str]:
    if kind == "section" and not (isinstance(node.get("text"), dict) or node.get("fields")):
        yield "section needs a text object or fields"
    if any(_size(field) > 2000 for field in node.get("fields") or []):
        yield "a field is over 2000 characters"
    if any(len(row) > 20 for row in node.get("rows") or []):
        yield "a row has over 20 cells"
    if kind == "button" and node.get("style", "primary") not in ("primary", "danger"):
        yield "a button's style is primary or danger"
    if kind == "plain_text_input" and (most := node.get("max_length") or 3000):
        if most > 3000:
            yield "max_length is over 3000"
        if _size(node.get("initial_value")) > most:
            yield f"initial_value is over {most} characters"
    if kind == "number_input":
        numbers = ("initial_value", "min_value", "max_value")
        yield from (f"{name} must be a string" for name in numbers if not isinstance(node.get(name, ""), str))
    if kind == "file_input" and not 1 <= (node.get("max_files") or 10) <= 10:
        yield "max_files is not 1 to 10"
    if kind.endswith("static_select") and not ("options" in node or "option_groups" in node):
        yield f"{kind} needs options"
    chosen = [node["initial_option"]] if "initial_option" in node else node.get("initial_options") or []
    if any(option not in options_of(node) for option in chosen):
        yield "an initial option is not one of the options"


def options_of(element: Json) -> list[Json]:
    return [option for group in element.get("option_groups") or [element] for option in group.get("options") or []]
