"""A reference list with the writer's prose between its entries, as an annotated bibliography has."""

import re
from collections.abc import Iterator, Sequence

from storage.documents.clean import ends_a_sentence
from storage.documents.document import Span
from storage.documents.references import DATE_OR_ADDRESS, LABEL, PUBLISHED, is_heading, is_prose, opens_a_section

_TITLE = re.compile(r"(?i)(?:^|: )(?:an )?annotated (?:bibliography|references|works cited)\b(?!.*\.$)")
_PART = re.compile(r"(?i)primary|secondary|further|consulted")
_NAME = r"(?:[^\W\da-z][\w'’-]*|et al)"
_OPENS_AS_AN_ENTRY = re.compile(
    rf"(?!(?:Dr|Mr|Mrs|Ms|Prof)\.)(?:(?:{_NAME}|and|&|of|for|on|the|v[ao]n|de[rn]?|d[aiu]|l[ae]),? ){{0,40}}"
    rf"{_NAME}(?:\.|,? \(\d{{4}}[a-z]?\)[.,]? [^a-z])"
    r"|[\"“‘][^\"“”]+\.[\"”’] [A-Z]|[-–—_⸺⸻]+[.,]|[^.]{3,150}\. \((?:\d{4}|n\.d)"
)
# An entry ends with a number, an address or a publisher, and a sentence follows in the same paragraph.
_RUNS_ON = re.compile(
    r"(?:\d\.|https?://\S+|(?<=\. )(?:[A-Z][\w&]*[:,]? ){0,4}[A-Z]\w+\.) "
    r"(?!Retrieved|Available|Accessed|Edited|Translated|In [A-Z]\.)(?=[A-Z](?:[^\s.]* ){1,4}(?:[a-z][^\s.]* ){3})"
)
_LONGEST_GAP = 7  # paragraphs from one entry to the next
_FRONT = 10  # paragraphs from a title to the first entry
_MOST_HEADINGS = 10
_SHORTEST = 6  # words


def find_annotated_list(text: str, paragraphs: Sequence[Span]) -> tuple[int, int | None, list[Span]] | None:
    """Where an annotated list starts, where other text resumes, and the annotations between; or None."""
    lines = [text[p.start : p.end] for p in paragraphs]
    headings = [at for at, line in enumerate(lines) if is_heading(line) or _is_a_title(line)]
    for at in headings[-_MOST_HEADINGS:]:
        titled = _is_a_title(lines[at])
        if not (entries := list(_entries(lines, at, titled))):
            continue
        after = range(entries[-1] + 1, len(lines))
        stop = next((n for n in after if _annotation_in(lines[n], titled) == 0 or opens_a_section(lines[n])), None)
        found = [
            Span(start=paragraphs[n].start + offset, end=paragraphs[n].end)
            for n in range(entries[0], stop or len(lines))
            if (offset := _annotation_in(lines[n], titled)) is not None
        ]
        headed = all(map(is_heading, lines[at : entries[0]]))
        # With no title to say so, one short sentence may be a piece of an entry.
        is_sure = len(found) > 1 or any(titled or is_prose(text[span.start : span.end]) for span in found)
        # A section on sources may come before the essay's own list.
        if (is_sure or (titled and headed and stop)) and not (stop and headings[-1] >= stop):
            return paragraphs[at if headed else entries[0]].start, stop and paragraphs[stop].start, found
    return None


def _is_a_title(line: str) -> bool:
    return len(line) < 150 and bool(_TITLE.search(line))


def _entries(lines: Sequence[str], heading: int, titled: bool) -> Iterator[int]:
    """The numbers of the entries under a heading. Another heading ends them, unless a title makes the rest one list."""
    limit = heading + (_FRONT if titled else 1)
    for at in range(heading + 1, len(lines)):
        line = lines[at]
        if is_heading(line) and _PART.search(line):
            limit += 1
        elif at > limit or opens_a_section(line) or is_heading(line) or _is_a_title(line):
            return
        elif is_entry(line[: _annotation_in(line, titled)]):
            yield at
            limit = at + _LONGEST_GAP
        elif not titled and len(line) < 40 and line[-1].isalpha():
            return


def is_entry(line: str) -> bool:
    """Whether these words open with an author or a title and say where to find the work, as an entry does."""
    words = _unlabelled(line)
    return bool(_OPENS_AS_AN_ENTRY.match(words) and DATE_OR_ADDRESS.search(words)) and not is_prose(words)


def _unlabelled(line: str) -> str:
    return line[label.end() :] if (label := LABEL.match(line)) else line


def _annotation_in(line: str, titled: bool) -> int | None:
    """Where the writer's own words start in this paragraph, if it has any."""
    least = 0 if titled else 1
    entry = next((gap for gap in _RUNS_ON.finditer(line, 0, 800) if is_entry(line[: gap.end()])), None)
    if entry and is_prose(line[entry.end() :], 2 * least) and not PUBLISHED.search(line, entry.end()):
        return entry.end()
    is_a_sentence = line[0].isupper() and len(line.split()) >= _SHORTEST and ends_a_sentence(line)
    words = line.split()
    in_lower_case = len(words) >= 2 * _SHORTEST and 2 * sum(word[0].islower() for word in words) > len(words)
    if titled and is_a_sentence and in_lower_case and not _OPENS_AS_AN_ENTRY.match(line):
        return 0  # it may well name its source's title and year
    dated = _OPENS_AS_AN_ENTRY.match(line) or PUBLISHED.search(line) or DATE_OR_ADDRESS.search(line[-30:])
    return 0 if is_prose(line) or (is_a_sentence and not dated and is_prose(line, least)) else None
