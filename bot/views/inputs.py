"""Forms and their fields. A field's block id is the name that its value comes back under."""

from collections.abc import Mapping
from typing import Any

from bot.views.blocks import Block, modal, plain
from bot.views.ids import Form

LONGEST_INPUT = 3000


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
