"""Footnotes and endnotes: those that a file declares, and those that were typed or printed as numbered lines."""

import re
from collections.abc import Iterator, Sequence

from storage.documents.clean import PAGE, one_line, tidy_lines
from storage.documents.document import Note, Span
from storage.documents.references import LABEL, NOTES_HEADING, is_citation, is_full_citation, label_number

Declared = tuple[str, str]  # the words just before a note's mark, and the note

_ENDS_AS_A_NOTE = re.compile(r"(?:[,:][\"”]? (?:pp?\. ?)?\d{1,4}(?:[-–]\d+)?|Ibid|\d{4}\))\.$")
ONLY_IN_A_NOTE = re.compile(r"\([^()]+: [^()]+, \d{4}\), \d|[\"”] [^()]+\d \((?:\w+ )?\d{4}\): \d|^Ibid\b")


def find_notes(text: str, paragraphs: Sequence[Span], declared: Sequence[Declared], listed: Span | None) -> list[Note]:
    """The text's notes, in order. `listed` is the reference list, whose own numbered entries are no notes."""
    if declared:
        return list(_located(text, declared))
    inside = [p for p in paragraphs if listed and p.overlaps(listed)]
    if any(LABEL.match(text, p.start) for p in inside[:2]):
        paragraphs = [p for p in paragraphs if listed and not p.overlaps(listed)]
    notes: list[Note] = []
    heading, sure = None, False
    for paragraph in paragraphs:
        line = text[paragraph.start : paragraph.end]
        if not (label := LABEL.match(line)):
            heading = paragraph if NOTES_HEADING.fullmatch(line) else None
            continue
        cites = is_citation(words := line[label.end() :])
        if heading and cites and all(note.start < heading.start for note in notes):
            notes.append(Note(start=heading.start, end=heading.end, number=0))
        marked = line.startswith("[^")
        if heading or cites or marked or label[3]:  # a raised number is no list's
            notes.append(Note(start=paragraph.start, end=paragraph.end, number=label_number(label), cites=cites))
            sure = sure or marked or heading is not None or is_full_citation(words)
    return notes if sure else _unnumbered(text, [p for p in paragraphs if not (listed and p.overlaps(listed))])


def _unnumbered(text: str, paragraphs: Sequence[Span]) -> list[Note]:
    """The notes that are known by their form alone, as a PDF's are once they lose their raised numbers."""
    lines = ((p, text[p.start : p.end]) for p in paragraphs[1:])
    found = {p: line for p, line in lines if _ENDS_AS_A_NOTE.search(line[-30:]) and is_citation(line)}
    if not any(map(ONLY_IN_A_NOTE.search, found.values())):
        return []
    return [Note(start=p.start, end=p.end, number=number) for number, p in enumerate(found, 1)]


def _located(text: str, declared: Sequence[Declared]) -> Iterator[Note]:
    """Where each declared note and its mark stand. A parser puts the notes last, in the order of their marks."""
    spans, end = {}, len(text)
    for number, (_, words) in reversed(list(enumerate(declared, 1))):
        lines = list(filter(None, tidy_lines(words.replace(PAGE, ""))))
        if lines and (last := text.rfind(lines[-1], 0, end)) >= 0:
            stop = last + len(lines[-1])
            if (start := text.rfind(lines[0], 0, stop)) >= 0:
                spans[number], end = (start, stop), start
    reached = 0
    for number, (start, stop) in sorted(spans.items()):
        lead = one_line(declared[number - 1][0].replace(PAGE, ""))
        at = text.find(lead, reached, end) if lead else -1
        reached, mark = max(at, reached), at + len(lead) if at >= 0 else None
        yield Note(start=start, end=stop, number=number, mark=mark, cites=is_citation(text[start:stop]))
