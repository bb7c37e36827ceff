"""A paper cut into the passages that a question can be answered with."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from graphs.paper.paper_text import PaperText
from graphs.paper.sections import Paragraph, Part, outline
from graphs.paper.tables import PaperTable, tables_of

LONGEST = 1200  # characters
LONGEST_TABLE = 3000
_SHORT = 350  # a passage this short takes in its neighbour, as the line above a list does its items
_FITTING = re.compile(rf"\S.{{0,{LONGEST - 1}}}(?<!\s)(?!\S)|\S{{1,{LONGEST}}}")


class PassageSpan(NamedTuple):
    start: int
    end: int
    heading: str
    part: Part
    is_prose: bool
    table: PaperTable | None = None  # that it is, or is a part of


def passage_spans(paper: PaperText) -> list[PassageSpan]:
    """Returns the paper's passages: whole paragraphs and tables where they fit. None crosses a heading."""
    found: list[PassageSpan] = []
    tables = tables_of(paper.document)
    for paragraph in outline(paper):
        at = paragraph.sentences[0].start
        if table := next((table for table in tables if table.start <= at < table.end), None):
            if not found or found[-1].table is not table:
                found += [PassageSpan(*part, paragraph.heading, paragraph.part, False, table) for part in _parts(table)]
            continue
        for start, end in _pieces(paragraph, paper.text):
            piece = PassageSpan(start, end, paragraph.heading, paragraph.part, paragraph.is_prose)
            if found and _go_together(last := found[-1], piece, paper.text):
                found[-1] = last._replace(end=end)
            else:
                found.append(piece)
    return found


def _go_together(first: PassageSpan, second: PassageSpan, text: str) -> bool:
    return (
        second.end - first.start <= LONGEST
        and not first.table
        and (first.heading, first.part, first.is_prose) == (second.heading, second.part, second.is_prose)
        and min(first.end - first.start, second.end - second.start) < _SHORT
        and not text[first.end : second.start].strip()
    )


def _parts(table: PaperTable) -> Iterator[tuple[int, int]]:
    """Yields a table whole or, if it is long, in runs of rows of about equal length."""
    start, length = table.start, table.end - table.start
    even = length / math.ceil(length / LONGEST_TABLE)
    for row, following in pairwise(table.rows):
        if row.end - start >= even:
            yield start, row.end
            start = following.start
    yield start, table.end


def _pieces(paragraph: Paragraph, text: str) -> Iterator[tuple[int, int]]:
    """Yields pieces of about equal length, cut between sentences, or between words where one sentence is too long."""
    start = end = paragraph.sentences[0].start
    length = paragraph.sentences[-1].end - start
    even = length / math.ceil(length / LONGEST)
    for sentence in paragraph.sentences:
        for run in _FITTING.finditer(text, sentence.start, sentence.end):
            if end > start and (run.end() - start > LONGEST or end - start >= even):
                yield start, end
                start = run.start()
            end = run.end()
    yield start, end
