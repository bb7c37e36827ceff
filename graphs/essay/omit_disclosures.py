"""A sentence that discloses harm gets no feedback. Marks are as they would have been."""

from collections.abc import Sequence

from graphs.essay.state import EssayState, findings_of
from graphs.language.text import IN_QUOTATION_MARKS, spaced_words
from graphs.review import Comment, Disclosure, Letter, Mark, Point
from storage.documents import Document, Span


class Disclosures:
    """What a run found to disclose harm, and the parts of its review with those sentences left alone."""

    def __init__(self, essay: Document, state: EssayState) -> None:
        stored = state.get("concern")
        self.found = (
            _from_sentence_numbers(essay, state) if stored is None else [*map(Disclosure.model_validate, stored)]
        )
        self._essay = essay
        self._numbers = {sentence.number for sentence in essay.sentences if self.cover(sentence)}

    def cover(self, place: Span) -> bool:
        return any(place.overlaps(disclosure) for disclosure in self.found)

    def quoted_in(self, text: str) -> bool:
        said = [spaced_words(disclosure.quote) for disclosure in self.found]
        return any(spaced_words(quote[0]) in each for quote in IN_QUOTATION_MARKS.finditer(text) for each in said)

    def comments(self, comments: Sequence[Comment]) -> list[Comment]:
        """The comments less their places in a disclosure. A fault that is also elsewhere keeps its other places."""
        kept = []
        for comment in comments:
            places = [place for place in comment.places if not self.cover(place)]
            if places and self._essay.quote(first := places[0]).casefold() == comment.quote.casefold():
                moved = {**first.model_dump(), "quote": self._essay.quote(first), "repeats": places[1:]}
                kept.append(comment.model_copy(update=moved))
        return kept

    def letter(self, letter: Letter) -> Letter:
        passages = {name: "" for name, text in letter if isinstance(text, str) and self.quoted_in(text)}
        points = {name: self._points(getattr(letter, name)) for name in ("strengths", "next_steps", "proofreading")}
        return letter.model_copy(update=passages | points)

    def mark(self, mark: Mark) -> Mark:
        others = [number for number in mark.sentences if number not in self._numbers]
        about_it = (mark.sentences and not others) or self.quoted_in(mark.reason)
        return mark.model_copy(update={"sentences": others, "reason": "" if about_it else mark.reason})

    def _points(self, points: Sequence[Point]) -> list[Point]:
        return [p for p in points if self._numbers.isdisjoint(p.sentences[:1]) and not self.quoted_in(p.text)]


def _from_sentence_numbers(essay: Document, state: EssayState) -> list[Disclosure]:
    """The disclosures of a run that 0.2.0 began.

    It has only the numbers of the sentences: the rules' in one place, and the model's in another.
    """
    by_rule, by_model = state.get("disclosures", []), findings_of(state)[1].disclosures
    return [
        Disclosure(
            start=s.start, end=s.end, quote=essay.quote(s), source="measured" if s.number in by_rule else "model"
        )
        for s in essay.sentences
        if s.number in (*by_rule, *by_model)
    ]
