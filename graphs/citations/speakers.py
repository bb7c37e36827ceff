"""Whether a sentence gives a quotation to a source. Sharing a sentence with a citation does not."""

import re

from graphs.citations.in_text import NAMES
from graphs.citations.signal_phrases import ADVERB, NO_SOURCE, SAYS

_AUTHOR = (
    rf"(?P<who>{NAMES}(?: and (?:\w+ )?colleagues)?(?:['’]s?)?"
    r"(?: ?[(\[][^()\[\]]{1,40}[)\]]|[¹²³⁰⁴-⁹][,⁻¹²³⁰⁴-⁹]*)?)"
)
_CLAUSE = r"(?P<clause>(?:\s[\w'’-]+){0,10})[,:]?\s*[\"“‘']?$"
_BEFORE = [
    re.compile(rf"{_AUTHOR} {ADVERB}{{0,2}}(?:(?:goes|went) on to )?{SAYS}{_CLAUSE}"),
    re.compile(rf"(?:[Aa]ccording to|[Ii]n the words of|\bFor) (?:the )?{_AUTHOR},{_CLAUSE}"),
    re.compile(rf"\b[Ii]n {_AUTHOR} (?:own )?(?:words|view),{_CLAUSE}"),
]
_AFTER = [
    re.compile(rf"[\"”’'],? (?:as )?{_AUTHOR} {ADVERB}?{SAYS}(?=[,.;]| \()"),
    re.compile(rf"[\"”’'],? (?:{SAYS}|according to) {_AUTHOR}"),
]
_ANOTHER_VOICE = re.compile(
    rf"\b(?:{SAYS}|(?:and|but|while|whereas|although|who|against|idea|belief|view|myth|notion)\b)"
)
_CLOSING = r"[\"”’']?(?:,? (?:and|or) [\"“][^\"“”]+[\"”])*"
_AT_ONCE = re.compile(rf"{_CLOSING}[.,;]? ?\(?")
_AFTER_A_PHRASE = re.compile(rf"{_CLOSING} (?:in|of|for|to|on|at|by|with|from|during|among)(?: [\w'’-]+){{1,5}}\.? ?")
_REACH = 200


def citation_closes(before: str, gap: str, citation: str, exact: bool) -> bool:
    """Returns whether the citation belongs to the quotation that `gap` parts it from.

    An `exact` citation, which is a page or a note, may also come at the end of the clause.
    """
    if re.match(r"(?i)\(?(?:see|cf|but see|compare)\b", citation):
        return False
    return bool(_AT_ONCE.fullmatch(gap) or (exact and _AFTER_A_PHRASE.fullmatch(gap) and not NO_SOURCE.search(before)))


def speaker_of(text: str, start: int, opens: int, closes: int) -> tuple[int, int] | None:
    """Returns where a sentence from `start` names the speaker of the words from `opens` to `closes`, if it does."""
    for pattern in _BEFORE:
        found = pattern.search(text, max(start, opens - _REACH), opens)
        if found and not (_ANOTHER_VOICE.search(found["clause"]) or NO_SOURCE.search(found["clause"])):
            return found.span("who")
    return next((found.span("who") for pattern in _AFTER if (found := pattern.match(text, closes))), None)
