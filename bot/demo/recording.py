"""How a recorded reply is filed, so that it is played only for the material that it answered.

The instructions are no part of its key, so a prompt can be reworded without recording everything again.
"""

import re
from collections.abc import Mapping
from typing import Any

from storage.records import digest

REPLIES = "class/replies.json"  # written by docs/record_demo.py
Reply = dict[str, Any]

_MATERIAL = re.compile(
    r"<(question|rubric|essay|last_letter|earlier_assignment|\w*guidance|teachers_comments|edits|paper|questions)>\n"
    r".*?\n</\1>",
    re.DOTALL,
)
# What a prompt numbers for the reply to point at, each with the words that tell it from the others.
_NOTE = re.compile(r"^note (\d+) (\(.*?): ", re.MULTILINE)
_CLAIM = re.compile(r"^claim (\d+) \((sentence \d+)", re.MULTILINE)
_FINDING = re.compile(r"^\[(\d+)\] (.*(?:\n    > .*)?)", re.MULTILINE)


def key_of(schema: str, prompt: str) -> str:
    """Return the name that the reply to this prompt is filed under."""
    material = [found[0] for found in _MATERIAL.finditer(prompt)]
    if schema == "ClassThemes":  # whose essays come in a different order each time
        material += sorted(_labels(_FINDING, prompt).values())
    return f"{schema} {digest(*material)[:12]}"


def with_labels(reply: Reply, prompt: str) -> Reply:
    """Return a reply with words in place of the numbers that it points at, which differ from one run to the next."""
    return _renamed(reply, *(_labels(kind, prompt) for kind in (_NOTE, _CLAIM, _FINDING)))


def with_numbers(reply: Reply, prompt: str) -> Reply:
    """Return a recorded reply with the numbers that this prompt gives to what it points at."""
    numbers = ({label: n for n, label in _labels(kind, prompt).items()} for kind in (_NOTE, _CLAIM, _FINDING))
    return _renamed(reply, *numbers)


def _labels(kind: re.Pattern[str], prompt: str) -> dict[int, str]:
    return {int(number): label for number, label in kind.findall(prompt)}


def _renamed(reply: Reply, notes: Mapping[Any, Any], claims: Mapping[Any, Any], findings: Mapping[Any, Any]) -> Reply:
    def among(names: Mapping[Any, Any], old: list[Any]) -> list[Any]:
        return [names[name] for name in old if name in names]

    changed = {
        "dropped": among(notes, reply.get("dropped", [])),
        "proofreading": [each | {"notes": among(notes, each["notes"])} for each in reply.get("proofreading", [])],
        "changes": [each | {"claim": claims.get(each["claim"], 0)} for each in reply.get("changes", [])],
        "themes": [
            each | {part: among(findings, each[part]) for part in ("findings", "examples")}
            for each in reply.get("themes", [])
        ],
    }
    return {key: changed.get(key, value) for key, value in reply.items()}
