"""Forms and their fields. A field's block id is the name that its value comes back under."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from bot.slack.blocks import Block, modal, plain
from bot.slack.ids import Form

LONGEST_INPUT = 3000
LAST_MINUTE = "23:59"
CARRIED = "!"  # ends the action id of a field that holds what its reader typed into an earlier form
_CHANNELS_ONLY = {"include": ["public", "private"]}


def form(name: Form, title: str, submit: str, *blocks: Block | None) -> Block:
    return {
        **modal(title, *blocks),
        "callback_id": str(name),
        "submit": plain(submit, 24),
        "close": plain("Cancel", 24),
    }


def field(name: str, label: str, element: Mapping[str, Any], hint: str = "", *, required: bool = False) -> Block:
    given = {key: value for key, value in element.items() if value not in (None, "", [])}
    block = {"type": "input", "block_id": name, "label": plain(label, 200), "optional": not required}
    return {**block, "element": {**given, "action_id": "value"}, **({"hint": plain(hint, 300)} if hint else {})}


def text(initial: str = "", *, multiline: bool = False, limit: int = LONGEST_INPUT) -> Block:
    return {"type": "plain_text_input", "multiline": multiline, "max_length": limit, "initial_value": initial[:limit]}


def number(initial: float | None, low: float, high: float, *, whole: bool = False) -> Block:
    bounds = {"min_value": f"{low:g}", "max_value": f"{high:g}", "is_decimal_allowed": not whole}
    return {"type": "number_input", **bounds, "initial_value": None if initial is None else f"{initial:g}"}


def files(most: int = 10) -> Block:
    return {"type": "file_input", "max_files": most}


def choice(options: Mapping[str, str], initial: str | None = None) -> Block:
    built = {value: {"text": plain(label, 75), "value": value} for value, label in options.items()}
    return {"type": "static_select", "options": list(built.values())[:100], "initial_option": built.get(initial or "")}


def user(initial: str | None = None) -> Block:
    return {"type": "users_select", "initial_user": initial}


def users(initial: Sequence[str] = ()) -> Block:
    return {"type": "multi_users_select", "initial_users": list(initial)}


def choices(options: Mapping[str, str], initial: Collection[str] = (), kind: str = "multi_static_select") -> Block:
    built = choice(options)["options"]
    return {"type": kind, "options": built, "initial_options": [each for each in built if each["value"] in initial]}


def channel(initial: str = "") -> Block:
    return {"type": "conversations_select", "initial_conversation": initial, "filter": _CHANNELS_ONLY}


def channels(initial: Sequence[str] = ()) -> Block:
    return {"type": "multi_conversations_select", "initial_conversations": list(initial), "filter": _CHANNELS_ONLY}


def deadline(due: datetime | None, zone: str) -> list[Block]:
    time = {"type": "timepicker", "initial_time": f"{due:%H:%M}" if due else LAST_MINUTE}
    date = {"type": "datepicker", "initial_date": due and f"{due:%Y-%m-%d}"}
    return [field("date", "Due date", date), field("time", "Due time", time, f"In {zone}.")]
