"""Running the two fitted models."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite

from graphs.paper.names import Token
from graphs.paper.result import EntityType
from graphs.paper.tagger.features import Named, habits, pairs, token_features

WEIGHTS = Path(__file__).parent / "weights"
FAINT = 0.1  # the least belief worth keeping for a retry
KINDS: tuple[EntityType, ...] = ("Method", "Task", "Dataset")


class Guess(NamedTuple):
    start: int
    end: int
    type: EntityType
    belief: float


class Pairing(NamedTuple):
    source: Named
    target: Named
    label: str
    belief: float


def opened(name: str) -> closing[Any]:
    """Opens a fitted model afresh. A tagger holds the sentence that it is reading, so threads cannot share one."""
    tagger = pycrfsuite.Tagger()
    tagger.open(str(WEIGHTS / f"{name}.crfsuite"))
    return closing(tagger)


def guess_names(sentences: Sequence[Sequence[Token]]) -> list[Guess]:
    paper_habits = habits(sentences)
    with opened("names") as tagger:
        return [guess for tokens in sentences for guess in _guesses(tagger, tokens, paper_habits)]


def guess_links(tagger: Any, tokens: Sequence[Token], names: Sequence[Named]) -> Iterator[Pairing]:
    """Yields the likeliest relationship of each pair, even where none is likelier still."""
    labels = [label for label in tagger.labels() if label != "O"]
    for left, right, features in pairs(tokens, names):
        tagger.set([features])
        belief, label = max((tagger.marginal(label, 0), label) for label in labels)
        source, target = (left, right) if label[0] == ">" else (right, left)
        yield Pairing(source, target, label[1:], belief)


def _guesses(tagger: Any, tokens: Sequence[Token], paper_habits: dict[str, list[str]]) -> Iterator[Guess]:
    labels = tagger.tag(list(token_features(tokens, paper_habits)))

    def guess(first: int, last: int) -> Guess:
        places = "U" if first == last else "B" + "I" * (last - first - 1) + "L"
        beliefs = {k: [tagger.marginal(f"{place}-{k}", i) for i, place in enumerate(places, first)] for k in KINDS}
        # The belief is in where the name starts and ends, whatever its type.
        belief = min(map(sum, zip(*beliefs.values(), strict=True)))
        return Guess(tokens[first].start, tokens[last].end, max(KINDS, key=lambda k: sum(beliefs[k])), belief)

    first = 0
    for index, label in enumerate(labels):
        if label[0] in "BUO":
            first = index
        if label[0] in "LU":
            yield guess(first, index)
    for doubtful, run in groupby(
        range(len(labels)), lambda i: labels[i] == "O" and tagger.marginal("O", i) < 1 - FAINT
    ):
        if doubtful:
            indices = list(run)
            yield guess(indices[0], indices[-1])
