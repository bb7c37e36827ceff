"""Messages and views as plain text, the way that a reader sees them."""

import re
from collections.abc import Iterable

from bot.sandbox.slack_objects import Json, Message, controls
from bot.sandbox.workspace import Workspace

_LINK = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_STYLE = re.compile(r"(?<![^\W_])(?<![\u200b\u00ad])([*_~`])(?=[^\s\u200b])([^\n]+?)(?<=[^\s\u200b])\1(?![^\W_])")
_UNSEEN = re.compile("[\u00ad\u200b\u2060\x00-\x08\x0b-\x1f\x7f-\x9f]")  # Control characters would steer a terminal.


def transcript(workspace: Workspace, messages: Iterable[Message]) -> str:
    """Returns each message under its sender's name, with its buttons and files."""
    entries = []
    for message in messages:
        lines = message_text(workspace, message).splitlines()
        if labels := buttons(message.blocks):
            lines.append(" ".join(f"[{label}]" for label in labels))
        lines += [f"Attached: {file.name}" for file in message.files]
        sender = workspace.users[message.user].name + (" (privately)" if message.only_for else "")
        entries.append("\n".join([f"{sender}:", *(f"  {line}".rstrip() for line in lines)]))
    return _UNSEEN.sub("", "\n\n".join(entries))


def message_text(workspace: Workspace, message: Message) -> str:
    """Returns what a reader sees of a message. Where it has blocks, its `text` is only for notifications."""
    return blocks_text(workspace, message.blocks or [{"type": "mrkdwn", "text": message.text}])


def blocks_text(workspace: Workspace, blocks: list[Json]) -> str:
    return _UNSEEN.sub("", "\n".join(text for block in blocks if (text := _read(workspace, block))))


def buttons(blocks: list[Json]) -> list[str]:
    return [element["text"]["text"] for _, element in controls(blocks) if element["type"] == "button"]


def _read(workspace: Workspace, node: Json) -> str:
    def each(children: Iterable[Json | None]) -> list[str]:
        return [_read(workspace, child) for child in children if child]

    match node["type"]:
        case "mrkdwn":
            return _mrkdwn(workspace, node["text"])
        case "plain_text":
            return _unescape(node["text"])
        case "text" | "markdown" | "raw_text" | "raw_number":
            return str(node["text"])
        case "section" | "header":
            return "\n".join(each([node.get("text"), *node.get("fields", [])]))
        case "input":
            return "\n".join(each([node["label"], node.get("hint")]))
        case "context":
            return "  ".join(each(node["elements"]))
        case "table":
            return "\n".join(" | ".join(each(row)) for row in node["rows"])
        case "rich_text":
            return "\n".join(part.removesuffix("\n") for part in each(node["elements"]))
        case "rich_text_section" | "rich_text_preformatted":
            return "".join(each(node["elements"]))
        case "rich_text_quote":
            return "> " + "".join(each(node["elements"])).replace("\n", "\n> ")
        case "rich_text_list":
            items = enumerate(each(node["elements"]), 1 + node.get("offset", 0))
            return "\n".join(f"{n}. {item}" if node["style"] == "ordered" else f"• {item}" for n, item in items)
        case "link":
            return str(node.get("text") or node["url"])
        case "user":
            return _name(workspace, "@" + node["user_id"])
        case "channel":
            return _name(workspace, "#" + node["channel_id"])
        case "broadcast":
            return f"@{node['range']}"
        case "emoji":
            return f":{node['name']}:"
    return str(node.get("fallback") or node.get("alt_text") or "")


def _mrkdwn(workspace: Workspace, text: str) -> str:
    while (plainer := _STYLE.sub(r"\2", text)) != text:
        text = plainer
    return _unescape(_LINK.sub(lambda link: _name(workspace, link[1], link[2]), text))


def _name(workspace: Workspace, target: str, label: str | None = None) -> str:
    sign, id = target[0], target[1:]
    if sign == "@" and id in workspace.users:
        return "@" + workspace.users[id].name
    if sign == "#" and id in workspace.channels:
        return "#" + workspace.channels[id].name
    return label or (f"@{id}" if sign == "!" else target)


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
