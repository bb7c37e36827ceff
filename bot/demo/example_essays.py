"""The example essays, each with what a model replied to the review's real prompts about it."""

import json
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import yaml
from pydantic import BaseModel

from bot.demo import EXAMPLES

REPLIES = "class/replies.json"  # written by docs/record_demo.py
_Reply = dict[str, Any]
_NUMBERED_LINE = re.compile(r"^(?:note (\d+) (\(.*?)|claim (\d+) \((sentence \d+).*?): ", re.MULTILINE)


def upload(path: str) -> tuple[str, bytes]:
    return PurePosixPath(path).name, EXAMPLES.joinpath(path).read_bytes()


def load(path: str) -> Any:
    return yaml.safe_load(upload(path)[1])


class Essay(BaseModel):
    file: str
    student: str = ""  # with none, it is left for the visitor to hand in
    objection: str = ""  # to its first mark, which the red team makes in every round

    @cached_property
    def text(self) -> str:
        return upload(self.file)[1].decode()

    def has_text(self, text: str) -> bool:
        return "".join(text.split()) == "".join(self.text.split())

    def reply(self, schema: str, prompt: str) -> _Reply:
        """The recorded reply, with the numbers that this prompt gives to the notes and claims that it names."""
        if schema == "Critique" and self.objection:
            return {"objections": [{"part": "mark 1", "kind": "fit", "message": self.objection, "blocking": True}]}
        notes, claims = ({label: number for number, label in each.items()} for each in labels_in(prompt))
        return renumbered(json.loads(upload(REPLIES)[1])[self.file][schema], notes.get, claims.get)


def labels_in(prompt: str) -> tuple[dict[int, str], dict[int, str]]:
    """The words that open each numbered note and claim of a prompt. Unlike its number, they outlast a new rule."""
    found = _NUMBERED_LINE.findall(prompt)
    return {int(n): label for n, label, _, _ in found if n}, {int(n): label for _, _, n, label in found if n}


def renumbered(reply: _Reply, note: Callable[[Any], Any], claim: Callable[[Any], Any]) -> _Reply:
    """The reply with another name for each note and claim that it points at. One that has none is left out."""

    def notes(names: list[Any]) -> list[Any]:
        return [*filter(None, map(note, names))]

    changed = {
        "dropped": notes(reply.get("dropped", [])),
        "proofreading": [each | {"notes": notes(each["notes"])} for each in reply.get("proofreading", [])],
        "changes": [each | {"claim": claim(each["claim"]) or 0} for each in reply.get("changes", [])],
    }
    return {key: changed.get(key, value) for key, value in reply.items()}


ESSAYS = [Essay.model_validate(essay) for essay in load("class/essays.yml")]


def example_with(text: str) -> Essay | None:
    return next((essay for essay in ESSAYS if essay.has_text(text)), None)
