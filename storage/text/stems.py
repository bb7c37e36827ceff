"""Stems, for telling whether two texts are about the same thing.

Each passage of the library is stored with its stems, so a change to the pattern or the list here needs a migration.
That is why they are not those of `words.py`, which are free to change.
"""

import re
import unicodedata

from Stemmer import Stemmer

from storage.text.words import word_set

# Chinese and Japanese have no spaces, so each of their characters is a word.
_TOKEN = re.compile(r"[\u3040-\u9fff]|\d+(?:\.\d+)?|[^\W\u3040-\u9fff]+")
_NOT_INDEXED = word_set("""
    a about after all also am an and any are as at be because been being but by can could did do does for from
    had has have he her his how i if in into is it its just may me my no not of on or our s she should so some such t
    than that the their them then there these they this those to us very was we were what when where which while who
    why will with would you your
""")


def stems(text: str) -> list[str]:
    """Returns the words and numbers that carry the text's meaning, in order, without their endings."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())
    # A stemmer must not be shared between threads.
    stemmed: list[str] = Stemmer("english", 0).stemWords([token for token in tokens if token not in _NOT_INDEXED])
    return stemmed
