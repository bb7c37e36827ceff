"""A sentence as the rules read it: in lower case, with contractions written out and a few key words respelt."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from graphs.language.lexicon import RARE, forms, rank
from storage.text.words import WORD_OR_NUMBER, word_set

RECENT_SENTENCES = 10_000  # whose results are kept, as an essay is read at intake and again for its review
_COMMON = RARE // 3  # the rarer part of the list holds names and scraps, such as "wen" and "hom"
_TOKEN = re.compile(rf"{WORD_OR_NUMBER.pattern}|[,;:.!?()—]")
# Each pattern, as whole words, and what it is read as. Apostrophes have gone by then.
_WRITTEN_OUT = {
    "im|iam": "i am",
    "ive": "i have",
    "cant|cannot|couldnt": "can not",
    "dont|doesnt|didnt|dosent|does not|did not": "do not",
    "theres": "there is",
    "wont": "will not",
    "isnt|arent|wasnt|werent|aint": "is not",
    "havent|hasnt|hadnt": "have not",
    "wouldnt": "would not",
    "shouldnt": "should not",
    "wann?a": "want to",
    "gonn?a": "going to",
    "cuz|coz|bc": "because",
    "my self(?! harm)": "myself",
    "no one|noone": "nobody",
    "any more|no ?more": "anymore",
    "dieing": "dying",
    "wen": "when",
    "wit": "with",
    "ever again": "again",
    "alot": "a lot",
    "every(day|night|time)": r"every \1",
    "step ?(dad|father|mom|mum|mother|brother|sister|parent)": r"\1",
    "self ?harm": "self harm",
}
# The only words that a misspelling can be read as. None is slang, and a word of English is never changed.
_KEY_WORDS = word_set("""
    father mother brother uncle cousin parents boyfriend myself when always every sometimes really because anymore night
    tonight tomorrow nobody throw home house want thinking planning tried tired kill killing suicide suicidal commit
    dying live alive reason thoughts hurt hurts hurting cut cutting burn wrist razor pills hitting beat beats beating
    punch kick whip slap touch touches touching abuse abused sexually scared afraid terrified
""")


@lru_cache(maxsize=RECENT_SENTENCES)
def plain_words(sentence: str) -> str:
    """Return the words with one space between them, and a comma for each mark of punctuation."""
    text = unicodedata.normalize("NFKC", sentence).lower()
    text = re.sub(r"\b(i|he|she|they)['’]ll\b", r"\1 will", text)
    text = re.sub(r"['’´\u00ad\u200b-\u200d]", "", re.sub(r"\s[-–]+\s", ",", text))
    text = " ".join(token if token.isalnum() else "," for token in _TOKEN.findall(text))
    for written, meant in _WRITTEN_OUT.items():
        text = re.sub(rf"\b(?:{written})\b", meant, text)
    return " ".join(map(_respelt, text.split()))


@lru_cache(maxsize=20_000)
def _respelt(word: str) -> str:
    """Return the key word that this is a misspelling of, or else the word itself."""
    is_english = forms(word) or rank(word) < _COMMON or forms(word.removesuffix("s"))
    if is_english or not word.isalpha():
        return word
    return next(iter(get_close_matches(word, _KEY_WORDS, n=1, cutoff=0.75)), word)
