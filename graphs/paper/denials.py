"""Whether a sentence denies what it seems to say of two names. A denied relationship is left out of the graph."""

import re
from collections.abc import Sequence
from itertools import pairwise

from graphs.paper.vocabulary import EFFECTS, relation_of
from storage.documents import Span
from storage.text.negation import NEGATION

_ONE, _OTHER = "\x01", "\x02"  # stand for the two names, so that no word inside a name is taken for a denial


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_DENIAL = _any_case(
    rf"(?:{NEGATION.pattern})(?!-)|\b(?:lacks?|lacked|un(?:related|affected|changed)"
    r"|(?:fail\w*|unable|yet|declined|impossible) to|(?:untrue|false|wrong|incorrect|myth|unlikely) (?:that|to))\b(?!-)"
)
_NO_DENIAL = _any_case(
    r"\bnot (?:only|just|merely|surprising\w*|least)|\bno (?:fewer|less|more) than|\bno (?:doubt|surprise)|\bno\. ?\d"
    r"|\b(?:or|if) not\b|\bwith (?:no|and without|or without)\b"
)
_ASIDE = re.compile(rf"\([^(){_ONE}{_OTHER}]*\)|, (?:which|who|although|though|while)\b[^,{_ONE}{_OTHER}]*,")
_OPENING = _any_case(
    r"^(?:although|though|while|whereas|since|because|as|when|if|with|despite|given|even|for|to)\b"
    rf"[^,{_ONE}]*,"
)
_NEW_CLAUSE = _any_case(
    rf";|\b(?:but|whereas|while|although|though|because|yet(?! to| been))\b|, (?:so|which|instead)\b"
    rf"|, and (?=(?:the )?{_ONE})|\band (?=(?:we|it|they|is|are|was|were|has|have|can|still|also|instead|thus)\b)"
)
_SET_APART = _any_case(
    rf"\b(?:unlike|without|instead of|rather than|except(?: for| on)?) (?:[\w-]+ ){{0,2}}[{_ONE}{_OTHER}]"
)
_DENIED_AFTER = _any_case(
    rf"{_OTHER}(?: (?!that|which|and|when|where|if)[\w-]+){{0,3}} (?:(?:is|was|are|were|has|have|did|do|does|could)"
    r"(?: not\b(?! only)|n['’]t| never| un(?:true|related)| false| (?:non-?|in)significant))"
)
_DOING = (
    r"(?:(?:pre-?|re-?|fine-?)?(?:train|tun)|evaluat|test|us|appl[iy]c?|compar|runn|report|includ|assess|measur|giv)"
)
_NOT_DONE = _any_case(
    r"\b(?:avoid(?:s|ed)?|skip(?:s|ped)?|omit(?:s|ted)?|forg(?:o|oes|one)|for[e]?went|postponed?|defer(?:s|red)?"
    rf"|ruled? out)(?: the| any)? (?:{_DOING}(?:ing|(?:at)?ions?)\b|{_ONE} from)"
    r"|\b(?:refrain|abstain)\w* from|\b(?:decided?|opt(?:ed)?) against|\bstop(?:ped)? short of"
    r"|\b(?:refus|neglect|plan|intend|hop)(?:e?s?|n?ed) to\b|\bremains? to be\b"
)
# What was done instead: "we avoid tuning by training X on Y", "we leave Z to future work and train X on Y".
_INSTEAD = _any_case(rf"(?:\bby|(?:(?<=work)|(?<=research)),? and) (?={_DOING})")
_PUT_OFF = _any_case(
    r"\b(?:(?:for|to|in|as) (?:a |our )?(?:future|later) (?:work|research|stud)|in (?:the )?future,"
    r"|future (?:work|research|studies) (?:will|should|could|may|might|includes?)"
    r"|(?:beyond|outside|out of) (?:\w+ )?scope)"
    rf"|{_OTHER} (?:is|was|are|were|has been) (?:omitted|skipped|avoided|postponed|deferred|abandoned)"
)
_AFTERTHOUGHT = _any_case(rf"(?:,| and) (?:and )?(?:leav|left|defer|plan|hop|intend)[^{_OTHER}]*$")


def is_denied(text: str, sentence: Span, wording: str, source: Sequence[Span], target: Sequence[Span]) -> bool:
    """Says whether a sentence denies a relationship. `source` and `target` are where the two names stand in it."""
    kind, _ = relation_of(wording)
    if kind in EFFECTS:  # the model has checked it
        return False
    if _DENIAL.search(wording.replace("_", " ")):
        return True
    places = sorted((span.start, span.end, end) for end, spans in enumerate((source, target)) for span in spans)
    return any(
        _denies(f"{text[sentence.start : a]}{_ONE}{text[b:c]}{_OTHER}{text[d : sentence.end]}", kind)
        for (a, b, one), (c, d, other) in pairwise(places)
        if one != other
    )


def _denies(sentence: str, kind: str) -> bool:
    sentence = _OPENING.sub("", _NO_DENIAL.sub("", _ASIDE.sub("", sentence)))
    before, _, after = sentence.partition(_OTHER)
    clause = _NEW_CLAUSE.split(before)[-1]
    deed = _INSTEAD.split(clause)[-1]
    return bool(
        _DENIAL.search(clause)
        or _NOT_DONE.search(deed)
        or _PUT_OFF.search(f"{deed}{_OTHER}{_AFTERTHOUGHT.sub('', _NEW_CLAUSE.split(after)[0])}")
        or (_ONE in clause and _DENIED_AFTER.search(sentence))
        or (kind != "compared with" and _SET_APART.search(sentence))
    )
