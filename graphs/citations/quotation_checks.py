"""Each quotation: whether it is cited, and whether it is what the reading says."""

import re
from collections.abc import Iterator

from graphs.citations.alignment import Likeness, likeness, pieces_of
from graphs.citations.comments import Topic, comment
from graphs.citations.entries import Entry
from graphs.citations.in_text import Citation, Form
from graphs.citations.readings import Readings, Stretch
from graphs.citations.signal_phrases import ADVERB, PUBLISHED_SOURCE, SAYS
from graphs.citations.source_map import SourceMap
from graphs.citations.speakers import citation_closes, speaker_of
from graphs.citations.words import SMALL, name_words
from graphs.review import Comment, excerpt
from storage.documents import WRITING, BlockKind, Span

_SHORTEST = 4  # words; fewer are a term, or are held at arm's length
_SURELY_BORROWED = 7
_ALIKE, _ALIKE_IN_ITS_SOURCE = 0.75, 0.55
_MOST = 200  # quotations in one essay
_UNNAMED_SOURCE_SAYS = re.compile(
    rf"(?i)\b(?:one|an?|another|other|some|two|several) (?:[\w'’-]+ ){{0,2}}{PUBLISHED_SOURCE} "
    rf"{ADVERB}{{0,2}}{SAYS}(?: that|[,:]) [\"“‘']$"
)
_CREDIT = re.compile(
    rf"\b(?:{SAYS}|{PUBLISHED_SOURCE}|(?i:according to)|source|reading|passage|text|paragraph|story)\b"
)


def quotation_comments(source_map: SourceMap, readings: Readings) -> Iterator[Comment]:
    """Yields a comment for each quotation that is altered, missing from its source or not cited."""
    formal = bool(source_map.entries or source_map.notes) and any(map(source_map.is_sure, source_map.citations))
    # A PDF loses the marks of its notes, and then nothing says which sentence has one.
    marks_lost = bool(source_map.notes or source_map.numbered) and not any(
        c.form == Form.NUMBERED
        or (c.form != Form.RAISED and source_map.entries_for(c))
        or _follows_a_stop(source_map, c)
        for c in source_map.citations
    )
    quoted = [
        span
        for span in source_map.quotations
        if source_map.essay.kind_at(span.start) in (*WRITING, BlockKind.QUOTATION)
    ]
    for span in quoted[:_MOST]:
        quotation = _Quotation(source_map, span)
        if quotation.length < _SHORTEST or quotation.is_a_title:
            continue
        source, fault = _against_the_readings(quotation, readings)
        yield from filter(None, [fault])
        if marks_lost or quotation.is_cited:
            continue
        if source and quotation.length >= _SURELY_BORROWED - 2 * formal and (formal or not quotation.is_credited):
            yield comment(source_map.essay, Topic.UNCITED, f"These words are from {source}. Cite it here.", span)
        elif formal and quotation.is_from_an_unnamed_source:
            message = "I found no citation for this quotation. Say where it is from, with the page if there is one."
            yield comment(source_map.essay, Topic.UNCITED, message, span)


