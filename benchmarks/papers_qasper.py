"""QASPER's papers as documents. The even rows are for tuning, and the odd ones are held out."""

from typing import Any

from benchmarks.data_sets import read
from storage.documents import Document, from_text


def half(*, held_out: bool) -> list[dict[str, Any]]:
    return read("paper-questions")[held_out::2]


def document_of(row: dict[str, Any]) -> Document:
    parts = [row["title"], "Abstract", row["abstract"]]
    for section in row["sections"]:
        parts += [section["heading"], *section["paragraphs"]]
    return from_text("\n\n".join(filter(None, parts)))
