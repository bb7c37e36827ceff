"""Which paragraphs are block quotations, and so not the writer's own words."""

import re
from collections.abc import Iterable, Iterator, Sequence

from storage.documents.clean import LIST_ITEM, PAGE, one_line, tidy_lines
from storage.documents.document import BlockKind

MOST = 0.8  # of a text; more than that is a layout, or a way to hide errors
_CITED = re.compile(r"[.!?…][\"”’]? \([^()]{0,80}(?:\d|[A-Z]\w+)[^()]{0,20}\)$")
_CITED_WITHIN = re.compile(r"\([^()]{0,80}\d\)\.?$")
_SPEAKS = re.compile(
    r"\b(?:wr[io]te|says?|said|state|argue|note|put|read|explain|describe|recall|observe|declare|quot)"
)


def find_quotations(lines: Sequence[str], kinds: Sequence[BlockKind], indented: Iterable[str]) -> Iterator[int]:
    """The numbers of the paragraphs of prose that are introduced or cited as a block quotation is."""
    whole = [paragraph.replace(PAGE, "") for paragraph in indented]
    set_in = {line for paragraph in whole for line in (one_line(paragraph), *tidy_lines(paragraph))}
    if sum(len(line) for line in lines if line in set_in) > MOST * sum(map(len, lines)):
        set_in = set()
    above, quoting = "", False
    for at, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
        introduced, end = above.endswith(":"), line[-120:]
        if kind != BlockKind.PROSE or LIST_ITEM.match(line):
            quoting = kind == BlockKind.QUOTATION
        elif line in set_in:
            cited = bool(_CITED.search(end) or _CITED_WITHIN.search(end))
            spoken = above.endswith((",", "that")) and bool(_SPEAKS.search(above[-80:]))
            quoting = introduced or spoken or cited or (quoting and above in set_in)
        else:
            quoting = introduced and bool(_CITED.search(end))
        if quoting:
            yield at
        above = line


def indented_lines(text: str) -> list[str]:
    """The runs of lines in plain text that start with white space, where most other lines do not."""
    runs = re.findall(r"(?:^(?:\t| {2})[ \t]*\S.*\n?)+", text, re.MULTILINE)
    alone = [run for run in runs if len(run) * 2 < len(text)]
    # Where paragraphs open with a tab, it marks no quotation.
    return alone if len(runs) <= 1 + len(re.findall(r":\s*\n(?:\t| {2})", text)) else []
