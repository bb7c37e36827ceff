"""“A” or “an”, by the first sound of the next word. Where that sound is in doubt, either stands."""

import re

from graphs.language.fault import Topic
from graphs.language.lexicon import Form, forms
from graphs.language.patterns import SENTENCE_START, WORD, Rule
from graphs.language.word_lists import DOUBTFUL_START, listed
from storage.text.words import FUNCTION_WORDS


def _right_article(written: str, word: str) -> str:
    """Returns the other article, if this one is wrong before a word that can follow an article.

    Before any other word, as in "option a involves" and "a other", the fault is a different one or none.
    """
    if (
        len(word) < 3
        or not re.search("[aeiouy]", word)
        or word in FUNCTION_WORDS
        or not forms(word) & (Form.SINGULAR | Form.ADJECTIVE)
    ):
        return ""
    if DOUBTFUL_START.match(word):
        right = "a" if listed("after_a", word) else "an" if listed("after_an", word) else written
    else:
        right = "an" if word[0] in "aeio" else "a"
    return "" if right == written else right


ARTICLE = Rule(
    "Article",
    Topic.ARTICLE,
    rf"(?<!\S)(?<!let )«(?-i:an?|{SENTENCE_START}An?)» (?=‹{WORD}›)",
    "Write “{fix}”, not “{word}”. Use “an” before a vowel sound, and “a” before any other.",
    _right_article,
)
