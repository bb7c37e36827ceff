"""Which paragraphs are block quotations, and so not the writer's own words."""

import re
from collections.abc import Iterable, Sequence

from storage.documents.clean import LIST_ITEM, PAGE, one_line, tidy_lines
from storage.documents.document import Span

MOST = 0.8  # of a text; more than that is a layout, or a way to hide errors
_CITED = re.compile(r"[.!?…][\"”’]? \([^()]{0,80}(?:\d|[A-Z]\w+)[^()]{0,20}\)$")
_CITED_WITHIN = re.compile(r"\([^()]{0,80}\d\)\.?$")
_SPEAKS = re.compile(
    r"\b(?:wr[io]te|says?|said|state|argue|note|put|read|explain|describe|recall|observe|declare|quot)"
)


def find_quotations(
    text: str, paragraphs: Sequence[Span], styled: Iterable[str], indented: Iterable[str]
) -> list[Span]:
    """Those that the file calls quotations, and those that are introduced or cited as one is."""
    named, set_in = _as_paragraphs(styled), _as_paragraphs(indented)
    lines = [text[p.start : p.end] for p in paragraphs]
    if sum(len(line) for line in lines if line in set_in) > MOST * len(text):
        set_in = set()
    found: list[Span] = []
    above, quoting = "", False
    for paragraph, line in zip(paragraphs, lines, strict=True):
        introduced, end = above.endswith(":"), line[-120:]
        if line in set_in and not LIST_ITEM.match(line):
            cited = bool(_CITED.search(end) or _CITED_WITHIN.search(end))
            spoken = above.endswith((",", "that")) and bool(_SPEAKS.search(above[-80:]))
            quoting = introduced or spoken or cited or (quoting and above in set_in)
        else:
            quoting = introduced and bool(_CITED.search(end))
        if quoting := quoting or line in named:
            found.append(paragraph)
        above = line
    return found if sum(p.end - p.start for p in found) <= MOST * len(text) else []


def indented_lines(text: str) -> list[str]:
    """The runs of lines in plain text that start with white space, where most other lines do not."""
    runs = re.findall(r"(?:^(?:\t| {2})[ \t]*\S.*\n?)+", text, re.MULTILINE)
    alone = [run for run in runs if len(run) * 2 < len(text)]
    # Where paragraphs open with a tab, it marks no quotation.
    return alone if len(runs) <= 1 + len(re.findall(r":\s*\n(?:\t| {2})", text)) else []


def _as_paragraphs(blocks: Iterable[str]) -> set[str]:
    whole = [block.replace(PAGE, "") for block in blocks]
    return {line for block in whole for line in (one_line(block), *tidy_lines(block))}
