"""Misspellings, and spellings from another variety of English than the one that was asked for.

A word that no dictionary has may be a name, a term, a new derivation or another language's. So it is called a
misspelling only on evidence: it is a small slip from an English word, which is long or fits beside its neighbours.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from harper import Dialect

from graphs.language.corrector import Guess, guesses
from graphs.language.fault import Fault, Topic
from graphs.language.harper_rules import unknown_words
from graphs.language.lexicon import RARE, forms, rank
from graphs.language.pairs import in_books, is_usual_pair
from graphs.language.word_lists import listed
from storage.text.words import FUNCTION_WORDS, words

Spelling = Literal["any", "american", "british", "canadian", "australian"]

# In small letters and standing alone, so that it is no name and no part of an address, a term or code.
PLAIN_WORD = re.compile(r"(?<![^\s,])[a-z]{3,24}(?=[,;:!?)]|\.(?![a-z])|\s|$)")
NAMED_AS_A_WORD = re.compile(r"\b(?:word|term|verb|noun|root|called|named|spelled|spelt),? $")
PREFIX = re.compile(r"anti|co|counter|de|dis|inter|mis|multi|non|over|post|pre|re|semi|sub|un|under")
SUFFIX = re.compile(r"(?:i[sz](?:e|es|ed|ing|ation)|s|ies|ed|ing|ings|ers?|ish|ism|ists?|ful|less|ness|able|ly|y)$")
SHORTEST = 5  # letters; a shorter string is near too many words
LONG = 9  # letters
ONE_LETTER = 0.75  # in edits, the most that a missing letter costs
COMMONEST, FAMILIAR = 300, 15_000  # ranks
UNFITTING = 0.25  # the cost, in edits, of a word not being usual beside one of its neighbours
CLEAR_LEAD = 0.45  # in edits, of the best guess over the next, before it is offered
REACH = 30  # characters, within which to find a neighbour


def spelling_faults(text: str) -> Iterator[Fault]:
    """Yields each misspelling, with its correction only where one word is far likelier than any other."""
    for match in PLAIN_WORD.finditer(text):
        word, (start, end) = match[0], match.span()
        before, after = text[max(start - REACH, 0) : start], text[end : end + REACH]
        if is_listed(word) or NAMED_AS_A_WORD.search(before) or not (found := guesses(word)):
            continue
        fits = {guess: _fitting_neighbours(guess.word, before, after) for guess in found}
        costs = {guess: guess.cost - UNFITTING * fits[guess] for guess in found}
        likely = [guess for guess in found if costs[guess] < min(costs.values()) + CLEAR_LEAD]
        is_slip = any(_is_slip(word, guess, fits[guess] > 0) and not _is_derived(word, guess.word) for guess in likely)
        if is_slip and not _is_in_harper(word):
            message = f"Check the spelling of “{word}”."
            if len(likely) == 1:
                message += f" Did you mean “{likely[0].word}”?"
            yield Fault(start, end, Topic.SPELLING, message, "Spelling")


def variety_faults(text: str, spelling: Spelling) -> Iterator[Fault]:
    """Yields the words that are right only in another variety of English than the one that the teacher asked for."""
    if spelling == "any":
        return
    for found in unknown_words(text, Dialect[spelling.upper()]):
        if (word := found.problem_text).islower() and _is_in_harper(word):
            # Harper's suggestions are only the nearest words, such as "tyke" for "tyre", so none is offered.
            message = f"This assignment asks for {spelling.title()} spelling. Look up how that spells “{word}”."
            yield Fault(found.span.start, found.span.end, Topic.VARIETY, message, "Variety")


def is_listed(word: str) -> bool:
    """Says whether any of the word lists has this word, which is in lower case."""
    is_common = word in FUNCTION_WORDS or forms(word) or rank(word) < RARE or in_books(word)
    return bool(is_common) or listed("rare", word) or listed("rare", word.removesuffix("s"))


def _fitting_neighbours(word: str, before: str, after: str) -> int:
    """Returns how many of its two neighbours this word is usual beside. A misspelled neighbour is corrected first."""
    left, right = words(before)[-1:] * before[-2:-1].isalpha(), words(after)[:1] * after[1:2].isalpha()
    pairs = [(_as_meant(other), word) for other in left] + [(word, _as_meant(other)) for other in right]
    # The table of pairs has no words of one letter, so "the" stands in for "a", and "we" for "I".
    return sum(is_usual_pair(*({"a": "the", "i": "we"}.get(one, one) for one in pair)) for pair in pairs)


def _as_meant(word: str) -> str:
    return word if is_listed(word) or not guesses(word) else guesses(word)[0].word


def _is_slip(word: str, guess: Guess, fits: bool) -> bool:
    """Says whether the word is too like the guess to be a word of its own.

    A clipped or borrowed word differs from an English one at its end, as "improv" and "priori" do, and a name often
    at its start. A slip lies between. The longer the word, the less likely it is to be so near another by chance.
    """
    if len(word) < SHORTEST:
        return fits and rank(guess.word) < COMMONEST and sorted(word) == sorted(guess.word)
    is_telling = len(word) >= LONG and guess.edits <= ONE_LETTER and rank(guess.word) < FAMILIAR
    if _single_letters(word) == _single_letters(guess.word):
        return fits or (len(word) > SHORTEST + 1 and rank(guess.word) < FAMILIAR)
    if word[0] != guess.word[0] or {word, word[:-1]} & {guess.word, guess.word[:-1]}:
        return False
    is_near = guess.edits <= min(0.25 + len(word) / 7, 1.3)
    return (fits and is_near) or (is_telling and word[-2:] == guess.word[-2:])


def _single_letters(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _is_derived(word: str, guess: str) -> bool:
    """Says whether it is an English word with an affix, as "debiased" is, and not that word's own form misspelled."""
    stems = []
    if prefix := PREFIX.match(word):
        stems.append(word[prefix.end() :])
    if suffix := SUFFIX.search(word):
        stems += [word[: suffix.start()] + ending for ending in ("", "e", "y")]
    stems = [stem for stem in stems if len(stem) > 3 and forms(stem)]
    return bool(stems) and not any(stem.removesuffix("e").removesuffix("y") in guess for stem in stems)


@lru_cache(20_000)
def _is_in_harper(word: str) -> bool:
    """Says whether it is American or British. Canada takes from both at once, as in "colourize"."""
    british = word.replace("iz", "is") if "our" in word else word
    return not unknown_words(word, Dialect.AMERICAN) or not unknown_words(british, Dialect.BRITISH)
