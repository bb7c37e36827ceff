"""What stands around a PDF's text: running heads and page numbers."""

import re
from collections import Counter
from itertools import takewhile

from storage.documents.formats.pdf.lines import Line, Page
from storage.documents.references import IBID, LABEL, is_citation

MARGIN = 0.12  # of a page's height
OUTER_MARGIN = 0.075
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page |p\. ?)?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*", re.IGNORECASE)


def without_headers_and_footers(pages: list[Page]) -> list[Line]:
    """The lines of all the pages, less their running heads, feet and page numbers."""
    edges = [(line, page) for page in pages for line in _edge_lines(page) if not _is_a_note(line) and not line.ruled]
    repeats = Counter(key for key, _ in {(_pattern(line), line.page) for line, _ in edges})
    often = max(2, min(len(pages) // 3, 4))  # left and right pages can differ, and so can chapters
    around = {
        id(line)
        for line, page in edges
        if repeats[_pattern(line)] >= often or _PAGE_NUMBER.fullmatch(line.text) or _is_named_number(line, page)
    }
    around.update(id(line) for page in pages for line in _stamps(page))
    if len(pages) == 1:
        around.update(map(id, _lone_head(pages[0])))
    return [line for page in pages for line in page.lines if id(line) not in around]


def _stamps(page: Page) -> list[Line]:
    """The lines of a foot that is drawn before the page's text, and so is not one of its notes."""
    return list(takewhile(lambda line: line.baseline < OUTER_MARGIN * page.height, page.lines))


def _lone_head(page: Page) -> list[Line]:
    """The head of a single page, where nothing can recur: a few plain words above where text normally starts."""
    head = [line for line in page.lines if line.baseline > (1 - OUTER_MARGIN) * page.height]
    crowded = any(0 <= (1 - OUTER_MARGIN) * page.height - line.baseline < line.size for line in page.lines)
    plain = all(len(line.text) < 50 and not line.bold and line.size <= body_size(page.lines) for line in head)
    return head if plain and not crowded and len(head) < len(page.lines) else []


def _edge_lines(page: Page) -> list[Line]:
    """Lines in a margin that stand apart from the text, or are far out. The body's own first line may recur too."""
    lines = sorted(page.lines, key=lambda line: line.baseline)
    found = []
    for side, edge in ((lines, 0.0), (lines[::-1], page.height)):
        for at, line in enumerate(side[:4]):
            depth = abs(line.baseline - edge) / page.height
            gaps = (abs(side[n].baseline - side[n + 1].baseline) for n in range(at, min(at + 3, len(side) - 1)))
            apart = len(line.text) < 30 or line.gapped or any(gap > 2.6 * line.size for gap in gaps)
            if depth < OUTER_MARGIN or (depth < MARGIN and apart) or (not at and depth < 0.2 and line.text.isdecimal()):
                found.append(line)
    return found


def _is_a_note(line: Line) -> bool:
    """Whether this line is a note. The last of one page is often that of another, but for its numbers."""
    return line.opens_a_note or bool(IBID.search(line.text))


def _pattern(line: Line) -> tuple[str, float]:
    if (label := LABEL.match(line.text)) and is_citation(words := line.text[label.end() :]):
        return words, line.size  # a typed note's page differs, where a journal's year would not
    return re.sub(r"[\d\s]+", "", line.text), line.size


def _is_named_number(line: Line, page: Page) -> bool:
    """Whether this is a surname and the page's number at the top right, a head even if it stands only once."""
    return bool(re.fullmatch(rf"\S+ {line.page + 1}", line.text)) and line.left > page.height / 2


def body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 0
