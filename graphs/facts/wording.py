"""What the words around a figure say that it is: a change, the size of one, a rate, or the date of an event."""

import re

from storage.text.stems import stems

_DOWN = (
    r"fell|fall(?:s|en|ing)?|drop(?:s|ped|ping)?|cut(?:s|ting)?|down|s[au]nk|shr[aiu]nk\w*"
    r"|(?:declin|decreas|reduc|halv|lowere|plung|plummet|slump|dwindl|slowe)\w*"
)
_UP = r"rose|ris(?:es?|en|ing)|grew|grow\w*|up|(?:increas|rais|climb|jump|soar|surg[ei]|expand|doubl|tripl|trebl)\w*"
_CHANGES = rf"\b(?:(?P<down>{_DOWN})|{_UP}|went|gone|goes|(?:chang|mov|shift|improv|worsen)\w*)"
_BETWEEN = r"(?: (?!rang|var[iy]|any|and |but |from |by |to )[\w'’%-]+){0,6}"
_HEDGE = r"(?:(?:about|around|roughly|approximately|nearly|almost|some|over|only|just|at least|\w+ than) )?"
_FROM = re.compile(rf"{_CHANGES}{_BETWEEN}(?: by [^ ]+(?: \w+)?)?,? from {_HEDGE}$", re.IGNORECASE)
_BY = re.compile(rf"{_CHANGES}(?:{_BETWEEN} by| of)? {_HEDGE}$", re.IGNORECASE)
_THAN = re.compile(r"(?: \w+){0,2} (?:more|less|fewer|higher|lower)\b")
_REACH = 100

_PERIOD = re.compile(
    r"\b(?:an?|per|each|every) (minute|hour|day|week|month|year|annum)\b|\b(hour|dai|week|month|year)ly|\b(annual)"
)
_SAME_PERIOD = {"annum": "year", "annual": "year", "dai": "day"}

_CLAUSE_END = re.compile(r";|, (?:and|but|which|when|while)\b| (?:and|but) (?=(?:it|they|was|were|\w+ed)\b)")
_EVENT = re.compile(
    r"\b(?:[a-z]{2,}ed|beg[aiu]ns?|starts?|ends?|built|born|fell|won|lost|left|met|sold|bought|became|broke|sank"
    r"|wrote|written|took|came)\b"
)
_SAME_EVENT = [
    frozenset(stems(words))
    for words in (
        "began begun begin started commenced broke launched",
        "completed finished built constructed erected",
        "ended finished concluded ceased",
        "founded established created formed",
        "happened occurred took",
        "wrote written",
    )
]


def leads_a_change(text: str, at: int) -> re.Match[str] | None:
    """The words before `at` that make a change of it, as "fell from" does and "ranges from" does not.

    Their group `down` is set for a fall.
    """
    return _FROM.search(text, max(at - _REACH, 0), at)


def is_a_difference(text: str, start: int, end: int) -> bool:
    """Whether a figure is the size of a change, as in "fell by 18" or "18 fewer", and not the level reached."""
    return bool(_BY.search(text, max(start - _REACH, 0), start) or _THAN.match(text, end))


def periods(text: str) -> set[str]:
    return {_SAME_PERIOD.get(word, word) for word in map("".join, _PERIOD.findall(text))}


def tells_of_the_event(other: str, text: str, at: int) -> bool:
    """Whether `other` has the verbs of the clause around a date. When a thing began is not when it was finished."""
    clause = _CLAUSE_END.split(text[:at])[-1] + _CLAUSE_END.split(text[at:])[0]
    told = set(stems(other))
    return set(stems(" ".join(_EVENT.findall(clause)))) <= told.union(*(same for same in _SAME_EVENT if same & told))
