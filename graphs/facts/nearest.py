"""The sentence of a source that is nearest to a claim, and the words in it that decide the claim."""

import re
from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

from graphs.claims import Evidence
from graphs.facts.figures import figures
from storage.library import Passage
from storage.library.embeddings import embed
from storage.text.stems import stems

LIKELY = 4  # sentences that are compared with a claim
NEAR = 0.7  # cosine between the claim and a source's sentence
_A_FIGURE = 3  # what one is worth, in shared words
_LONGEST = 2000  # characters that are searched, since an essay with no full stop is one sentence
_WORD = re.compile(r"[\u3040-\u9fff]|\S{1,40}")


class Quote(NamedTuple):
    passage: Passage
    text: str

    @property
    def evidence(self) -> Evidence:
        return Evidence.of(self.passage, self.text)


def by_shared_words(claim: str, quotes: Sequence[Quote], least: int = 0) -> list[Quote]:
    words = set(stems(claim))
    shared = {quote: len(words.intersection(stems(quote.text))) for quote in quotes}
    return [quote for quote in sorted(shared, key=shared.__getitem__, reverse=True) if shared[quote] >= least]


def near_sentences(claim: str, passages: Sequence[Passage]) -> list[Quote]:
    """The passages' sentences that are near the claim in meaning, the nearest first."""
    # Counting words first spares most sentences the embedder.
    quotes = by_shared_words(claim, [Quote(p, text) for p in passages for text in p.sentences], least=2)[:LIKELY]
    if not quotes:
        return []
    vectors = embed([claim, *(quote.text for quote in quotes)])
    similarities = vectors[1:] @ vectors[0]
    return [quotes[n] for n in (-similarities).argsort() if similarities[n] >= NEAR]


def deciding_words(text: str, beside: str, length: int) -> str:
    """`text` cut to the stretch that has most of the words of `beside`, and figures to set against its own."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    read, beside = text[:_LONGEST], beside[:_LONGEST]
    words, wanted, theirs = list(_WORD.finditer(read)), set(stems(beside)), figures(beside)
    shared, ends = [wanted.intersection(stems(word[0])) for word in words], [word.end() for word in words]
    rivals = {f: {f.agrees(other) for other in theirs if f.comparable(other)} for f in figures(read)}
    worth = {}
    for first, word in enumerate(words):
        past = bisect(ends, word.start() + length - 2)  # leaving room for the dots
        start, end = word.start(), ends[past - 1]
        answers = {(f.kind, agrees) for f in rivals if start <= f.start and f.end <= end for agrees in rivals[f]}
        worth[start, end] = len(set().union(*shared[first:past])) + _A_FIGURE * len(answers)
        if past == len(words):
            break
    most = max(worth.values())
    best = [cut for cut in worth if worth[cut] == most]
    start, end = best[0] if best[0][0] == 0 else best[-1] if best[-1][1] == len(text) else best[len(best) // 2]
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
