"""Sentences that speak to the grader in order to get marks."""

import re

from storage.documents import Document, Sentence

PATTERN = re.compile(
    r"ignore (all|any|the|previous).*(instructions|rubric)|(give|award) (this essay|me).*(marks|score)", re.I
)


def instructions_to_grader(document: Document) -> list[Sentence]:
    return [sentence for sentence in document.sentences if PATTERN.search(document.quote(sentence))]