class _Quotation:
    """A quotation, with the sentences that bring it in and close it."""

    def __init__(self, source_map: SourceMap, span: Span) -> None:
        essay, self.source_map, self.span = source_map.essay, source_map, span
        self.text = essay.quote(span)
        self.pieces = pieces_of(self.text)
        self.length = sum(len(piece.words) for piece in self.pieces)
        first, last = essay.sentence_at(span.start), essay.sentence_at(span.end - 1)
        paragraph = essay.paragraphs[first.paragraph - 1]
        self.is_block = essay.is_quoted(span.start)
        # A quotation that stands alone is brought in by the sentence before it.
        self.stands_alone = span.start - first.start <= 1 and (self.is_block or last.end - span.end < 4)
        opening = (self.stands_alone and essay.sentence(first.number - 1)) or first
        closing = re.compile(r"[\"”’']? ?(?:[(\[][^()\n]{1,90}[)\]])?").match(essay.text, span.end)
        self.start, self.end = opening.start, max(last.end, closing.end() if closing else 0) + 1
        self.paragraph = Span(start=essay.paragraphs[opening.paragraph - 1].start, end=paragraph.end)
        around = f"{source_map.body[self.start : span.start]} {source_map.body[span.end : self.end]}"
        self.frame = re.sub(r"[\"“][^\"“”]{12,}[\"”]", " ", around)

    @property
    def is_a_title(self) -> bool:
        words = [word for word in self.text.split() if word.casefold() not in SMALL and word[0].isalpha()]
        named = " ".join(name_words(self.text))
        return named in self.source_map.listed or sum(word[0].isupper() for word in words) > 0.7 * len(words)

    @property
    def own_citations(self) -> list[Citation]:
        """Its citation, if it has one: the first after it in its sentence, or else the last before it."""
        after = [c for c in self.source_map.citations_in(self.span.end, self.end) if self._counts(c)]
        return (
            after[:1] or [c for c in self.source_map.citations_in(self.start, self.span.start) if self._counts(c)][-1:]
        )

    @property
    def is_cited(self) -> bool:
        source_map, essay = self.source_map, self.source_map.essay
        if self.own_citations or source_map.named_in(self.frame):
            return True
        if essay.annotations and self.span.start >= essay.annotations[0].start:
            return True  # by the entry above it
        following = essay.sentence_at(min(self.end + 1, self.paragraph.end - 1))
        quoted_next = any(following.overlaps(other) for other in source_map.quotations if other != self.span)
        if (quoted_next or self.is_block) and source_map.citations_in(self.end, self.paragraph.end + 2):
            return True  # one citation can close a run of quotations
        named_earlier = source_map.named_in(source_map.body[self.paragraph.start : self.start])
        cited_earlier = any(map(self._counts, source_map.citations_in(self.paragraph.start, self.start)))
        return bool(named_earlier or cited_earlier) and not self.is_from_an_unnamed_source

    @property
    def is_credited(self) -> bool:
        """Whether its paragraph names a person or a text, which is all that is asked of an essay with no citations."""
        lead = self.source_map.body[self.paragraph.start : self.span.start] + self.frame
        return bool(_CREDIT.search(lead) or re.search(r"[a-z] [A-Z][a-z]", lead))

    @property
    def is_from_an_unnamed_source(self) -> bool:
        """Whether it is brought in by words such as "One study found that", as dialogue and examples are not."""
        return bool(_UNNAMED_SOURCE_SAYS.search(self.source_map.body, self.start, self.span.start))

    @property
    def entries(self) -> list[Entry]:
        """The works that it is said to be from."""
        source_map = self.source_map
        for citation in self.own_citations:
            if citation.form != Form.PLACE or source_map.cites_in_round_brackets:
                together = source_map.citations_in(citation.span.start, citation.span.end + 2) if citation.who else []
                return [entry for c in (citation, *together) for entry in source_map.entries_for(c)]
        if not self.own_citations:
            return []
        if named := source_map.named_in(self.frame):
            return named
        earlier = [c for c in source_map.citations_in(self.paragraph.start, self.start) if c.who]
        works = {e for c in earlier for e in source_map.entries_for(c)}
        works.update(source_map.named_in(source_map.body[self.paragraph.start : self.start]))
        return list(works) if all(map(source_map.entries_for, earlier)) else []

    @property
    def credited_to(self) -> list[Entry]:
        """The works that surely should have it: those of the citation that closes it, or else its speaker's."""
        source_map, span = self.source_map, self.span
        for citation in self.own_citations:
            before, gap = source_map.body[self.start : span.start], source_map.body[span.end : citation.span.start]
            follows = citation.span.start >= span.end and citation.form != Form.NARRATIVE
            exact = citation.has_page or citation.form == Form.RAISED
            if follows and citation_closes(before, gap, source_map.essay.quote(citation.span), exact):
                return self.entries
            if speaker := speaker_of(source_map.body, self.start, span.start, span.end):
                cited = source_map.citations_in(max(speaker[0] - 1, 0), speaker[1])
                named = source_map.named_in(source_map.body[slice(*speaker)])
                return [e for c in cited for e in source_map.entries_for(c)] or [e for e in named if e in self.entries]
        return []

    def _counts(self, citation: Citation) -> bool:
        closes_it = 0 <= citation.span.start - self.span.end <= 3
        return closes_it or citation.form == Form.NARRATIVE or self.source_map.is_sure(citation)


def _against_the_readings(quotation: _Quotation, readings: Readings) -> tuple[str, Comment | None]:
    """Returns the reading that has the quotation, if one does, and any comment on its wording."""
    if not readings.sources:
        return "", None
    essay, span = quotation.source_map.essay, quotation.span
    echoes = [
        (stretch, likeness(quotation.pieces, stretch.words)) for stretch in readings.echoed_by(quotation.text, 1, 6)
    ]
    if exact := next((stretch for stretch, differs in echoes if differs is None), None):
        return f"“{exact.passages[0].source}”", None
    credited = quotation.credited_to
    behind = [readings.behind(entry) for entry in credited or quotation.entries]
    cited = [readings.whole(source) for sources in behind for source in sources]
    own = [(stretch, likeness(quotation.pieces, stretch.words)) for stretch in cited]
    if any(differs is None for _, differs in own):
        return "", None
    near = [(s, d) for s, d in own if d and d.changes and d.share >= _ALIKE_IN_ITS_SOURCE]
    if quotation.length >= _SURELY_BORROWED:
        near += [(s, d) for s, d in echoes if d and d.changes and d.share >= _ALIKE]
    if near:
        stretch, differs = max(near, key=lambda pair: pair[1].share)
        return f"“{stretch.passages[0].source}”", comment(essay, Topic.ALTERED, _beside(differs, stretch), span)
    if credited and all(behind) and not re.search(r"(?i)\btranslat", quotation.frame):
        message = (
            f"I could not find these words in the course's copy of “{cited[0].passages[0].source}”. "
            "Check the wording, and that this is the source you meant."
        )
        return "", comment(essay, Topic.NOT_FOUND, message, span)
    return "", None


def _beside(differs: Likeness, stretch: Stretch) -> str:
    """Returns a message that names the change and gives the reading's words."""
    ours, theirs = (excerpt(words, 60) for words in differs.changes[0])
    if len(differs.changes) > 2:
        change = "The wording differs in several places."
    elif ours and theirs:
        change = f"You have “{ours}” for “{theirs}”."
    else:
        change = f"You have added “{ours}”." if ours else f"You have left out “{theirs}” with no ellipsis."
    words = excerpt(stretch.words.quote(differs.first, differs.stop), 400)
    return f"{change} {stretch.credit(differs.first)} has: “{words}”"


def _follows_a_stop(source_map: SourceMap, citation: Citation) -> bool:
    """Returns whether the citation is a note's mark after punctuation, which is the kind that a PDF can lose."""
    declared = any(note.mark for note in source_map.notes)
    return citation.form == Form.RAISED and (declared or not source_map.body[citation.span.start - 1].isalnum())
