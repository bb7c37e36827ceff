"""QASPER's papers as documents. The even rows are for tuning, and the odd ones are held out."""

import json
from typing import Any

from storage.documents import Document, from_text
from tests.support.shared import DATA


def half(*, held_out: bool) -> list[dict[str, Any]]:
    lines = (DATA / "paper-questions.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines[held_out::2]]


def document_of(row: dict[str, Any]) -> Document:
    parts = [row["title"], "Abstract", row["abstract"]]
    for section in row["sections"]:
        parts += [section["heading"], *section["paragraphs"]]
    return from_text("\n\n".join(filter(None, parts)))
