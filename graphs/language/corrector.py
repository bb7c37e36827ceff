"""The word that a misspelling was most likely meant to be."""

import math
import re
from collections import defaultdict
from functools import cache
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from graphs.language.lexicon import RARE, common_words, forms, rank
from graphs.language.memo import _once
from graphs.language.text import FUNCTION_WORDS

VOWELS = "aeiouy"
SOUND_ALIKE = (VOWELS, "cstz", "ckq", "gjy", "bv", "mn", "dt", "fv", "bp", "uw")
LONGEST_WORD = 24
RARITY = 0.11  # the cost, in edits, of a word being e times rarer


class Guess(NamedTuple):
    word: str
    edits: float  # about the number of letters that differ, with the usual slips counting less


def best_guess(word: str, suggestions: list[str]) -> Guess | None:
    if len(word) > LONGEST_WORD:
        return None
    near = _near(word)
    near |= {other for other in suggestions if other.isalpha() and other.islower()}
    alike = islice(filter(_is_plain, _by_sound().get(_sound(word), [])), 12)
    near |= {other for other in alike if abs(len(other) - len(word)) < 3}
    options = [(Guess(other, _edits(word, other)), rank(other)) for other in near - {word}]
    for cut in range(1, len(word) - 1):
        left, right = word[:cut], word[cut:]
        if (
            FUNCTION_WORDS & {left, right} - {"over", "out", "up"}
            and _is_plain(left)
            and _is_plain(right)
            and len(word) > 4
        ):
            options.append((Guess(f"{left} {right}", 1.25), max(rank(left), rank(right))))
    best = min(options, key=lambda option: (option[0].edits + RARITY * math.log(option[1] + 200), option), default=None)
    return best[0] if best else None


def _edits(written: str, meant: str) -> float:
    """Edit distance, in which swapped, doubled and like-sounding letters are cheap, and a new first letter is dear."""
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


def _near(word: str) -> set[str]:
    """symspellpy finds the same words, but its index adds 0.3 s to each start, to save 0.4 ms a misspelling."""
    return {other for other in _slips(word) if rank(other) < RARE and _is_plain(other)}


def _slips(word: str) -> list[str]:
    """Every string that is one letter dropped, swapped, changed or added away."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return [
        *(left + right[1:] for left, right in cuts if right),
        *(left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1),
        *(left + letter + right[skip:] for left, right in cuts for letter in ascii_lowercase for skip in (0, 1)),
    ]


def _sound(word: str) -> str:
    """A word's consonants, roughly as they are said."""
    said = re.sub(r"c(?=[eiy])|t(?=i[oa])|z", "s", word.replace("ph", "f")).replace("c", "k")
    return re.sub(r"(.)(?=\1)", "", re.sub(rf"[{VOWELS}hw]", "", said))


def _is_plain(word: str) -> bool:
    return word in FUNCTION_WORDS or (len(word) > 2 and bool(forms(word)))


@_once
def _by_sound() -> dict[str, list[str]]:
    index = defaultdict(list)
    words = common_words()
    for word, sound in zip(words, _sound("\n".join(words)).split("\n"), strict=True):  # far quicker than one by one
        index[sound].append(word)
    return dict(index)
