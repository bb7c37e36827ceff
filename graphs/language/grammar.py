"""Errors in the forms of verbs and nouns, where the word before leaves no doubt."""

from graphs.language.fault import Topic
from graphs.language.lexicon import Form, forms, inflect
from graphs.language.pairs import is_usual_pair
from graphs.language.patterns import ADVERB, CLAUSE_START, MODAL, SUBJECT, WORD, Rule
from graphs.language.word_lists import listed
from storage.text.words import FUNCTION_WORDS

FOR_MANY = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't", "isn't": "aren't"}
FOR_ONE = {"are": "is", "have": "has", "do": "does", "don't": "doesn't", "aren't": "isn't"}  # "if it were" is right
WHICH = r"(?:(?:the|some|many|most|these|those|all|my|our|their) )?(?:(?:other|young|older) )?"
PEOPLE = r"(?:people|students|teachers|parents|kids|children)"
NEED_AS_MODAL = r"(?:need|dare) (?:not|only|never|but)\b"  # which takes no -s
VERB = r"(?-i:[a-z']+)(?![-\w])"


def _inflected(word: str, _: str) -> str:
    """Returns the word if it is a verb with an ending, and can be no plain verb or adverb."""
    has_ending = forms(word) & (Form.PAST | Form.PARTICIPLE | Form.THIRD | Form.ING)
    return word if has_ending and not forms(word) & (Form.BASE | Form.ADVERB) else ""


def _plain_verb(word: str, _: str) -> str:
    """Returns the word if it is a plain verb and nothing else."""
    return word if forms(word) == Form.BASE and not listed("nouns", word) and not listed("adjectives", word) else ""


def _for_one(verb: str, subject: str) -> str:
    """Returns the verb's form with -s, if books put that after this subject. "She dose" is no slip for "she doses"."""
    is_plain = forms(verb) & Form.BASE and not forms(verb) & (Form.PAST | Form.ADVERB) and verb not in FUNCTION_WORDS
    fix = inflect(verb, Form.THIRD) if is_plain else ""
    return FOR_ONE.get(verb) or (fix if is_usual_pair(subject, fix) else "")


def _for_many(verb: str, subject: str) -> str:
    """Returns the plain form of a verb with -s, if books put that after this subject."""
    fix = inflect(verb, Form.BASE) if forms(verb) & Form.THIRD and not forms(verb) & Form.PLURAL else ""
    return FOR_MANY.get(verb) or (fix if is_usual_pair(subject, fix) else "")


MATCH_THE_SUBJECT = "Write “{fix}”, not “{word}”, to match “{other}”."

GRAMMAR = [
    Rule(
        "OneDoes",
        Topic.AGREEMENT,
        rf"{CLAUSE_START}‹he|she|it|everyone|everybody|someone|nobody› {ADVERB}(?!{NEED_AS_MODAL})«{VERB}»",
        "“{word}” does not match “{other}”. Write “{fix}”, or use the past tense if this is in the past.",
        _for_one,
    ),
    Rule("TheyDo", Topic.AGREEMENT, rf"{CLAUSE_START}‹we|you|they› {ADVERB}«{VERB}»", MATCH_THE_SUBJECT, _for_many),
    Rule(
        "TheyDo",
        Topic.AGREEMENT,
        rf"{CLAUSE_START}(?<!, ){WHICH}‹{PEOPLE}› «{VERB}»",
        MATCH_THE_SUBJECT,
        _for_many,
    ),
    Rule(
        "PlainVerbWanted",
        Topic.VERB,
        rf"\b(?:{SUBJECT}|{PEOPLE}) ‹{MODAL}› (?:not )?{ADVERB}«{WORD}»",
        "“{word}” cannot follow “{other}” in this form. Use the plain verb, or see if “be” or “have” is missing.",
        _inflected,
    ),
    Rule(
        "PlainVerbWanted",
        Topic.VERB,
        rf"\b‹(?:{SUBJECT}|{PEOPLE}) (?:wants?|wanted|needs?) to|able to|in order to› «{WORD}»",
        "“{word}” cannot follow “{other}” in this form. Use the plain verb, or see if “be” is missing.",
        _inflected,
    ),
    Rule(
        "PlainVerbAfterBe",
        Topic.VERB,
        rf"\b‹I am|I'm|(?:we|they|you) (?:are|were)|s?he (?:is|was)|{MODAL} be› (?:not )?«{WORD}»",
        "“{word}” cannot follow “{other}” in this form. Change its ending, or leave out the form of “be”.",
        _plain_verb,
    ),
    Rule(
        "OneThing",
        Topic.NUMBER,
        rf"(?<!\S)‹(?-i:an?)|another|every› «{WORD}»(?=[.;!?]| (?:is|are|in|on|at|of|to|for|with|that|who|can)\b)",
        "“{other}” goes with one thing. Write “{fix}”, or change the word before it.",
        lambda word, _: (
            inflect(word, Form.SINGULAR) if forms(word) & Form.PLURAL and not forms(word) & Form.SINGULAR else ""
        ),
    ),
    Rule(
        "Twice",
        Topic.EXTRA,
        r"(?<![-'\w])«(?-i:(?P<once>the|a|an|and|of|with|they|we|be|been|their|should|would) (?P=once))»(?![-'\w])",
        "The same word is written twice: “{word}”.",
    ),
]
