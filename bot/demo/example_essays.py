"""The example essays, each with what a model wrote about it."""

from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import yaml
from pydantic import BaseModel

from bot.demo import EXAMPLES


def upload(path: str) -> tuple[str, bytes]:
    return PurePosixPath(path).name, EXAMPLES.joinpath(path).read_bytes()


def load(path: str) -> Any:
    return yaml.safe_load(upload(path)[1])


class Essay(BaseModel):
    """Its remarks name a sentence by some of its words."""

    file: str
    student: str = ""  # with none, it is left for the visitor to hand in
    marks: list[tuple[float, str, str]]
    strength: tuple[str, str]
    step: tuple[str, str]
    note: tuple[str, str, str] | None = None
    objection: tuple[str, str] | None = None

    def has_text(self, text: str) -> bool:
        return "".join(text.split()) == self._letters

    @cached_property
    def _letters(self) -> str:
        return "".join(upload(self.file)[1].decode().split())

    def reply(self, schema: str, sentences: dict[int, str]) -> dict[str, Any]:
        def at(words: str) -> int:
            return next(number for number, sentence in sentences.items() if words in sentence)

        notes = [
            {"sentence": at(words), "title": topic, "message": message}
            for words, topic, message in filter(None, [self.note])
        ]
        marks = [
            {"criterion": number, "score": score, "sentences": [at(words)], "reason": reason}
            for number, (score, words, reason) in enumerate(self.marks, 1)
        ]
        strength, step = (
            {"text": text, "sentence": at(words), "words": ""} for words, text in (self.strength, self.step)
        )
        objections = [
            {"part": part, "kind": "fit", "message": message, "blocking": True}
            for part, message in filter(None, [self.objection])
        ]
        replies: dict[str, dict[str, Any]] = {
            "LanguageNotes": {"notes": []},  # which leaves language to the measured checks
            "LogicNotes": {"summary": "", "notes": notes},
            "Synthesis": {
                "summary": "",
                "keep": [strength],
                "changes": [step | {"title": "", "why": "", "action": step["text"]}],
                "closing": "",
                "marks": marks,
            },
            "Critique": {"objections": objections},
        }
        return replies[schema]


ESSAYS = [Essay.model_validate(essay) for essay in load("class/essays.yml")]


def example_with(text: str) -> Essay | None:
    return next((essay for essay in ESSAYS if essay.has_text(text)), None)
