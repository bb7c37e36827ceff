"""Lines to paragraphs, carried over columns and pages, and past the notes and figures that interrupt them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from storage.documents.clean import LIST_ITEM, PAGE, ends_a_sentence, one_line
from storage.documents.document import BlockKind
from storage.documents.formats.pdf.headers_footers import body_size
from storage.documents.formats.pdf.hyphens import Joiner
from storage.documents.formats.pdf.lines import Line
from storage.documents.formats.pdf.lists import find_openers
from storage.documents.formats.pdf.marks import cites_by_marks, with_marks
from storage.documents.formats.rows import LONGEST_CELL, as_line
from storage.documents.references import is_heading
from storage.documents.structure import CAPTION, is_code, leads_to_a_page

Block = list[Line]

NARROWEST_COLUMN = 13  # in ems
_BULLET = re.compile("^[•●○◦▪■\ue000-\uf8ff] ?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")


class Paragraph(NamedTuple):
    text: str  # with `PAGE` where a page starts
    kind: BlockKind
    indented: bool = False  # all of it
    cells: tuple[str, ...] = ()  # if it is a row of a ruled table


def paragraphs_of(lines: list[Line]) -> Iterator[Paragraph]:
    joiner = Joiner([one_line(line.text) for line in lines])
    margins = {(line.page, round(line.left)) for line in lines}
    page, marked, layout = 0, cites_by_marks(lines), _Layout(lines)
    laid_out = _laid_out_prose(lines)
    for block in layout.paragraphs():
        first, left = block[0], round(min(line.left for line in block))
        if first.cells:
            cells = tuple(joiner.joined(cell) for cell in first.cells)
            is_prose = first in laid_out
            text = PAGE * (first.page - page) + ("\n\n".join(cells) if is_prose else as_line(cells))
            page = max(page, first.page)
            yield Paragraph(text, BlockKind.PROSE if is_prose else BlockKind.TABLE, cells=cells if first.ruled else ())
            continue
        parts = []
        for line, below in zip(block, [*block[1:], None], strict=True):
            parts.append(PAGE * (line.page - page))
            page = max(page, line.page)
            text = _BULLET.sub("", with_marks(line) if marked else line.text)
            parts.append(joiner.ending(text, below.text) if below else text)
        indents = range(round(1.2 * first.size), min(round(8 * first.size), 150))
        is_indented = len(block) > 1 and any((first.page, left - indent) in margins for indent in indents)
        yield Paragraph("".join(parts), layout.kind_of(block), is_indented)


def _laid_out_prose(lines: list[Line]) -> set[Line]:
    """The rows of the tables that only lay out prose, as a worksheet's do."""
    tables = (list(run) for is_ruled, run in groupby(lines, lambda line: line.ruled) if is_ruled)
    long = (
        rows for rows in tables if any(len(" ".join(cell).split()) > LONGEST_CELL for row in rows for cell in row.cells)
    )
    return {row for rows in long for row in rows}


def _listed_code(lines: list[Line]) -> set[Line]:
    """The lines of code listings, which are set in a typewriter's font where the prose is not."""
    runs = [list(run) for typewritten, run in groupby(lines, lambda line: line.typewritten) if typewritten]
    return {line for run in runs if 1 < len(run) < len(lines) and is_code([one.text for one in run]) for line in run}


