"""Errors of punctuation and capital letters, and words that sound alike."""

import re

from graphs.language.fault import Topic
from graphs.language.lexicon import Form, forms
from graphs.language.pairs import is_usual_pair
from graphs.language.patterns import ADVERB, CLAUSE_START, MODAL, SENTENCE_START, SUBJECT, WORD, Rule
from storage.text.abbreviations import ALSO_WORDS, SHORTENED
from storage.text.words import FUNCTION_WORDS

OPENERS = (
    "moreover|furthermore|nevertheless|for example|for instance|in conclusion|in my opinion|on the other hand"
    rf"|however(?= (?:{SUBJECT}|there|this)\b[^,.!?\n]*[.!?])"  # "however he did it, it worked" takes no comma
)
_CONTRACTED = """
    doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't couldn't wouldn't shouldn't
    that's there's what's they're they've you've you'll I'm I've
"""
CONTRACTIONS = {word.replace("'", "").lower(): word for word in _CONTRACTED.split()}
CONFUSED = [
    (r"\b«your» (?:a|an|the|not|going to|gonna|always|never)(?![-\w])", "you’re"),
    (rf"{CLAUSE_START}«its» (?:a|an|the|not|because|your|my|our)(?![-\w])", "it’s"),
    (r"\b(?:is|are|was|way|it's) «to» (?:much|many|late|early|young|hard|easy|tired)\b", "too"),
    (rf"\b(?:{MODAL}|not|don't) «effect» (?:you|your|their|them|us|our|my|me|students|people|how)\b", "affect"),
    (r"\b(?:an|big|huge|bad|good) «affect» on\b", "effect"),
    (rf"\b(?:{MODAL}|don't|to) «loose» (?:your|their|my|his|her|time|weight)\b", "lose"),
    (r"\b(?:is|are|was|were|am|from|by|and|or) «loosing»\b", "losing"),
    (r"\b«their» (?:is|was)(?![-\w])", "there"),
    (r"\b(?:he|she|it) «dose»\b", "does"),
    (r"\b(?:could|would|should)(?:n't)? «of» (?:been|had|done|gone|made|known|taken|[a-z]{3,}ed)\b", "have"),
]


def _is_word(word: str) -> bool:
    return word in FUNCTION_WORDS or bool(forms(word))


def _joins_words(joined: str, _: str) -> str:
    """Returns the text if there is an English word on each side of its mark, as there is not in code or an address."""
    return joined if all(map(_is_word, re.split(" ?[,.?!]", joined))) else ""


def _opens_a_sentence(word: str, before: str) -> str:
    """Returns the word with its capital, if it can be no name or symbol and follows no abbreviation."""
    ends_a_sentence = _is_word(before) and before not in SHORTENED | ALSO_WORDS
    return word.title() if ends_a_sentence and word in FUNCTION_WORDS else ""


def _is_the_pronoun(word: str, verb: str) -> str:
    """Returns "I" before a verb that goes with it. In "where i is the row" and "let i be", it is a variable."""
    is_a_verb = forms(verb) & (Form.BASE | Form.PAST) or re.fullmatch(rf"{MODAL}|am|was|\w+n'?t", verb)
    return "I" if is_a_verb and verb != "be" else ""


def _before_a_noun(word: str, noun: str) -> str:
    """Returns "their" before a noun that books often put after "their", and seldom after "there"."""
    is_a_noun = forms(noun) & (Form.SINGULAR | Form.PLURAL)
    return "their" if is_a_noun and is_usual_pair("their", noun) and not is_usual_pair("there", noun) else ""


CAPITAL_I = "The word “I” is always a capital letter."

MECHANICS = [
    Rule("CapitalI", Topic.CAPITALS, rf"(?<![^\s,])«(?-i:i)» {ADVERB}‹[a-z']+›", CAPITAL_I, _is_the_pronoun),
    Rule("CapitalI", Topic.CAPITALS, r"(?<![^\s,])«(?-i:i)»'(?:m|ve|ll|d)\b", CAPITAL_I),
    Rule(
        "CapitalAfterStop",
        Topic.CAPITALS,
        rf"(?<!\S)‹(?-i:[a-z]{{3,}})›\. +«{WORD}»(?= [a-z])",
        "“{word}” follows a full stop. Start the sentence with a capital letter, or take out the full stop.",
        _opens_a_sentence,
    ),
    Rule(
        "SpaceAfter",
        Topic.SPACING,
        r"(?<!\S)«(?-i:[a-z]{2,}(?: ?,[a-z]{2,}|[.?!](?:[A-Z][a-z]+|I)))»(?=[ ,])",
        "Put a space after a comma or the end of a sentence, and none before it.",
        _joins_words,
    ),
    Rule(
        "OpeningComma",
        Topic.COMMA,
        rf"{SENTENCE_START}«{OPENERS}» (?=[a-z])",
        "Put a comma after a linking word or phrase that opens a sentence.",
    ),
    Rule(
        "Apostrophe",
        Topic.APOSTROPHE,
        rf"(?<![^\s,])«(?=.(?-i:[a-z]))(?:{'|'.join(CONTRACTIONS)})»(?=[ ,.!?])",
        "Write “{fix}”, with an apostrophe.",
        lambda word, _: CONTRACTIONS[word],
    ),
    Rule(
        "Apostrophe",
        Topic.APOSTROPHE,
        rf"(?<!\S)(?:I|we|you|they|people|students) {ADVERB}«dont|cant»(?= )",
        "Write “{fix}”, with an apostrophe.",
        lambda word, _: f"{word[:-1]}'t",
    ),
    Rule(
        "Apostrophe",
        Topic.APOSTROPHE,
        r"(?<!\S)«(?-i:[Dd]ont)»(?= )",
        "Write “doesn't” after one person or thing, and otherwise “don't”, with an apostrophe.",
    ),
    Rule(
        "Their",
        Topic.CONFUSED,
        rf"\b(?:of|on|with|for|to|at|about|by|and) «there» ‹{WORD}›",
        "Write “{fix}”, not “{word}”. “Their” means “belonging to them”, and “there” points to something.",
        _before_a_noun,
    ),
    *(
        Rule("Confused", Topic.CONFUSED, pattern, f"Write “{fix}”, not “{{word}}”. The two are easy to mix up.")
        for pattern, fix in CONFUSED
    ),
]
