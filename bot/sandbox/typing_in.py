"""What Slack makes of the text that a person types."""

import html
import re
from collections.abc import Iterator

from bot.sandbox.limits import MESSAGE_TEXT
from bot.sandbox.things import Json, new_id
from bot.sandbox.workspace import Workspace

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
    """A message's text and blocks: escaped, with `@Name`, `#channel` and addresses linked."""
    links: dict[str, tuple[str, Json]] = {}
    if "@" in typed or "#" in typed:
        with workspace.lock:
            for user in workspace.users.values():
                links[f"@{user.name}"] = f"<@{user.id}>", {"type": "user", "user_id": user.id}
            for channel in workspace.channels.values():
                element = {"type": "channel", "channel_id": channel.id}
                if channel.kind != "im":
                    links[f"#{channel.name}"] = f"<#{channel.id}|{channel.name}>", element
    names = [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(links, key=len, reverse=True) if name in typed]
    text, elements = "", []
    for index, piece in enumerate(re.split(f"({'|'.join([_ADDRESS, *names])})", typed)):
        escaped = html.escape(piece, quote=False)
        if index % 2:
            escaped, element = links.get(piece, (f"<{escaped}>", {"type": "link", "url": piece}))
            elements.append(element)
        elif piece:
            elements.append({"type": "text", "text": piece})
        text += escaped
    section = {"type": "rich_text_section", "elements": elements}
    return text, [{"type": "rich_text", "block_id": new_id("b"), "elements": [section]}] if elements else []
