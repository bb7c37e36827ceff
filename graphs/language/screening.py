"""Whether there is an essay, and whether it is in English."""

import re

from graphs.language.lexicon import RARE, forms, rank
from graphs.language.text import word_runs
from storage.documents import Document
from storage.errors import Refused
from storage.text.words import FUNCTION_WORDS, word_set, words

MIN_WORDS = 20
COPIED_RUN = 6  # words in a row that count as copied from the question
ENGLISH_SHARE = 0.5
LEEWAY = 2  # words, which matter only in a very short text
# Han, kana, Thai, Lao, Khmer, Myanmar and Tibetan put no spaces between words, which take about two characters each.
UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{1,2}")
# English words that other languages use as much, which are evidence for neither side.
SHARED = word_set("a i in me no on to so do as an am was will her he is of we die den van met men son pour come per")
SEND = "Send the whole essay, as a file or as pasted text."


def is_english(document: Document) -> bool:
    """Says whether the essay is in English."""
    return are_english(_units(document.text), LEEWAY)


def are_english(written: list[str], leeway: int = 0) -> bool:
    """Says whether half of these words are English. The bar is low enough for a learner who misspells a third."""
    telling = [word for word in written if word not in SHARED]
    english = sum(
        word in FUNCTION_WORDS or (len(word) > 2 and bool(forms(word)) and rank(word) < RARE) for word in telling
    )
    return english + leeway >= ENGLISH_SHARE * len(telling)


def require_essay(document: Document, question: str = "") -> None:
    """Refuses a document that has too few words of its own to be an essay, and says why."""
    written = _units(" ".join(map(document.quote, document.body_sentences)))
    if not written:
        raise Refused(f"There is no essay in it: I found no words to read. {SEND}")
    if len(written) < MIN_WORDS:
        count = "one word" if len(written) == 1 else f"{len(written)} words"
        raise Refused(f"There is no essay in it: it has only {count}. {SEND}")
    asked = _units(question)
    if len(_beyond(written, asked)) < min(MIN_WORDS, len(written) / 2):
        raise Refused("There is no essay in it: it is mostly the question. Write your answer, and send that.")
    if len(set(written)) < MIN_WORDS / 2:
        raise Refused(f"There is no essay in it: it is the same few words over and over. {SEND}")


def _units(text: str) -> list[str]:
    """Returns the words, in any script. Vowel signs, as in Hindi, are part of theirs."""
    spaced = UNSPACED.sub(" ", text)
    return words(re.sub(r"[\u0300-\u036f\u064b-\u065f\u0900-\u0dff]", "ä", spaced)) + UNSPACED.findall(text)


def _beyond(written: list[str], asked: list[str]) -> list[str]:
    """Returns the words that are in no long run copied from the question. An answer may well echo a phrase of it."""
    run = max(min(COPIED_RUN, len(asked)), 1)
    runs = word_runs(asked, run)
    copied = {at + step for at in range(len(written)) if tuple(written[at : at + run]) in runs for step in range(run)}
    return [word for at, word in enumerate(written) if at not in copied]
