"""What Slack makes of the text that a person types."""

import html
import re
from collections.abc import Iterator

from bot.sandbox.limits import MESSAGE_TEXT
from bot.sandbox.slack_objects import Json, new_id
from bot.sandbox.workspace import Workspace

LONGEST_NAME = 80
_ADDRESS = r"https?://[^\s<>|]*[^\s<>|.,;:!?)\"'”’]"


def split(text: str) -> Iterator[str]:
    """Cut a long paste into messages, at a line's end where there is one, or else between words."""
    text = text.strip()
    while len(text) > MESSAGE_TEXT:
        cuts = (text.rfind(gap, MESSAGE_TEXT // 2, MESSAGE_TEXT + 1) for gap in "\n ")
        cut = next((cut for cut in cuts if cut > 0), MESSAGE_TEXT)
        yield text[:cut].rstrip()
        text = text[cut:].lstrip()
    yield text


def encode(workspace: Workspace, typed: str) -> tuple[str, list[Json]]:
    """Returns a typed message's text and blocks: escaped, with `@Name`, `#channel` and addresses linked."""
    starts = (sign.start() for sign in re.finditer("[@#]", typed))
    candidates = {typed[start : start + length] for start in starts for length in range(2, LONGEST_NAME)}
    names = sorted((name for name in candidates if name in workspace.named), key=len, reverse=True)
    linked = "|".join([_ADDRESS, *(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names)])
    pieces = enumerate(re.split(f"({linked})", typed))
    parts = [_link(workspace, piece) if index % 2 else _words(piece) for index, piece in pieces if piece]
    text, elements = "".join(text for text, _ in parts), [element for _, element in parts]
    section = {"type": "rich_text_section", "elements": elements}
    return text, [{"type": "rich_text", "block_id": new_id("b"), "elements": [section]}] if elements else []


def _words(text: str) -> tuple[str, Json]:
    return html.escape(text, quote=False), {"type": "text", "text": text}


def _link(workspace: Workspace, typed: str) -> tuple[str, Json]:
    id = workspace.named.get(typed)
    if id is None:
        return f"<{html.escape(typed, quote=False)}>", {"type": "link", "url": typed}
    if typed.startswith("@"):
        return f"<@{id}>", {"type": "user", "user_id": id}
    return f"<#{id}|{typed[1:]}>", {"type": "channel", "channel_id": id}
