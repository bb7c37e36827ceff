"""One error in one place, before repeats are grouped."""

from enum import StrEnum
from typing import NamedTuple


class Topic(StrEnum):
    """A kind of fault of language. The rules find some kinds, and the model names them all. The values are stored."""

    SPELLING = "Spelling"
    VARIETY = "Spelling variety"
    ONE_WORD = "One word or two"
    CAPITALS = "Capital letters"
    APOSTROPHE = "Apostrophes"
    SPACING = "Spaces around punctuation"
    COMMA = "Missing comma"
    END_MARK = "End punctuation"
    SPLICE = "Comma splice"
    FRAGMENT = "Incomplete sentence"
    AGREEMENT = "Subject and verb"
    VERB = "Verb form"
    NUMBER = "Singular and plural"
    ARTICLE = "A, an and the"
    PRONOUN = "Pronouns"
    PREPOSITION = "Prepositions"
    COMPARISON = "Comparisons"
    CONFUSED = "Confused words"
    MISSING = "Missing word"
    EXTRA = "Extra word"
    PHRASE = "Set phrases"
    INFORMAL = "Informal words"
    LONG = "Long sentence"
    PARAGRAPHS = "Paragraphs"
    OVERUSED = "Overused word"
    WORDY = "Wordy phrase"


class Fault(NamedTuple):
    start: int
    end: int
    topic: Topic
    message: str
    rule: str  # what found it, so that each rule's precision can be measured


def in_same_case(fix: str, original: str) -> str:
    """Returns the correction with a capital if the original has one."""
    return fix[:1].upper() + fix[1:] if original[:1].isupper() and original != "I" else fix
