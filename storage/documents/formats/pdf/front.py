"""What a PDF says of itself: its title, and the imprint around its first page."""

import re
from collections.abc import Mapping
from itertools import groupby

from storage.documents.clean import one_line
from storage.documents.formats.pdf.headers_footers import body_size
from storage.documents.formats.pdf.lines import Line, Page

_NOT_A_TITLE = re.compile(r"arXiv:|(?:research|original|review) (?:article|paper)|open access", re.IGNORECASE)
_FEW_WORDS = 4  # a journal's name has no more


def title_of(pages: list[Page], lines: list[Line], properties: Mapping[str, str]) -> str:
    """The largest lines near the start, unless those are a journal's name.

    The file's own title field is too often a file name or a template's, so it only chooses among what is printed.
    """
    first = [line for line in lines[:120] if line.page == lines[0].page and not _NOT_A_TITLE.match(line.text)]
    runs = [list(run) for _, run in groupby(first, lambda line: round(line.size * 2))]
    least = 1.1 * body_size(lines)
    large = sorted((run for run in runs if run[0].size >= least), key=lambda run: -run[0].size)
    texts = [re.sub(r"(?<=\w-)\n", "", "\n".join(line.text for line in run)) for run in large]
    if not (texts := [text for text in texts if len(text) > 3]):
        return ""
    longer = [text for text in texts if len(text.split()) > _FEW_WORDS]
    declared = _letters(properties.get("Title", ""))
    if named := [text for text in longer if _letters(text) == declared]:
        return named[0]
    margins = _letters(" ".join(line.text for line in _margins(pages, lines)))
    is_journal = len(texts[0].split()) <= _FEW_WORDS and _letters(texts[0]) in margins
    return longer[0] if is_journal and longer and re.search(r"doi(?:org)?10\d{4}", margins) else texts[0]


def imprint_of(pages: list[Page], lines: list[Line], properties: Mapping[str, str]) -> str:
    """The first page's running head and foot, and the file's subject, where publishers name the journal and DOI."""
    around = [line.text for line in _margins(pages[:1], lines)]
    return "\n".join(filter(None, map(one_line, [*around, properties.get("Subject", "")[:300]])))


def _margins(pages: list[Page], kept: list[Line]) -> list[Line]:
    body = set(kept)
    return [line for page in pages for line in page.lines if line not in body]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
