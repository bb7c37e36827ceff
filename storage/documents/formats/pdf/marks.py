"""Raised numbers that point to sources. Lines come without them, and get them back where an essay cites by them."""

import re
from itertools import pairwise

from storage.documents.formats.pdf.lines import Line
from storage.documents.formats.scripts import scripted
from storage.documents.notes import ONLY_IN_A_NOTE
from storage.documents.references import LABEL, is_heading

_NAME = re.compile(r"[A-Z][\w-]*$")


def cites_by_marks(lines: list[Line]) -> bool:
    """Whether raised numbers point to notes on sources or to a numbered list, and run into no names as a paper's do."""
    notes = [f"{line.text} {below.text}" for line, below in pairwise([*lines, *lines[-1:]]) if line.opens_a_note]
    if notes:
        return any(map(ONLY_IN_A_NOTE.search, notes))
    numbered = any(is_heading(line.text) and LABEL.match(below.text) for line, below in pairwise(lines))
    return numbered and not any(_NAME.search(line.text, 0, at) for line in lines for at, _ in line.marks)


def with_marks(line: Line) -> str:
    text = line.text
    for at, mark in reversed(line.marks):
        text = text[:at] + scripted(mark, 1) + " " * (not at) + text[at:]
    return text