def _alike(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.05 * one.size


def _is_below(above: Line, line: Line) -> bool:
    overlap = line.left < above.right and above.left < line.right + 4 * line.size
    return above.page == line.page and above.baseline > line.baseline and overlap


def _mid_sentence(above: Line, line: Line) -> bool:
    return not ends_a_sentence(above.text) and line.text[:1].islower()


def _column_edges(lines: list[Line]) -> dict[Line, tuple[float, float]]:
    """The left and right of the column around each line, from the lines stacked with it or else those near it."""
    breaks = (
        not _is_below(above, line)
        or (above.size, above.bold) != (line.size, line.bold)
        or above.baseline - line.baseline > 3.5 * line.size
        for above, line in pairwise(lines)
    )
    stacks = list(accumulate(breaks, initial=0))
    edges = {}
    for at, line in enumerate(lines):
        near = [
            n
            for n in range(max(at - 8, 0), min(at + 9, len(lines)))
            if abs(lines[n].left - line.left) < 5 * line.size or abs(lines[n].right - line.right) < line.size
            if _alike(line, lines[n])
        ] or [at]
        stacked = [n for n in near if stacks[n] == stacks[at]]
        column = [lines[n] for n in (stacked if len(stacked) > 2 else near)]
        edges[line] = min(other.left for other in column), max(other.right for other in column)
    return edges


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self.lines, self.body = lines, body_size(lines)
        self.edges = _column_edges(lines)
        gaps: dict[float, Counter[int]] = defaultdict(Counter)
        for above, line in pairwise(lines):
            if _is_below(above, line) and _alike(above, line) and self._is_full(above, line):
                gaps[line.size][round(above.baseline - line.baseline)] += 5 if _mid_sentence(above, line) else 1
        self.pitch = {size: counts.most_common(1)[0][0] for size, counts in gaps.items()}
        self.openers = find_openers(lines, lambda line: (line.left - self.edges[line][0]) / line.size, self._is_full)
        self.code = _listed_code(lines)
        self.margins: dict[int, float] = {}  # the left of each page's own text
        for line in lines:
            if abs(line.size - self.body) < 0.06 * self.body and len(line.text) > 40:
                self.margins[line.page] = min(line.left, self.margins.get(line.page, line.left))
        self.is_all_bold = 2 * sum(line.bold for line in lines) > len(lines)

    def kind_of(self, block: Block) -> BlockKind:
        """What a paragraph's type and bullet say that it is."""
        first, last = block[0], block[-1]
        if first in self.code:
            return BlockKind.CODE
        if CAPTION.match(first.text):
            return BlockKind.CAPTION
        if _BULLET.match(first.text):
            return BlockKind.LIST_ITEM
        if all(line.size < 0.94 * self.body and line.right < self.margins.get(line.page, 0) for line in block):
            return BlockKind.NOTE  # in the margin, as a journal's imprint is
        stands_out = all(line.size > 1.1 * self.body or (line.bold and not self.is_all_bold) for line in block)
        is_worded = first.size > 0.9 * self.body and re.search(r"[^\W\d]{3}", first.text) and not first.gapped
        heads = stands_out and is_worded and not last.text.endswith((".", ","))
        return BlockKind.HEADING if heads else BlockKind.PROSE

    def _stands_alone(self, line: Line) -> bool:
        """Whether a line is a paragraph whatever follows it: a table's row, a line of code or of the contents."""
        return bool(line.cells) or line in self.code or leads_to_a_page(line.text)

    def paragraphs(self) -> list[Block]:
        done: list[Block] = []
        unfinished: Block | None = None
        asides: list[Block] = []  # what has come since the latest body text
        for block in self._blocks():
            headed = asides and self.kind_of(asides[-1]) == BlockKind.HEADING and _is_below(asides[-1][-1], block[0])
            starts_afresh = headed and not block[0].text[:1].islower()
            if unfinished and not starts_afresh and self._resumes(unfinished, block, bool(asides)):
                # Asides move out of the sentence's way, but stay on their own page.
                earlier = [aside for aside in asides if aside[0].page == unfinished[0].page != block[0].page]
                done += earlier
                asides = [aside for aside in asides if not any(aside is moved for moved in earlier)]
                unfinished += block
            elif asides and self._resumes(asides[-1], block, interrupted=False):
                asides[-1] += block
            elif unfinished and self._is_aside(block) and block[0].page <= unfinished[-1].page + 2:
                asides.append(block)
            else:
                done += [unfinished, *asides] if unfinished else asides
                unfinished, asides = block, []
        return [*done, unfinished, *asides] if unfinished else done

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for line in self.lines:
            if blocks and self._continues(blocks[-1], line):
                blocks[-1].append(line)
            else:
                blocks.append([line])
        return blocks

    def _continues(self, block: Block, line: Line) -> bool:
        """Whether `line` is the next one of a paragraph, in the same column."""
        above = block[-1]
        gap, pitch = above.baseline - line.baseline, self.pitch.get(line.size, 2.4 * line.size)
        if self._stands_alone(above) or line.cells or line in self.code:
            return False
        if not _is_below(above, line) or _BULLET.match(line.text) or line in self.openers:
            return False
        if _mid_sentence(above, line) and gap < 1.3 * pitch and not LIST_ITEM.match(line.text):
            return (_alike(above, line) or above.text.endswith("-")) and self._is_full(above, line, slack=8)
        if not _alike(above, line) or gap > 1.15 * pitch + 1:
            return False
        if line.size > 1.25 * self.body and gap < 1.5 * line.size:
            return True  # a title of several lines
        if above.bold != line.bold and not above.text.endswith("-") and (above.bold or above.text.endswith(".")):
            return False
        ended = ends_a_sentence(above.text)
        if not self._is_full(above, line, slack=0 if ended else 2) or (above.gapped and line.gapped):
            return False
        if (ended or above.text.endswith("]")) and LIST_ITEM.match(line.text):
            return False
        shift = above.right - line.right if _RIGHT_TO_LEFT.search(line.text) else line.left - above.left
        if above.text.endswith(":") and shift > 2 * line.size and line.text[:1].isupper() and gap > 2 * line.size:
            return False  # a block quotation
        # Only a paragraph's second line may start elsewhere than the one above: after an indent, or hanging.
        return abs(shift) < 0.6 * line.size or (len(block) == 1 and shift < 4.5 * line.size)

    def _is_full(self, above: Line, line: Line, slack: float = 0) -> bool:
        """Whether the first word of `line` had no room on the line above."""
        left, right = self.edges[above]
        room = above.left - left if _RIGHT_TO_LEFT.search(above.text) else right - above.right
        wide = above.right - above.left > NARROWEST_COLUMN * above.size
        return (wide or slack > 2) and room < line.first_word + (0.7 + slack) * line.size

    def _resumes(self, paragraph: Block, block: Block, interrupted: bool) -> bool:
        """Whether `block` carries on a paragraph that was cut off by a column's end or by an aside."""
        above, line = paragraph[-1], block[0]
        cut = (interrupted or not _is_below(above, line)) and line not in self.openers
        if not cut or not _alike(above, line) or CAPTION.match(line.text) or _BULLET.match(line.text):
            return False
        if self._stands_alone(above) or self._stands_alone(line):
            return False
        if line.bold != above.bold or line.gapped or above.gapped or not self._is_full(above, line, slack=1):
            return False
        if _mid_sentence(above, line):
            return not interrupted or len(block) > 1 or not self._is_aside(block)
        if self._is_aside(block):
            return False
        if not ends_a_sentence(above.text):
            return True
        indented = line.left - self.edges[line][0] > 0.6 * line.size
        return (
            not indented and self._is_full(above, line) and above.baseline < line.baseline and len(block[0].text) > 30
        )

    def _is_aside(self, block: Block) -> bool:
        """Whether this is a footnote, a caption, or a piece of a table or figure."""
        line = block[0]
        if is_heading(line.text):
            return False
        scrap = all(row.right - row.left < NARROWEST_COLUMN * row.size for row in block)
        scrap = scrap and not ends_a_sentence(block[-1].text)
        return line.size < 0.94 * self.body or line.gapped or scrap or bool(CAPTION.match(line.text))
