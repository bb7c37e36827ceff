"""The citations against the list. A reading can fail, so a fault is named only where the raw words agree."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from difflib import get_close_matches
from functools import cached_property

from graphs.citations.bracketed_numbers import is_cited_by_division, is_data, is_scripture
from graphs.citations.comments import Topic, comment
from graphs.citations.entries import NAME, Entry, read_entry, years_in
from graphs.citations.in_text import Citation, Form
from graphs.citations.source_map import SourceMap
from graphs.citations.unlisted_names import author_in, is_meant, may_be_no_source
from graphs.citations.words import name_words
from graphs.review import Comment
from storage.documents import Span
from storage.documents.references import LABEL

_BOOK_OR_ARTICLE = re.compile(r"\([^()]*[a-z], \d{4}\)|\d \((?:\w+ )?\d{4}\)[:,] ?\d")
_SHORT_NOTE = re.compile(rf"{NAME}(?: and {NAME}| et al\.)?, [^()]{{3,60}}[,\"”] ?[\d–-]+\.?$")
_NEARLY = 0.85
_FARTHEST = 20  # past the list's end, beyond which a number is no slip

Fault = tuple[Topic, str, Span]


def list_comments(source_map: SourceMap) -> list[Comment]:
    """Returns a comment for each disagreement between the citations and the list, at its first place."""
    places: dict[tuple[Topic, str], list[Span]] = {}
    for topic, message, span in _Check(source_map).faults() if source_map.entries else _without_a_list(source_map):
        places.setdefault((topic, message), []).append(span)
    return [comment(source_map.essay, topic, message, *spans) for (topic, message), spans in places.items()]


def _without_a_list(source_map: SourceMap) -> Iterator[Fault]:
    """Yields a fault for each dated citation of an essay that cites several authors and has no list.

    One name and year can be from memory. A line that opens with a cited name may be a list that was not seen.
    """
    formal = [
        c
        for c in source_map.citations
        if c.form == Form.DATED and c.years and f"{c.who}," in source_map.essay.quote(c.span)
    ]
    text = source_map.essay.text
    if len({c.who for c in formal}) < 2 or source_map.essay.notes or source_map.essay.references:
        return
    after = set(name_words(text[source_map.essay.sentence_at(formal[-1].span.start).end :]))
    if not any(after.issuperset([c.names[0], str(c.years[0])]) for c in formal):
        message = (
            "I found no list of sources. If these names and years are sources, "
            "list them at the end, under a heading such as References."
        )
        yield from ((Topic.NO_LIST, message, citation.span) for citation in formal)


class _Check:
    """Compares an essay's citations with its list, and remembers which entries were cited."""

    def __init__(self, source_map: SourceMap) -> None:
        self.source_map, self.essay = source_map, source_map.essay
        self.answered: set[Entry] = set()  # cited, rightly or not
        # Also what follows the list, since a note under an entry can look like its end.
        listed = self.essay.text[self.essay.references_start :]
        self.listed_words = set(name_words(listed))
        self.read_words = {word for entry in source_map.entries for word in name_words(entry.text)}
        self.unread_words = self.listed_words - self.read_words
        named = Counter(c.form for c in source_map.citations if source_map.led_by(c))
        numbered = sum(bool(c.numbers and source_map.entries_for(c)) for c in source_map.citations)
        self.by_number = bool(numbered)
        # An essay that mostly cites by number has other uses for a name in brackets, as "(TB, 2018)" shows.
        forms = set(named) if named.total() >= numbered else set()
        by_number = bool(source_map.notes) or self.by_number
        self.by_page = Form.PAGED in forms or (not forms and not by_number and "cited" in listed[:20].casefold())
        self.by_date = bool(forms & {Form.DATED, Form.NARRATIVE}) or not (by_number or self.by_page)

    def faults(self) -> Iterator[Fault]:
        for citation in self.source_map.citations:
            yield from self._by_name(citation) if citation.who else self._by_number(citation)
        yield from self._of_notes()
        yield from self._never_cited()

    def _by_name(self, citation: Citation) -> Iterator[Fault]:
        """Yields the faults of a citation that names an author or a title."""
        led, holding = self.source_map.led_by(citation), self.source_map.holding(citation)
        # Two entries can be read as one, so the year may stand in any that has the author's name.
        with_the_name = [entry for first in led for entry in self.source_map.entries_with(name_words(first.author))]
        dated = [e for e in (*led, *holding, *with_the_name) if set(citation.years) & set(years_in(e.text))]
        if dated or (not citation.years and (led or holding)):
            self.answered.update(dated or led or holding)
            yield from self._other_years(citation, led, dated)
        elif led:
            yield from self._other_years(citation, led, [])
        elif holding and not any(citation.names[0] in name_words(entry.text[:60]) for entry in holding):
            self.answered.update(holding if citation.form != Form.NARRATIVE else [])  # by its title, or its site
        elif self._may_lack_an_entry(citation):
            yield from self._unlisted(citation)

    def _other_years(self, citation: Citation, led: list[Entry], dated: list[Entry]) -> Iterator[Fault]:
        """Yields a fault if the citation has a year that its author's entries lack.

        "(Roy, 2017, 2019)" cites two works, and "(Freud, 1900/1953)" one.
        """
        said = self.essay.quote(citation.span)
        known = {year for entry in (*led, *dated) for year in years_in(entry.text)}
        odd = [year for year in citation.years if year not in known]
        reprinted = dated and re.search(r"\d/\d|\[\d", said)
        comparable = led and all(entry.year for entry in led) and self.by_date
        if not odd or not comparable or reprinted or self.source_map.is_second_hand(citation):
            self.answered.update(led if not dated else [])
            return
        spare = [entry for entry in led if (entry, entry.year) not in self._cited_as]
        if dated and not spare:
            yield Topic.NO_ENTRY, _add_it(f"{led[0].author} ({odd[0]})"), citation.span
            return
        entry = min(spare or led, key=lambda entry: abs((entry.year or 0) - odd[0]))
        self.answered.add(entry)
        cure = "Check which is right" + (", or add the other work." if not spare else ".")
        yield Topic.YEAR, f"You cite {entry.author} as {odd[0]}, and your list has {entry.year}. {cure}", citation.span

    def _may_lack_an_entry(self, citation: Citation) -> bool:
        """Returns whether the citation is in the essay's style, and of a work that the list should have but has not."""
        in_style = self.by_page if citation.form == Form.PAGED else self.by_date
        needs_none = is_scripture(self.source_map, citation) or self.source_map.is_second_hand(citation)
        return (in_style or "et al" in citation.who) and not needs_none and self.unread_words.isdisjoint(citation.names)

    def _unlisted(self, citation: Citation) -> Iterator[Fault]:
        """Yields a misspelt name if an entry has nearly that name, and otherwise a missing entry."""
        meant = is_meant(self.source_map.body, citation)
        authors = {name_words(e.author)[-1]: e for e in self.source_map.entries if e.author}
        for near in (match for name in citation.names for match in get_close_matches(name, authors, 1, _NEARLY)):
            entry = authors[near]
            if entry.year in citation.years or (meant and not citation.years and entry not in self._named):
                self.answered.add(entry)
                yield Topic.NAME, f"Your list spells this name {entry.author}. Check which is right.", citation.span
                return
        who = author_in(citation)
        if meant and citation.years and may_be_no_source(self.source_map.body, citation):
            message = f"“{who}, {citation.years[0]}” is not in your list. If it is a source, add an entry for it."
            yield Topic.NOT_LISTED, message, citation.span
        elif meant:
            yield Topic.NO_ENTRY, _add_it(f"{who} ({citation.years[0]})" if citation.years else who), citation.span

    def _by_number(self, citation: Citation) -> Iterator[Fault]:
        """Yields a fault for each number of a citation that the list or the notes lack."""
        source_map = self.source_map
        if citation.form == Form.PLACE and not source_map.cites_in_round_brackets:
            return
        self.answered.update(source_map.entries_for(citation) if citation.numbers else [])
        after_a_stop = citation.form != Form.RAISED or not source_map.body[citation.span.start - 1].isalnum()
        if citation.form != self._form_of_marks or not after_a_stop:
            return
        known, where = self._known_numbers, "note" if self.essay.notes else "entry"
        missing = [n for n in citation.numbers if n not in known and n <= max(known) + _FARTHEST]
        for number in missing if missing and not is_data(source_map, citation) else []:
            raw = self.essay.text[min(span.start for span in (*self.essay.notes, *source_map.entries)) :]
            if not re.search(rf"\[{number}\]|^{number}\b", raw, re.MULTILINE):
                yield Topic.NO_ENTRY, f"There is no {where} {number}. Add it, or correct the number.", citation.span

    def _of_notes(self) -> Iterator[Fault]:
        """Yields the faults of the notes that give a source.

        A bibliography may leave out newspapers, sites and interviews, so only books and articles are missed.
        """
        selective, seen = all(entry.background for entry in self.source_map.entries), set[str]()
        for note in self.source_map.notes:
            text = self.essay.quote(note)
            words = re.sub(
                r"^(?:See|Cf\.)(?: also)? ", "", text[label.end() :] if (label := LABEL.match(text)) else text
            )
            work, named = read_entry(words), self.source_map.named_in(words)
            self.answered.update(named)
            full, names = bool(_BOOK_OR_ARTICLE.search(words)), set(name_words(work.author))
            same = [e for e in named if e.title and " ".join(name_words(e.title)) in " ".join(name_words(words))]
            if full and len(same) == 1 and same[0].year and set(years_in(words)).isdisjoint(years_in(same[0].text)):
                message = f"This note has {work.year}, and your bibliography has {same[0].year}. Check which is right."
                yield Topic.YEAR, message, note
            short = _SHORT_NOTE.match(words) and names.isdisjoint(seen)
            if names and not named and not selective and (full or short) and not names <= self.read_words:
                yield Topic.NO_ENTRY, _add_it(work.author), note
            seen.update(name_words(words))

    def _never_cited(self) -> Iterator[Fault]:
        """Yields a fault for each entry that nothing cites. It must run after the other checks."""
        source_map = self.source_map
        idle = [entry for entry in source_map.entries if not entry.background and not self._is_cited(entry)]
        marks = [c for c in source_map.citations if c.numbers and c.form != Form.PLACE]
        # A PDF loses the raised marks that follow a stop, so a list may be cited more than it seems.
        lost = all(c.form == Form.RAISED and source_map.body[c.span.start - 1].isalnum() for c in marks)
        others = (c for c in source_map.citations if not c.numbers or c.form == Form.PLACE)
        if source_map.numbered and lost and not any(map(source_map.entries_for, others)):
            return
        if len(idle) == len(source_map.entries) > 1:
            message = "Your text cites none of these sources. Cite each one where you use it."
            yield from ((Topic.NEVER_CITED, message, entry) for entry in idle)
            return
        for entry in idle:
            name = entry.author or f"“{entry.title}”"
            name += f" ({entry.year})" if entry.year else ""
            yield Topic.NEVER_CITED, f"I found no citation of {name}. Cite it where you use it, or take it out.", entry

    def _is_cited(self, entry: Entry) -> bool:
        if entry in self.answered and not self._is_one_of_several(entry):
            return True
        if not (entry.author or entry.title or entry.number):
            return True  # a bare address, which nothing can be matched with
        title = name_words(entry.title)
        if len(title) > 1 and f" {' '.join(title[:4])} " in self._prose_words:
            return True
        if entry.number and self.by_number:
            return False
        if is_cited_by_division(entry, self._prose):
            return True
        if self._is_one_of_several(entry):
            return not title or f" {title[0]} " in self._prose_words
        others = [e for e in self.answered if e.author == entry.author]
        return entry in self._named and not (others and entry.year and f" {entry.year}" not in self._prose_words)

    def _is_one_of_several(self, entry: Entry) -> bool:
        """Returns whether only its title tells the entry from its author's other works, as in MLA."""
        by_title = not self.by_date and not entry.number
        return by_title and bool(entry.author) and sum(e.author == entry.author for e in self.source_map.entries) > 1

    @cached_property
    def _cited_as(self) -> set[tuple[Entry, int]]:
        return {
            (entry, year) for c in self.source_map.citations for entry in self.source_map.led_by(c) for year in c.years
        }

    @cached_property
    def _known_numbers(self) -> Set[int]:
        return {note.number for note in self.essay.notes} or self.source_map.numbered.keys()

    @cached_property
    def _form_of_marks(self) -> Form | None:
        """The form in which the essay most often points to a number of its list or notes.

        It is never round brackets, which hold counts as often as citations.
        """
        forms = Counter(c.form for c in self.source_map.citations if not self._known_numbers.isdisjoint(c.numbers))
        return max((form for form in forms if form != Form.PLACE), key=lambda form: forms[form], default=None)

    @cached_property
    def _prose(self) -> str:
        return "\n".join([self.source_map.body, *map(self.essay.quote, self.essay.notes)])

    @cached_property
    def _prose_words(self) -> str:
        return f" {' '.join(name_words(self._prose))} "

    @cached_property
    def _named(self) -> set[Entry]:
        """The entries whose authors the prose names. Brown is not named by "brown", though bell hooks is by "hooks"."""
        capitals = set(name_words(" ".join(word for word in self._prose.split() if not word.islower())))
        return {
            entry
            for entry in self.source_map.named_in(self._prose)
            if not entry.author.istitle() or " " in entry.author or capitals.issuperset(name_words(entry.author))
        }


def _add_it(work: str) -> str:
    return f"Your list has no entry for {work}. Add one, or correct the citation."
