"""The words that a misspelling may have been meant to be."""

import math
import re
from collections import defaultdict
from functools import cache, lru_cache
from itertools import islice
from string import ascii_lowercase
from threading import Condition
from typing import NamedTuple

from cachetools import cached

from graphs.language.lexicon import common_words, forms, rank
from storage.text.words import FUNCTION_WORDS

VOWELS = "aeiouy"
SOUND_ALIKE = (VOWELS, "cstz", "ckq", "gjy", "bv", "mn", "dt", "fv", "bp", "uw")
RARITY = 0.11  # the cost, in edits, of a word being e times rarer
MOST_ALIKE = 12  # words that sound the same


class Guess(NamedTuple):
    cost: float  # the edits, and more for a rarer word
    word: str
    edits: float  # about the number of letters that differ, with the usual slips counting less


@lru_cache(20_000)
def guesses(word: str) -> list[Guess]:
    """Returns the English words that are one slip from this one or that sound like it, the likeliest first."""
    near = set(filter(_is_english, _slips(word)))
    alike = islice(filter(_is_english, _by_sound().get(_sound(word), [])), MOST_ALIKE)
    near |= {other for other in alike if abs(len(other) - len(word)) < 3}
    edits = {other: _edits(word, other) for other in near - {word}}
    return sorted(Guess(cost + RARITY * math.log(rank(other) + 200), other, cost) for other, cost in edits.items())


def _edits(written: str, meant: str) -> float:
    """Returns the edit distance. Swapped, doubled and like-sounding letters are cheap; a new first letter is dear."""
    cost = {(0, 0): 0.0}
    for i in range(len(written) + 1):
        for j in range(len(meant) + 1):
            steps = []
            if i:
                steps.append(cost[i - 1, j] + _gap(written, i - 1) + 0.15)
            if j:
                steps.append(cost[i, j - 1] + _gap(meant, j - 1))
            if i and j:
                steps.append(cost[i - 1, j - 1] + _change(written[i - 1], meant[j - 1]))
            if i > 1 and j > 1 and written[i - 2 : i] == meant[j - 2 : j][::-1]:
                steps.append(cost[i - 2, j - 2] + 0.55)
            cost[i, j] = min(steps, default=0)
    return cost[len(written), len(meant)] + 0.3 * (written[0] != meant[0])


def _gap(word: str, at: int) -> float:
    return 0.35 if at and word[at] == word[at - 1] else 0.55 if word[at] in VOWELS + "h" else 0.75


@cache
def _change(written: str, meant: str) -> float:
    return 0 if written == meant else 0.6 if any(written in group and meant in group for group in SOUND_ALIKE) else 1.1


def _slips(word: str) -> list[str]:
    """Returns every string that is one letter dropped, swapped, changed or added away."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return [
        *(left + right[1:] for left, right in cuts if right),
        *(left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1),
        *(left + letter + right[skip:] for left, right in cuts for letter in ascii_lowercase for skip in (0, 1)),
    ]


def _sound(word: str) -> str:
    """Returns a word's consonants, roughly as they are said."""
    said = re.sub(r"c(?=[eiy])|t(?=i[oa])|z", "s", word.replace("ph", "f")).replace("c", "k")
    return re.sub(r"(.)(?=\1)", "", re.sub(rf"[{VOWELS}hw]", "", said))


def _is_english(word: str) -> bool:
    return word in FUNCTION_WORDS or (len(word) > 2 and bool(forms(word)))


@cached({}, condition=Condition())
def _by_sound() -> dict[str, list[str]]:
    index = defaultdict(list)
    words = common_words()
    for word, sound in zip(words, _sound("\n".join(words)).split("\n"), strict=True):  # far quicker than one by one
        index[sound].append(word)
    return dict(index)
