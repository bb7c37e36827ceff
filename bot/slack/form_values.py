"""What a form's fields hold: as they were filled in for someone, and as they were sent back."""

from collections.abc import Mapping
from typing import Any

from bot.slack.blocks import Block
from bot.slack.files import essentials
from bot.slack.inputs import CARRIED
from storage.documents import printable

_EMPTY: tuple[object, ...] = (None, [])


def value_of(state: Mapping[str, Any]) -> Any:
    """An input's value, whatever its kind, or None when it was left empty."""
    if "files" in state:
        return [essentials(file) for file in state["files"] or []]
    if "selected_option" in state:
        return state["selected_option"] and state["selected_option"]["value"]
    if "selected_options" in state:
        return [option["value"] for option in state["selected_options"] or []]
    value = next((value for key, value in state.items() if key == "value" or key.startswith("selected_")), None)
    if state["type"] == "number_input":
        return float(value) if value else None
    return printable(value).strip() or None if isinstance(value, str) else value


def elements_of(view: Block) -> dict[str, Block]:
    return {block["block_id"]: block["element"] for block in view["blocks"] if "element" in block}


def initial_of(element: Block) -> Any:
    given = {
        key.replace("initial_", "selected_"): value for key, value in element.items() if key.startswith("initial_")
    }
    return value_of({"type": element["type"], **given})


def is_touched(element: Block, value: Any) -> bool:
    """Whether the value is this person's own, and not what the form came with."""
    initial = initial_of(element)
    return element["action_id"].endswith(CARRIED) or not (value == initial or (value in _EMPTY and initial in _EMPTY))
