"""Blocks, messages and views that always fit Slack's limits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.slack.ids import SEPARATOR, Action, SharedAction
from bot.slack.markup import Markup, clip, escape, short

Block = dict[str, Any]

SECTION = 3000
MESSAGE_BLOCKS, MESSAGE_CHARACTERS = 50, 12_000
VIEW_BLOCKS, VIEW_CHARACTERS = 100, 60_000  # at four bytes each, still under Slack's 250 kB
DIVIDER: Block = {"type": "divider"}


@dataclass(frozen=True)
class Message:
    text: str  # for notifications and screen readers
    blocks: list[Block]

    def marked(self, marker: str) -> "Message":
        """Return this message with a marker by which it can be found again."""
        return Message(self.text, [{**self.blocks[0], "block_id": marker}, *self.blocks[1:]])


def plain(text: str, limit: int) -> Block:
    return {"type": "plain_text", "text": short(text, limit) or "…", "emoji": False}


def mrkdwn(text: object) -> Block:
    # Without `verbatim`, Slack turns a bare @here into a mention.
    return {"type": "mrkdwn", "text": str(clip(text, SECTION)), "verbatim": True}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(text: object, accessory: Block | None = None) -> Block | None:
    block = {"type": "section", "text": mrkdwn(text), **({"accessory": accessory} if accessory else {})}
    return block if text and str(text).strip() else None


def sections(parts: Iterable[object], separator: str = "\n") -> Iterator[Block | None]:
    """Yield as many sections as it takes to show every part."""
    text = ""
    for part in map(escape, filter(None, parts)):
        if text and len(text) + len(separator) + len(part) > SECTION:
            yield section(Markup(text))
            text = ""
        text += separator * bool(text) + part
    yield section(Markup(text))


def table(title: object, rows: Sequence[tuple[object, object]]) -> Iterator[Block]:
    """Rows of two cells under a title. Slack takes five in a section, and no cell that is empty."""
    for first in range(0, len(rows), 5):
        heading = {} if first else {"text": mrkdwn(title)}
        cells = [mrkdwn(clip(cell or "–", 2000)) for row in rows[first : first + 5] for cell in row]
        yield {"type": "section", **heading, "fields": cells}


def context(text: object) -> Block | None:
    return {"type": "context", "elements": [mrkdwn(text)]} if text and str(text).strip() else None


def button(label: str, action: Action, *value: object, style: str = "", confirm: str = "") -> Block:
    block: Block = {"type": "button", "text": plain(label, 75), "action_id": str(action)}
    block["value"] = SEPARATOR.join(map(str, value))
    if style:
        block["style"] = style
    if confirm:
        words = {"text": plain(confirm, 300), "confirm": plain("Yes", 30), "deny": plain("Cancel", 30)}
        block["confirm"] = {"title": plain(label, 100), **words}
    return block


def link_button(label: str, url: str) -> Block:
    return {"type": "button", "text": plain(label, 75), "action_id": str(SharedAction.LINK), "url": url}


def menu(label: str, action: Action, *buttons: Block | None) -> Block:
    """Return a menu with an option for each button. Its listener presses the chosen one with `Router.as_click`.

    An option cannot ask for confirmation, so a button's warning is shown under its name.
    """
    options = [
        {"text": each["text"], "value": SEPARATOR.join((each["action_id"], each["value"]))}
        | ({"description": plain(each["confirm"]["text"]["text"], 75)} if "confirm" in each else {})
        for each in filter(None, buttons)
    ]
    return {"type": "static_select", "action_id": str(action), "placeholder": plain(label, 150), "options": options}


def actions(*buttons: Block | None) -> Block | None:
    """Return a row of buttons. Slack wants the ids in one block to differ, so a repeated action gets a number."""
    elements: list[Block] = []
    for number, element in enumerate(filter(None, buttons)):
        taken = any(element["action_id"] == other["action_id"] for other in elements)
        elements.append({**element, "action_id": f"{element['action_id']}.{number}"} if taken else element)
    return {"type": "actions", "elements": elements[:25]} if elements else None


def message(summary: object, *blocks: Block | None) -> Message:
    return Message(str(clip(summary, 300)), _fitted(blocks, MESSAGE_BLOCKS, MESSAGE_CHARACTERS))


def notice(text: object, *buttons: Block | None) -> Message:
    return message(text, section(text), actions(*buttons))


def modal(title: str, *blocks: Block | None) -> Block:
    fitted = _fitted(blocks, VIEW_BLOCKS, VIEW_CHARACTERS)
    return {"type": "modal", "title": plain(title, 24), "close": plain("Close", 24), "blocks": fitted}


def home(*blocks: Block | None) -> Block:
    return {"type": "home", "blocks": _fitted(blocks, VIEW_BLOCKS, VIEW_CHARACTERS)}


def _fitted(blocks: Iterable[Block | None], most_blocks: int, most_characters: int) -> list[Block]:
    """Return the blocks that fit Slack's limits.

    What does not fit goes from the end, text before controls, and the reader is told.
    """
    kept = [block for block in blocks if block]
    sizes = [_size(block) for block in kept]
    if len(kept) <= most_blocks and sum(sizes) <= most_characters:
        return kept
    while len(kept) >= most_blocks or sum(sizes) > most_characters - 100:
        texts = [n for n, block in enumerate(kept) if block["type"] not in ("actions", "input")]
        last = texts[-1] if texts and len(kept) < most_blocks + 5 else len(kept) - 1
        del kept[last], sizes[last]
    return [*kept, {"type": "context", "elements": [mrkdwn("There is more than Slack can show here.")]}]


def _size(value: object) -> int:
    if isinstance(value, dict):
        return sum(len(item) if key == "text" and isinstance(item, str) else _size(item) for key, item in value.items())
    return sum(map(_size, value)) if isinstance(value, list) else 0
