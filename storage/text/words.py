"""Splitting text into words, and the words that say nothing of its subject."""

import re
import unicodedata
from functools import lru_cache

# Letters only, with the apostrophes inside them: what a reader would count as a word of prose.
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# Words and numbers. Raised digits are a note's mark. Chinese and Japanese have no spaces, so each character is a word.
WORD_OR_NUMBER = re.compile(r"[\u3040-\u9fff]|[^\W_¹²³⁰⁴-⁹\u3040-\u9fff]+(?:['’][^\W\d_]+)*")


def word_set(listed: str) -> frozenset[str]:
    """Returns the words of a list that is written with spaces between them."""
    return frozenset(listed.split())


FUNCTION_WORDS = word_set("""
    a about after all also am an and any are as at be because been before being both but by can can't could did didn't
    do does doesn't don't each even every for from had has have he her here him his how i i'm if in into is it it's its
    just many may me might more most much must my no not of on one only or other our out over own same she should so
    some such than that the their them then there these they this those through to too up us very was we were what when
    where whether which while who why will with without would you your
""")


def words(text: str) -> list[str]:
    """Returns the words of the text in lower case, with straight apostrophes. Numbers are left out."""
    return WORD.findall(text.lower().replace("’", "'"))


def folded_words(text: str) -> list[str]:
    """Returns the words and numbers of the text, each folded, for comparing the wording of two texts.

    The stored index of hand-ins' wording is made from these, so a change here needs a migration.
    """
    return [fold(word) for word in WORD_OR_NUMBER.findall(text)]


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    """Returns the word without its case, accents or punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalnum())
