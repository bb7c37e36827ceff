"""Lines to paragraphs, carried over columns and pages, and past the notes and figures that interrupt them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

from storage.documents.clean import LIST_ITEM, PAGE, SENTENCE_END, one_line
from storage.documents.formats.pdf.headers_footers import body_size
from storage.documents.formats.pdf.hyphens import Joiner
from storage.documents.formats.pdf.lines import Line
from storage.documents.formats.pdf.lists import _openers
from storage.documents.formats.pdf.marks import _cites_by_marks, _with_marks

Block = list[Line]

NARROWEST_COLUMN = 13  # in ems
_BULLET = re.compile("^[•●○◦▪■\ue000-\uf8ff] ?")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)?|Table|Algorithm) \d+(?:[:.]| [A-Z])")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")


def flow(lines: list[Line]) -> str:
    """The text, with a blank line between paragraphs and `PAGE` where each page starts."""
    return "".join(text for text, _ in _paragraphs(lines))


def _paragraphs(lines: list[Line]) -> Iterator[tuple[str, bool]]:
    """Each one's text, and whether all of it is indented."""
    joiner = Joiner([one_line(line.text) for line in lines])
    margins = {(line.page, round(line.left)) for line in lines}
    page, marked = 0, _cites_by_marks(lines)
    for block in _Layout(lines).paragraphs():
        parts = []
        for line, below in zip(block, [*block[1:], None], strict=True):
            parts.append(PAGE * (line.page - page))
            page = max(page, line.page)
            text = _BULLET.sub("", _with_marks(line) if marked else line.text)
            parts.append(joiner.ending(text, below.text) if below else f"{text}\n\n")
        first, left = block[0], round(min(line.left for line in block))
        indents = range(round(1.2 * first.size), min(round(8 * first.size), 150))
        yield "".join(parts), len(block) > 1 and any((first.page, left - indent) in margins for indent in indents)


def _alike(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.05 * one.size


def _is_below(above: Line, line: Line) -> bool:
    overlap = line.left < above.right and above.left < line.right + 4 * line.size
    return above.page == line.page and above.baseline > line.baseline and overlap


def _mid_sentence(above: Line, line: Line) -> bool:
    return not SENTENCE_END.search(above.text[-9:]) and line.text[:1].islower()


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
        self.openers = _openers(lines, lambda line: (line.left - self.edges[line][0]) / line.size, self._is_full)

    def paragraphs(self) -> list[Block]:
        done: list[Block] = []
        unfinished: Block | None = None
        asides: list[Block] = []  # what has come since the latest body text
        for block in self._blocks():
            if unfinished and self._resumes(unfinished, block, bool(asides)):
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
        ended = bool(SENTENCE_END.search(above.text[-9:]))
        if not self._is_full(above, line, slack=0 if ended else 2) or (above.gapped and line.gapped):
            return False
        if ended and LIST_ITEM.match(line.text):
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
        if not cut or not _alike(above, line) or _CAPTION.match(line.text) or _BULLET.match(line.text):
            return False
        if line.bold != above.bold or line.gapped or above.gapped or not self._is_full(above, line, slack=1):
            return False
        if _mid_sentence(above, line):
            return not interrupted or len(block) > 1 or not self._is_aside(block)
        if self._is_aside(block):
            return False
        if not SENTENCE_END.search(above.text[-9:]):
            return True
        indented = line.left - self.edges[line][0] > 0.6 * line.size
        return (
            not indented and self._is_full(above, line) and above.baseline < line.baseline and len(block[0].text) > 30
        )

    def _is_aside(self, block: Block) -> bool:
        """A footnote, a caption, or a piece of a table or figure."""
        line = block[0]
        scrap = all(row.right - row.left < NARROWEST_COLUMN * row.size for row in block)
        scrap = scrap and not SENTENCE_END.search(block[-1].text[-9:])
        return line.size < 0.94 * self.body or line.gapped or scrap or bool(_CAPTION.match(line.text))
