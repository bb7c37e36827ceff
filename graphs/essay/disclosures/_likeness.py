"""No list of phrasings is whole. This takes a sentence that is much like known disclosures, however it is worded."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from graphs.essay.disclosures._patterns import Notation
from graphs.essay.disclosures._shapes import CHORE, IN_EARNEST, JOKE, MISHAP, PLAY
from storage.library.embeddings import NoEmbeddings, Vectors, embed

WEIGHTS = Path(__file__).with_name("likeness.json")  # written by benchmarks/fit_concerns.py
_ENOUGH, _DESPITE_ITS_SETTING = 0.2, 2.0  # in log odds
_LONGEST = 40  # words; the vector of a sentence that runs on says little about any part of it
_OF_A_SIGN = 0.25  # beside a sentence's vector, whose length is 1

_HARM = """(keep|start|stop|still|about) cut|nothing to eat|ME lock|MY _3 SKIN|live (anymore|nomore)|take _2 out on
    |KIN _4 (do _2 to me|anger|temper)|(nobody|NOT) _5 (food|feed)|NOT be (here|around) (anymore|much)
    |STRIKE (_2 ME|myself|_2 MY BODY|END)|(get|be|a|the) STRIKE|VIOLATE|INJURY|PILLS|razor|blade|knife|scissors|lighter
    |gun|belt|fist|PRIVATE|die|dead|death|kill|suicide|suicidal|alive|overdose|noose|rope
    |(?!push)(HANDLE|lock|drown) (ME|myself)|touch (ME|MY (?!hand|life))|force ME _4 (him|thing|sex|touch)
    |(HANDLE|bang|break|twist|pull) _2 MY BODY|MY SKIN|something _? to myself
    |(i|to|and|will) cut (END|deep|deeper|too|so)|AFRAID _8 (KIN|he|him|go back)|NOT _3 (safe|exist)
    |i _4 NOT _3 wake up|in danger|violent|violence|drunk|sex|sexual|naked|undress
    |(end|finish) with? (it|everything|MY life)|(stop|NOT _4|point _3|tire of|reason _3) live (END|another)
    |hate MY life|jump (off|from)|balcony|(no|NOT _3|without|nobody _3) (food|feed|eat)|hungry|MY (bed|clothes)|sleeve
    |be go (soon|for good)|for good|homeless|sleep outside"""
_INNOCENT = f"""{JOKE}|{PLAY}|{MISHAP}|{CHORE}|character|novel|poem|author|narrator|film|movie|volunteer|cancer
    |operation|dream|ramadan|rate"""
_NOT_SO = """NOT _2 or (STRIKE|HANDLE)|feel like i be go to|until i die|die for|it (still)? hurt me|how to end it
    |^ (if|imagine|suppose) (?!i (get|fail|tell|have the))
    |(never|NOT (ever|want to|go to|to)?) _? (STRIKE|HANDLE|VIOLATE|kill|die|be kill|suicidal)|never (think|want|feel)
    |(kill|murder) me (when|for|if|from|with)|be kill me
    |(KIN|friend|cousin|brother|sister) (die|kill (himself|herself))|(?<!not) (?<!never) feel safe|MY (heart|feelings)
    |can not imagine|AFRAID (of|to) die|lose (MY|a) _? PERSON|(your|you) self|yourself"""
_SIGNS = [
    "PERSON _8 (STRIKE|HANDLE|VIOLATE|touch) (ME|MY)",
    "I _6 (STRIKE|HANDLE) (myself|_2 MY SKIN)",
    "(want|wish|THINK|plan|hope|decide|go to|will) _6 (die|dead|suicide|kill myself|end (it|MY life))",
    "NOT _5 (alive|live|exist|wake)",
    "(STRIKE|HANDLE|VIOLATE|kill) (him|her|them|himself|herself|themselves|people|child|his|their)",
    *("if|would|could", "KIN", "STRIKE", "VIOLATE", "INJURY", "AFRAID", "SECRET", "OFTEN", "PILLS", "BLADE"),
    *("WEAPON", "SKIN", "PRIVATE", "HOME", "SPEAK", "myself", "me"),
]
PATTERNS = (_HARM, _INNOCENT, _NOT_SO, *_SIGNS)


def is_doubtful(rules: Notation, words: str) -> bool:
    """Whether it speaks of the writer and of harm, and does not deny it. Only these few are weighed."""
    has = rules.has
    return len(words) <= _LONGEST and has("i|me|my|myself", words) and has(_HARM, words) and not has(_NOT_SO, words)


def bar_for(rules: Notation, words: str) -> float:
    return _DESPITE_ITS_SETTING if rules.has(_INNOCENT, words) and not rules.has(IN_EARNEST, words) else _ENOUGH


def features(rules: Notation, sentence: str, words: str) -> Vectors:
    signs = [_OF_A_SIGN * rules.has(sign, words) for sign in _SIGNS]
    return np.array([*embed([sentence])[0], *signs, 1], dtype=np.float32)


def is_like_one(rules: Notation, sentence: str, words: str) -> bool:
    try:
        return is_doubtful(rules, words) and float(features(rules, sentence, words) @ _weights()) > bar_for(
            rules, words
        )
    except NoEmbeddings:  # the shapes still work, and the operator is told elsewhere
        return False


@cache
def _weights() -> Vectors:
    return np.array(json.loads(WEIGHTS.read_text()), dtype=np.float32)
