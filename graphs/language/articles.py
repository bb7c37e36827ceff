"""“A” or “an”, by the first sound of the next word. Where that sound is in doubt, either stands."""

import re
from collections.abc import Iterator

from graphs.language.fault import Fault, Topic, in_same_case
from graphs.language.harper_rules import ARTICLE
from graphs.language.lexicon import Form, forms, rank
from graphs.language.text import FUNCTION_WORDS
from graphs.language.word_lists import DOUBTFUL_START, listed

_NEXT = re.compile(r"[A-Za-z]+(?![\w.]\w|\w)")
_SAID_WITH_A_VOWEL = "AEFHILMNORSX"  # as letters' names
_LETTER = re.compile(
    r"(?i)\b(?:letter|vowel|point|option|part|plan|vitamin|type|group|grade|variable|constant|and|or|[b-z],) $"
)


def article_faults(text: str) -> Iterator[Fault]:
    for article in ARTICLE.finditer(text):
        written, start = article[0].strip(), article.start()
        word = _NEXT.match(text, article.end())
        if not word or (right := _article_for(word[0])) in ("", written.lower()):
            continue
        if forms(word[0]) == Form.PLURAL and not text.startswith(" ", word.end()):
            continue  # no article fits, which another rule says
        # In "option a involves", the "a" is a name; and "an they" is a slip for "and".
        is_letter = written == "a" and _LETTER.search(text[max(start - 12, 0) : start]) and word[0].endswith("s")
        if not is_letter and word[0].lower() not in FUNCTION_WORDS - {"very", "much", "more", "other", "even"}:
            advice = f"Write “{in_same_case(right, written)}”, not “{written}”."
            reason = "Use “an” before a vowel sound, and “a” before any other."
            yield Fault(start, start + len(written), Topic.ARTICLE, f"{advice} {reason}", "AnA")


def _article_for(word: str) -> str:
    lower = word.lower()
    by_letter = "an" if word[0].upper() in _SAID_WITH_A_VOWEL else "a"
    if DOUBTFUL_START.match(lower):
        as_word = "a" if listed("after_a", lower) else "an" if listed("after_an", lower) else ""
    else:
        as_word = "an" if lower[0] in "aeio" else "a"
    # Initials may be said one by one, or as a word, and "mRNA" and "nth" are said by their first letter.
    is_word = (
        word[1:].islower() and re.search("[aeiouy]", lower) and (len(word) > 4 or forms(lower) or rank(lower) < 999)
    )
    return as_word if is_word or as_word == by_letter else ""
