"""Whether a hyphen at a line's end belongs to its word. The rest of the document decides, or else a dictionary."""

import re
from collections.abc import Sequence
from itertools import pairwise

from storage.text.frequencies import word_counts
from storage.text.words import word_set

_WORD = re.compile(r"\w+(?:-\w+)*")
_HEAD = re.compile(r"([\w-]*\w)-$")
_SUFFIX = re.compile(r"(?:[ts]ions?|ments?|ings?|ly|ness|i?ty|i?ties|ers?|ed|ous|i?cal|[ts]ive|ble|[ae]nces?|tures?)")
_COMPOUND = re.compile(
    r"(?:self|well|non|semi|cross|half|long|short|high|low)-.*|.*-(?:based|level|scale|specific|free)"
)
_PREFIXES = {"inter", "over", "under", "trans", "with", "there", "where", "some", "every", "through", "further"}
_HYPHENED_TOO = {"co", "re", "pre", "non", "de", "anti", "post", "multi", "semi", "mid", "sub", "neo", "micro", "socio"}
_SYLLABLES = _HYPHENED_TOO | word_set("con pro per dis mis able less ship hood wise hyper meta auto super")
_ADDRESS = re.compile(r"https?:\S*$|^\S*[/%=]\S*$")
_REST_OF_AN_ADDRESS = re.compile(r"(?!https?:|www\.|doi)(?:[\w.~+-]*(?:=|%\w\w)|[\w.~+-]+/[\w.~+-]*[/.-]\w)")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")


class Joiner:
    def __init__(self, lines: Sequence[str]) -> None:
        whole = re.sub(r"\w+-\n\w+", " ", "\n".join(lines).lower())
        compounds = [word.split("-") for word in set(_WORD.findall(whole))]
        self.words = {part for parts in compounds for part in parts}
        self.pairs = {pair for parts in compounds for pair in pairwise(parts)}
        broken = [halves for line, below in pairwise(lines) if (halves := _halves(line, below))]
        # Word processors break only at a word's own hyphen, unless told to; typesetters break anywhere.
        self.typeset = any(self._verdict(*halves) is False for halves in broken) or len(broken) > 2 + len(lines) / 12

    def joined(self, lines: Sequence[str]) -> str:
        """These lines as one."""
        return "".join([*(self.ending(line, below) for line, below in pairwise(lines)), *lines[-1:]])

    def ending(self, line: str, below: str) -> str:
        """`line`, ready to have `below` added to it."""
        if line.endswith("\xad"):
            return line[:-1]
        if halves := _halves(line, below):
            if halves[1] in ("and", "or") and not self._is_known(halves[0].lower() + halves[1]):
                return f"{line} "  # "first- and second-year"
            keep = bool(re.search("@|://", line.rpartition(" ")[2])) or self._verdict(*halves)
            return line if (not self.typeset if keep is None else keep) else line[:-1]
        touches = re.search(r"\S[—–-]$|https?:\S*/$|https?:$", line[-200:])
        in_an_address = _ADDRESS.search(line[-200:]) and _REST_OF_AN_ADDRESS.match(below)
        touches = touches or in_an_address or re.match(r"—\S", below)
        return line if touches or (_UNSPACED.match(line[-1:]) and _UNSPACED.match(below)) else f"{line} "

    def _verdict(self, head: str, tail: str) -> bool | None:
        """Whether the hyphen between these halves is the word's own, or None if nothing shows it."""
        first, second = head.rpartition("-")[2].lower(), tail.partition("-")[0].lower()
        if (first, second) in self.pairs:
            return True
        if first + second in self.words:
            return False
        if not (tail[0].islower() and head[-1].isalpha() and len(first) > 1):
            return True
        if _SUFFIX.fullmatch(second):
            return False
        if head.lower() in _PREFIXES:
            return None
        both_words = self._is_word(first) and self._is_word(second)
        if first + second in word_counts():
            return None if both_words or first in _HYPHENED_TOO else False
        if head.istitle() and not second.endswith(("ing", "ed")):  # a name, such as Butterworth
            both_words = both_words and {first, second} <= self.words
        return True if both_words or _COMPOUND.fullmatch(f"{first}-{second}") else None

    def _is_known(self, word: str) -> bool:
        return word in self.words or word in word_counts()

    def _is_word(self, half: str) -> bool:
        """Whether this is a word. A syllable is often a rare word too, so a short one has to be common."""
        count = word_counts().get(half, 0)
        if half in _SYLLABLES or len(half) < 3:
            return False
        return count > 5e6 if len(half) == 3 else half in self.words or count > (1e6 if len(half) == 4 else 0)


def _halves(line: str, below: str) -> tuple[str, str] | None:
    head = _HEAD.search(line[-60:]) if line.endswith("-") else None
    tail = _WORD.match(below)
    return (head[1], tail[0]) if head and tail else None
