"""What is asked of any study in a textbook's terms, such as its "sample size", which the paper itself may never use."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from graphs.brief.finder import key_words
from graphs.paper.cues import is_background
from graphs.paper.sections import PlacedSentence

_MOST = 2
_PARTS = ("abstract", "method", "results", "body")  # the likeliest first
_PLANNED = re.compile(r"\b(?:would|will|needed|required|planned|power)\b")

_COUNT = (
    r"(?:(?<![\d.,])(?!(?:19|20)\d\d\b)\d[\d,]*|(?:twen|thir|for|fif|six|seven|eigh|nine)(?:ty(?:-\w+)?|teen)"
    r"|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|hundred)"
)
_PEOPLE = (
    "participants|patients|subjects|volunteers|respondents|people|adults|children|women|men|students|pupils"
    "|individuals|households|mice|rats|animals"
)
_SAMPLED = r"randomi[sz]ed|recruited|enrolled|surveyed|interviewed|sampled|studied|followed"
_PERIOD = r"(?:day|week|month|year)s?\b"
_NO_UNIT = rf"(?! ?%|\.\d|[ -](?:per ?cent|{_PERIOD}))"


class _Detail(NamedTuple):
    asked: str  # the question has this
    besides: str  # and no key word but that and these
    told: str


_DETAILS = [
    _Detail(
        rf"sample size|size of (?:the|their|its) sample|how (?:big|large) .*sample|\bn\W*$|how many (?:{_PEOPLE})",
        f"sample size n total final trial included enrolled recruited studied participated {_PEOPLE}",
        rf"(?:{_SAMPLED}|sample (?:of|included|comprised|consisted of|size was)|dr[ae]ws? on) "
        rf"(?:a total of )?{_COUNT}\b{_NO_UNIT}|included {_COUNT} (?:\w+ )?(?:{_PEOPLE})"
        rf"|{_COUNT}{_NO_UNIT} (?:[\w-]+ ){{0,3}}(?:\([^()]*\) )?"
        rf"(?:were (?:\w+ly )?(?:{_SAMPLED}|assigned)|participated|took part|responded"
        r"|(?:completed|finished|returned) the (?:survey|questionnaire|study|trial))"
        rf"|(?:sample|{_PEOPLE}) \(n ?= ?\d",
    ),
    _Detail(
        r"drop(?:ped)?[ -]?outs?|attrition",
        f"dropout drop dropped out attrition rate number {_PEOPLE}",
        r"dropped out|withdrew|lost to follow-up|(?:dropout|attrition) (?:rate )?was",
    ),
    _Detail(
        r"(?:exclusion|inclusion|eligibility) criteria",
        "exclusion inclusion eligibility criteria",
        r"were (?:excluded|(?:in)?eligible)|we excluded|(?:exclusion|inclusion|eligibility) criteria (?:were|included)",
    ),
    _Detail(
        r"\bwhere\b|\bsetting\b|(?:which|what) country",
        "place carried out conducted run held located location setting site country trial experiment fieldwork",
        r"(?:took place|(?:was|were) (?:conducted|carried out|performed|undertaken|set|recruited)"
        r"|we (?:conducted|carried out|ran|worked|studied)[\w -]{0,60}?) "
        r"(?:[^.]{0,60}? )?(?:in|at|on|near|from|across) "
        r"(?:[\w-]+ ){0,4}(?!Janu|Febr|March|April|May|June|July|Aug|Sept|Octo|Nove|Dece)(?-i:[A-Z][a-z])",
    ),
    _Detail(
        r"how long|duration",
        "last duration trial experiment intervention follow up period run",
        rf"(?:randomi[sz]ed|assigned|followed|lasted|ran)\b.{{0,100}}?(?:for|over|(?<=lasted)) {_COUNT} {_PERIOD}",
    ),
]


def sentences_answering(question: str, sentences: Iterable[PlacedSentence]) -> list[PlacedSentence]:
    """Returns the paper's own sentences that give the detail asked for, and none for any other question."""
    for asked, besides, told in _DETAILS:
        if re.search(asked, question, re.IGNORECASE) and key_words(question) <= key_words(besides):
            pattern = re.compile(rf"\b(?:{told})", re.IGNORECASE)
            found = [s for s in sentences if s.part in _PARTS and pattern.search(s.text) and _is_of_this_study(s)]
            return sorted(found, key=lambda sentence: _PARTS.index(sentence.part))[:_MOST]
    return []


def _is_of_this_study(sentence: PlacedSentence) -> bool:
    return sentence.label != "introduction" and not is_background(sentence) and not _PLANNED.search(sentence.text)
