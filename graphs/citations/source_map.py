"""What an essay cites and quotes, tied to the entries of its list."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from graphs.citations.entries import Entry, read_entries
from graphs.citations.in_text import SECOND_HAND, Citation, Form, read_citations
from graphs.citations.words import SMALL, name_words
from storage.documents import BlockKind, Document, Note, Span
from storage.text.words import folded_words

# Marks must open and close like a quotation's, so that a stray one, or an apostrophe, encloses nothing.
_QUOTATION = re.compile(
    r"""“[^“”\n]{1,2000}” | (?<![\w.!?])"(?=\S)[^"\n]{1,2000}(?<=\S)"(?![^\W\d¹²³⁰⁴-⁹])
    | (?<![\w.!?])[‘'](?=[^\W\d]|\[)(?:[^‘’'\n]|(?<=\w)[’'](?=[^\W\d¹²³⁰⁴-⁹])
      |(?<=s)[’'](?=\ [a-z][^‘’'\n]{1,80}[’']\W)){1,900}?
      (?<=\S)[’'](?![^\W\d¹²³⁰⁴-⁹])(?!(?<=s.)\ [a-z][^‘’'\n]{1,80}[’']\W)""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"\b[A-Z]{2,8}\b")
_DEFINED_INITIALS = re.compile(r"[(\[]([A-Z]{2,8})[,;)\]]")
_CITES_ANOTHER = re.compile(r"\b(?:cit|quot)(?:es?|ed|ing) $")
_CLOSING_CITATION = re.compile(r" ?\([^()]{1,90}\)\.?$")


class SourceMap:
    """An essay's entries, citations and quotations, and which entries each citation points to."""

    def __init__(self, essay: Document) -> None:
        self.essay = essay
        self.entries = read_entries(essay)
        self._words_of = {entry: set(name_words(entry.text)) for entry in self.entries}

    @cached_property
    def body(self) -> str:
        """The text with the list and the notes on sources blanked out, so that every offset holds."""
        text = list(self.essay.text)
        for span in self.essay.blocks_of(BlockKind.REFERENCE):
            text[span.start : span.end] = "\n" * (span.end - span.start)
        return "".join(text)

    @cached_property
    def quotations(self) -> list[Span]:
        """The spans of its quotations, without their marks."""
        blocks = [span for span in self.essay.quotations if self.body[span.start] != "\n"]
        found = [Span(start=m.start() + 1, end=m.end() - 1) for m in _QUOTATION.finditer(self.body)]
        inline = [span for span in found if not self.essay.is_quoted(span.start) and not self._in_brackets(span)]
        return sorted([*map(self._without_its_citation, blocks), *inline], key=lambda span: span.start)

    @cached_property
    def citations(self) -> list[Citation]:
        """The writer's own citations, in order. Those within a quotation, code or a table of contents are left out."""
        skipped = bytearray(len(self.body))
        for span in (*self.quotations, *self.essay.blocks_of(BlockKind.CODE, BlockKind.CONTENTS)):
            skipped[span.start : span.end] = b"\1" * (span.end - span.start)
        typed = [citation for citation in read_citations(self.body) if not skipped[citation.span.start]]
        marks = [
            Citation(Span(start=note.mark - 1, end=note.mark), Form.RAISED, numbers=(note.number,))
            for note in self.essay.notes
            if note.mark
        ]
        return sorted([*typed, *marks], key=lambda citation: citation.span.start)

    @cached_property
    def notes(self) -> list[Note]:
        return [note for note in self.essay.notes if note.number and note.cites]

    @cached_property
    def numbered(self) -> dict[int, Entry]:
        """The entries by their numbers. A list that shows no numbers has none to cite."""
        return {entry.number: entry for entry in self.entries if entry.number is not None}

    @cached_property
    def listed(self) -> str:
        """The list's telling words, an entry a line."""
        return "\n".join(" ".join(name_words(entry.text)) for entry in self.entries)

    def citations_in(self, start: int, end: int) -> list[Citation]:
        first, stop = (bisect_left(self.citations, at, key=lambda c: c.span.start) for at in (start, end))
        return self.citations[first:stop]

    def is_sure(self, citation: Citation) -> bool:
        """Returns whether this is a citation beyond its mere form, as "(NASA)" and "Dracula (1897)" are not."""
        if citation.form in (Form.NUMBERED, Form.RAISED):
            return citation.form == Form.NUMBERED or bool(self.numbered or self.essay.notes)
        return (
            citation.has_page or citation.form == Form.DATED or "et al" in citation.who or bool(self.led_by(citation))
        )

    def is_second_hand(self, citation: Citation) -> bool:
        """Returns whether the work is known only through another, as "Roy (1999), as cited in Day (2013)" is.

        A list holds only the work that the writer read.
        """
        span, sentence = citation.span, self.essay.sentence_at(citation.span.end - 1)
        cited_in = SECOND_HAND.search(self.body, span.end, sentence.end)
        return bool(cited_in or _CITES_ANOTHER.search(self.body, max(span.start - 10, 0), span.start))

    def led_by(self, citation: Citation) -> list[Entry]:
        """Returns the entries whose first author the citation names."""
        return self.named_in(citation.who) if citation.who else []

    def named_in(self, text: str) -> list[Entry]:
        """Returns the entries that the text names by first author, initials or, where there is no author, title."""
        words = name_words(text)
        places = {
            place
            for at, word in enumerate(words)
            for name, place in self._names.get(word, ())
            if words[at : at + len(name)] == name
        }
        places.update(place for initials in set(_INITIALS.findall(text)) for place in self._groups_called(initials))
        return [self.entries[place] for place in sorted(places)]

    def holding(self, citation: Citation) -> list[Entry]:
        """Returns the entries that have all the citation's words anywhere, as a second author, a title or a site."""
        return self.entries_with(citation.names)

    def entries_with(self, names: list[str]) -> list[Entry]:
        """Returns the entries that have all these words anywhere."""
        return [entry for entry, words in self._words_of.items() if names and words.issuperset(names)]

    def entries_for(self, citation: Citation) -> list[Entry]:
        """Returns the entries that the citation points to, by number or by name."""
        if citation.numbers and self.notes and citation.form != Form.PLACE:
            return self._of_note(citation.numbers[0])
        if citation.numbers and (citation.form != Form.PLACE or self.cites_in_round_brackets):
            return [self.numbered[number] for number in citation.numbers if number in self.numbered]
        found = self.led_by(citation) or self.holding(citation)
        return [entry for entry in found if entry.year in citation.years] or found

    @cached_property
    def cites_in_round_brackets(self) -> bool:
        others = any(c.form in (Form.NUMBERED, Form.RAISED) or self.led_by(c) for c in self.citations)
        return bool(self.numbered) and not others

    def _of_note(self, number: int) -> list[Entry]:
        """Returns the entries that a note names. "Ibid." goes back to the last note that names a work."""
        for note in reversed([note for note in self.notes if note.number <= number]):
            if not re.search(r"(?i)\bibid\b", text := self.essay.quote(note)):
                return self.named_in(text) if note.number == number or self._is_ibid(number) else []
        return []

    def _is_ibid(self, number: int) -> bool:
        return any(note.number == number and "ibid" in self.essay.quote(note).casefold() for note in self.notes)

    @cached_property
    def _names(self) -> dict[str, list[tuple[list[str], int]]]:
        """The entries' short names by their first word, each with its entry's place in the list."""
        names: dict[str, list[tuple[list[str], int]]] = {}
        for place, entry in enumerate(self.entries):
            for name in map(str.split, filter(None, _short_names(entry))):
                names.setdefault(name[0], []).append((name, place))
        return names

    def _groups_called(self, initials: str) -> Iterator[int]:
        """Yields the place of each entry whose author has these initials, by the essay's definition or by its letters.

        Three letters or more may skip a word, as "CDC" skips "Prevention".
        """
        defined = self._before_initials.get(initials, "")
        for place, (name, letters) in self._groups.items():
            spelled = re.search(".*".join(initials.lower()), letters) if len(initials) > 2 else None
            if defined.endswith(f" {name}") or spelled or initials.lower() == letters:
                yield place

    @cached_property
    def _groups(self) -> dict[int, tuple[str, str]]:
        """The name and the first letters of each author of several words, by the place of its entry."""
        authors = enumerate([word for word in folded_words(e.author) if word not in SMALL] for e in self.entries)
        return {
            place: (" ".join(name_words(self.entries[place].author)), "".join(word[0] for word in words))
            for place, words in authors
            if len(words) > 1
        }

    @cached_property
    def _before_initials(self) -> dict[str, str]:
        """The words before the first use of each set of initials in brackets, which is where a writer defines them."""
        text = self.essay.text
        uses = reversed(list(_DEFINED_INITIALS.finditer(text)))
        return {use[1]: " ".join(["", *name_words(text[max(use.start() - 120, 0) : use.start()])]) for use in uses}

    def _in_brackets(self, span: Span) -> bool:
        """Returns whether quoted words stand within round brackets, as a title does in a citation."""
        before = self.body[max(span.start - 60, 0) : span.start]
        return before.rfind("(") > before.rfind(")") and ")" in self.body[span.end : span.end + 25]

    def _without_its_citation(self, block: Span) -> Span:
        citation = _CLOSING_CITATION.search(self.body, max(block.end - 95, block.start + 1), block.end)
        return Span(start=block.start, end=citation.start()) if citation else block


def _short_names(entry: Entry) -> Iterator[str]:
    """Yields the ways in which a text may name an entry."""
    words = name_words(entry.author)
    if not words:
        yield " ".join(name_words(entry.title)[:2])
        return
    yield " ".join(words)
    if len(words) > 1:
        group = f"{entry.author}," not in entry.text and not re.search(rf"\. {re.escape(entry.author)}", entry.text)
        yield " ".join(words[-2:]) if group else words[-1]
        yield " ".join(words[:2])
