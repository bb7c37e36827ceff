"""Which unknown words are misspelled, and which are names, terms or another country's spelling."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from harper import Dialect, Lint

from graphs.language.borrowed import FOREIGN_ENDING, is_borrowed
from graphs.language.corrector import Guess, best_guess
from graphs.language.fault import Fault, Topic, in_same_case
from graphs.language.harper_rules import SPELL_CHECK, unknown_words
from graphs.language.lexicon import RARE, forms, rank
from graphs.language.other_readings import is_shortened, is_unit
from graphs.language.pairs import in_books
from graphs.language.text import FUNCTION_WORDS, word_set
from graphs.language.word_lists import listed

Spelling = Literal["any", "american", "british", "canadian", "australian"]

UNSURE = "UnknownWord"  # the rule of a word that is like no common one: a bad misspelling, or a term of the subject
COMMON = 12_000
_EVERYDAY = 2500
TERM_USES = 3
ACCEPTED = word_set("etc et al eg ie vs ok ibid pp cf de la le el von van der del di da bin se wifi masse wellbeing")
AFFIXED = re.compile(
    r"(?:anti|bio|co|counter|cyber|de|eco|geo|hyper|inter|intra|macro|meta|micro|mid|multi|neo|neuro|non|over|post|pre"
    r"|re|semi|sub|super|trans|ultra|under)(\w{5,})|(\w{5,})(?:less|ness|like|ism|ists?)"
)
NAME_FOLLOWS = re.compile(r" [A-Z]|['’]s| \(|,? \d| et al")


def spelling_faults(text: str, lints: list[Lint]) -> Iterator[Fault]:
    """The words that no variety of English accepts, less names and terms."""
    uses = Counter(found.problem_text.lower() for found in lints)
    names = set(re.findall(r"(?<=[a-z,;] )[A-Z]\w+", text))
    for found in lints:
        word, start, end = found.problem_text, found.span.start, found.span.end
        if not re.fullmatch(r"[A-Za-z][a-z'’]+", word) or _is_part_of_something(text, start, end):
            continue
        lower = word.lower().replace("’", "'")
        if is_borrowed(text, start, end) or is_shortened(text, end) or is_unit(lower):
            continue
        suggestions = [suggestion.replacement_text for suggestion in found.suggestions]
        if fix := _with_apostrophe(lower, suggestions):
            if word not in names or fix.startswith("I'"):
                message = f"Write “{in_same_case(fix, word)}”, with an apostrophe."
                yield Fault(start, end, Topic.APOSTROPHE, message, "Apostrophe")
        elif word.islower() and word.title() in suggestions and rank(word) < COMMON and not forms(word):
            yield Fault(start, end, Topic.CAPITALS, f"Write “{word.title()}”: a name takes a capital.", "Name")
        elif _is_initials(word):
            yield Fault(start, end, Topic.CAPITALS, f"Write “{word.upper()}”: initials take capitals.", "Initials")
        elif not _is_a_word(lower):
            guess = best_guess(lower, suggestions)
            close = guess and guess.edits <= min(0.25 + len(word) / 7, 1.3)
            sure = guess and close and _is_slip(lower, guess)
            if word[0].isupper():
                if not sure or len(word) < 6 or word in names or NAME_FOLLOWS.match(text, end):
                    continue
            elif not sure and (uses[lower] >= TERM_USES or _is_built_on_a_word(lower) or FOREIGN_ENDING.search(word)):
                continue
            message = f"Check the spelling of “{word}”."
            # A wrong guess misleads a learner more than none, and a very short word is near too many.
            if guess and close and (len(word) > 3 or guess.edits < 0.6):
                message += f" Did you mean “{in_same_case(guess.word, word)}”?"
            yield Fault(start, end, Topic.SPELLING, message, SPELL_CHECK if sure else UNSURE)


def variety_faults(text: str, spelling: Spelling) -> Iterator[Fault]:
    """Words that are right in another variety of English than the one that the teacher asked for."""
    if spelling == "any":
        return
    for found in unknown_words(text, Dialect[spelling.upper()]):
        word, suggestions = found.problem_text, [suggestion.replacement_text for suggestion in found.suggestions]
        if word.islower() and (_is_british(word) or not unknown_words(word, Dialect.AMERICAN)):
            for fix in get_close_matches(word, suggestions, n=1):
                message = f"This assignment asks for {spelling.title()} spelling: write “{fix}”."
                yield Fault(found.span.start, found.span.end, Topic.VARIETY, message, "Variety")


def _is_slip(word: str, guess: Guess) -> bool:
    """Near a common word; or so long, and so near any word, that it can hardly be a term of its own."""
    common = max(map(rank, guess.word.split())) < COMMON
    is_long = len(word) > 7 and guess.edits <= 0.75
    return not _is_inflected(word) and not _is_cognate(word, guess.word) and (common or is_long)


def _is_cognate(word: str, english: str) -> bool:
    """English took many words from Latin, and changed only their endings."""
    same_stem = word[:-1].startswith(english[:-2]) and not english.endswith(("ous", word[-2:]))
    return same_stem and bool(FOREIGN_ENDING.search(word)) and rank(english) > _EVERYDAY


def _is_part_of_something(text: str, start: int, end: int) -> bool:
    """Of an address, a file name, a code or a hyphenated term."""
    return bool(re.search(r"[-_@/\\#\d\]]", text[max(start - 1, 0) : start] + text[end : end + 1]))


def _with_apostrophe(word: str, suggestions: list[str]) -> str:
    for other in (*suggestions, "I'm", "I've"):
        contraction = other.endswith("n't") or other.lower().partition("'")[0] in FUNCTION_WORDS
        if "'" in other and other.lower().replace("'", "") == word and contraction:
            return other
    return ""


def _is_initials(word: str) -> bool:
    """Such as "gps" and "dvd". With a vowel, it may as well be a slip."""
    is_familiar = re.fullmatch("[b-df-hj-np-tv-xz]{3,}", word) and rank(word) < COMMON
    return bool(is_familiar) and not unknown_words(word.upper(), Dialect.AMERICAN)


def _is_a_word(word: str) -> bool:
    bare = word.removesuffix("'s")
    is_known = len(bare) > 4 and (rank(bare) < RARE or in_books(bare) or listed("rare", bare.removesuffix("s")))
    return word in ACCEPTED | FUNCTION_WORDS or is_known or listed("rare", bare) or _is_british(word)


def _is_built_on_a_word(word: str) -> bool:
    affixed = AFFIXED.fullmatch(word)
    return bool(_is_inflected(word) or (affixed and forms(affixed[1] or affixed[2])))


def _is_inflected(word: str) -> bool:
    """A plural such as "forcings" is a specialist's as often as it is a slip."""
    return bool(forms(word) or (word.endswith("ings") and forms(word[:-1])))


@lru_cache(20_000)
def _is_british(word: str) -> bool:
    """Other varieties take their spellings from Britain or America, and Canada from both at once: "colourize"."""
    return not unknown_words(word.replace("iz", "is") if "our" in word else word, Dialect.BRITISH)
