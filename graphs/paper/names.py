"""Words, and when two names are the same name."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from storage.text.words import FUNCTION_WORDS as EVERYDAY_FUNCTION_WORDS
from storage.text.words import word_set

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts with no spaces: each character is a token
_TOKEN = re.compile(rf"[^\W\d_{_UNSPACED}]+|\d+(?:\.\d+)*|\S")
_WORD_CHARACTER = re.compile(rf"[^\W_{_UNSPACED}]")
_BRITISH = [
    (re.compile(r"(?<=...[iy])s(?=(?:ation|e|ed|er|ing)s?$)"), "z"),
    (re.compile(r"(?<=...)our(?=(?:s|al|hood|hoods|ing)?$)"), "or"),
    (re.compile(r"(?<=..el)l(?=ed$|ing$)"), ""),
    (re.compile(r"(?<=..[tb])re(?=s?$)"), "er"),
]


# The tagger was fitted with these: after a change, run `python -m benchmarks.fit_tagger`.
FUNCTION_WORDS = EVERYDAY_FUNCTION_WORDS | word_set(
    "above across against al although among below between during either et further however itself nor others ours per "
    "respectively several since therefore three thus two under until upon use used uses using via well whose within"
)
_VAGUE_WORDS = FUNCTION_WORDS | word_set(
    "algorithm approach architecture author baseline benchmark best component concept corpus current data dataset "
    "different evaluation existing experiment figure final first framework full idea main measure method methodology "
    "metric model module network new novel original overall paper performance present presented previous prior problem "
    "procedure process proposed recent research result scheme score second section set simple solution standard "
    "strategy study system table task technique thing tool various work"
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """Returns the runs of letters, numbers and single marks, so that `VGG16`, `VGG-16` and `VGG 16` read alike."""
    return [Token(m[0], m.start(), m.end()) for m in _TOKEN.finditer(text, start, len(text) if end is None else end)]


def inside_word(text: str, offset: int) -> bool:
    return offset > 0 and bool(_WORD_CHARACTER.match(text, offset - 1) and _WORD_CHARACTER.match(text, offset))


@lru_cache(maxsize=50_000)
def fold_token(token: str) -> str:
    """Returns a token without its case or British spelling.

    Of the marks, only those of `C++`, `C#`, `A*` and `P@1` count.
    """
    if not token.isalpha():
        return token if token[:1].isalnum() or token in ("+", "#", "*", "@") else ""
    word = unicodedata.normalize("NFKC", token).casefold()
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return word


@lru_cache(maxsize=50_000)
def singular(token: str) -> str:
    word = fold_token(token)
    if re.search(r"[A-Z]s$", token) and len(token) > 2:
        return word[:-1]
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub(r"(?<=..)ies$", "y", word))


def key_of(name: str) -> str:
    """Returns what is left of a name without its case, spaces, hyphens, spelling and plural."""
    words = [token.text for token in tokens_of(name) if fold_token(token.text)]
    return "".join([*map(fold_token, words[:-1]), *map(singular, words[-1:])])


def is_generic(name: str) -> bool:
    """Says whether a name could stand in any paper: "our method" and "it", but not "A Systematic Review" or "IT"."""
    words = re.findall(r"\w+", name)
    if len(words) == 1 and len(words[0]) > 1 and words[0].isupper():
        return len(words[0]) > 4 and singular(words[0]) in _VAGUE_WORDS  # a heading in capitals
    if re.fullmatch(r"(?i)well[-‐‑ ]being", name):  # the one term that is made of function words
        return False
    pointing = len(words) == 2 and words[0].lower() in ("our", "this", "these", "their") and words[1].islower()
    return pointing or all(word.lower() in _VAGUE_WORDS or singular(word) in _VAGUE_WORDS for word in words)


def is_coined(word: str) -> bool:
    """Says whether a word is written as only names are: `BERT`, `ResNet`, `word2vec`."""
    return any(letter.isupper() for letter in word[1:]) or bool(re.search(r"[^\W\d_]\d", word))
