"""Where a reference list's entries and a page's notes start. One that fills its line looks as if it ran on."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from storage.documents.annotations import is_entry
from storage.documents.formats.pdf.lines import Line
from storage.documents.references import APPENDIX, LABEL, NOTES_HEADING, is_citation, is_heading

_CLOSED = re.compile(r"(?:(?<!\b[A-Z])[.?!][\"”’)]?|[)\]]|(?:https?://|www\.|doi:)\S+(?<![-_]))$")


def find_openers(
    lines: list[Line], indent: Callable[[Line], float], is_full: Callable[[Line, Line], bool]
) -> set[Line]:
    """The lines that open an entry, a note or a list of them.

    `indent` is in ems. `is_full` says whether a line had no room for the first word of the next.
    """
    found = {line for above, line in pairwise(lines) if _starts_a_note(above, line) or _opens_a_list(above, line)}
    for listed in _lists(lines):
        tight = [(above, line) for above, line in pairwise(listed) if is_full(above, line) and indent(above) < 0.6]
        hanging = sum(0.6 < indent(line) < 4.5 for _, line in tight)
        flush = sum(indent(line) < 0.6 and not _CLOSED.search(above.text) for above, line in tight)
        for above, line in pairwise(listed):
            # Where no entry wraps, only their words tell.
            whole = not flush and all(is_entry(one.text) or is_citation(one.text) for one in (above, line))
            if indent(line) < 0.6 and _CLOSED.search(above.text) and (hanging > flush or whole):
                found.add(line)
    return found


def _starts_a_note(above: Line, line: Line) -> bool:
    """Whether a note starts here. A raised number may also open a line in the middle of a sentence."""
    mid_sentence = re.search(r"[a-z,]$", above.text) and not (above.opens_a_note or _CLOSED.search(above.text))
    headed = NOTES_HEADING.fullmatch(above.text) and LABEL.match(line.text)
    return bool(headed or (line.opens_a_note and not mid_sentence))


def _opens_a_list(above: Line, line: Line) -> bool:
    """Whether this line heads references or notes. It may be in plain type, at the margin."""
    is_named = is_heading(line.text) or NOTES_HEADING.fullmatch(line.text)
    return bool(is_named and line.text[-1] != "." and _CLOSED.search(above.text))


def _lists(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines under each heading of a list, up to the next heading of any kind."""
    for at, (heading, first) in enumerate(pairwise(lines), 1):
        if is_heading(heading.text):
            listed = takewhile(lambda line: not (is_heading(line.text) or _is_a_heading(line)), lines[at:])
            yield [line for line in listed if abs(line.size - first.size) < 0.05 * first.size]


def _is_a_heading(line: Line) -> bool:
    return line.bold or bool(APPENDIX.match(line.text) and len(line.text) < 40)
