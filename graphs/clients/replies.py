"""Reading what a model wrote."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel

S = TypeVar("S", bound=BaseModel)

_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\/bfnrt]|u[0-9a-fA-F]{4})?')
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def parse_reply(schema: type[S], text: str) -> S:
    """Returns the first JSON object in `text` that fits, whatever prose or fence is around it.

    Raises `ValueError` if there is none.
    """
    # A backslash that starts no JSON escape, as in LaTeX's \(x\), is meant as itself.
    text = _ESCAPE.sub(lambda match: match[0] if match[1] else "\\\\", _THINKING.sub("", text))
    error = ValueError("The reply holds no complete JSON object.")
    start = text.find("{")
    while start >= 0:
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        except json.JSONDecodeError as broken:
            end = max(broken.pos, start + 1)
        else:
            try:
                return schema.model_validate(_storable(value))
            except ValueError as misfit:
                error = misfit
        start = text.find("{", end)
    raise error


def _storable(value: Any) -> Any:
    """Returns a JSON value without the characters that a database refuses."""
    match value:
        case str():
            return _UNSTORABLE.sub("", value)
        case list():
            return [_storable(item) for item in value]
        case dict():
            return {key: _storable(item) for key, item in value.items()}
        case float() if value - value != 0:
            raise ValueError("A number in the reply is not finite.")
    return value
