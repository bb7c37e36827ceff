"""A sentence that discloses harm gets no feedback. Marks are as they would have been."""

from collections.abc import Iterator, Sequence

from graphs.essay.state import EssayState, findings_of
from graphs.language.text import QUOTED
from graphs.review import Comment, Disclosure, Mark, Point
from storage.documents import Document, Span
from storage.text.words import words


class Spared:
    def __init__(self, essay: Document, state: EssayState) -> None:
        by_rule = state.get("disclosures", [])
        self._essay, self._numbers = essay, {*by_rule, *findings_of(state)[1].disclosures}
        self.disclosures = [
            Disclosure(
                start=s.start, end=s.end, quote=essay.quote(s), source="measured" if s.number in by_rule else "model"
            )
            for s in essay.sentences
            if s.number in self._numbers
        ]

    def covers(self, place: Span) -> bool:
        return any(place.overlaps(disclosure) for disclosure in self.disclosures)

    def is_quoted_in(self, text: str) -> bool:
        said = [f" {' '.join(words(disclosure.quote))} " for disclosure in self.disclosures]
        return any(f" {' '.join(words(quote[0]))} " in each for quote in QUOTED.finditer(text) for each in said)

    def comments(self, comments: Sequence[Comment]) -> Iterator[Comment]:
        """A fault that is also elsewhere keeps its other places."""
        for comment in comments:
            places = [place for place in (comment, *comment.repeats) if not self.covers(place)]
            if places and places[0] is comment:
                yield comment.model_copy(update={"repeats": places[1:]})
            elif places and self._essay.quote(first := places[0]).casefold() == comment.quote.casefold():
                moved = {"start": first.start, "end": first.end, "quote": self._essay.quote(first)}
                yield comment.model_copy(update=moved | {"repeats": places[1:]})

    def points(self, points: Sequence[Point]) -> list[Point]:
        return [p for p in points if self._numbers.isdisjoint(p.sentences) and not self.is_quoted_in(p.text)]

    def mark(self, mark: Mark) -> Mark:
        others = [number for number in mark.sentences if number not in self._numbers]
        about_it = (mark.sentences and not others) or self.is_quoted_in(mark.reason)
        return mark.model_copy(update={"sentences": others, "reason": "" if about_it else mark.reason})
