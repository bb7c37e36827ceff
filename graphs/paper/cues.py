"""The few wordings by which a sentence plainly says that it is a paper's question, method, finding or limitation."""

import re
from collections.abc import Mapping

from graphs.paper.result import Role
from graphs.paper.sections import PlacedSentence


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})", re.IGNORECASE)


_WORK = r"(?:paper|study|work|article|research|trial|review|analysis|essay|report|project|experiment|letter|thesis)"
_THIS = rf"(?:this|the (?:present|current)|our) (?:[\w-]+ ){{0,2}}?{_WORK}"
_IN_PASSING = r"(?:\w+ly|also|then|first|further|thus|therefore|here|now|have|instead|however|by contrast)"
_WE = rf"(?:we|(?-i:I)|{_THIS})(?:,? {_IN_PASSING},?){{0,2}} "
OWN = _any(r"(?:we|our|(?-i:I) [a-z]+|my)\b", _THIS, "here,", "the proposed")

# The first that fits.
_WORDINGS: Mapping[Role, re.Pattern[str]] = {
    "limitation": _any(
        r"(?:limitations?|caveats?|weakness(?:es)?) (?:of|to) (?:our|this|the (?:present|current)) [\w -]{1,30}? "
        r"(?:is|are|was|were|includes?)\b",
        r"(?:a|one|another|main|major) (?:limitation|caveat) (?:is|was)\b",
        rf"{_THIS} (?:is|was) limited by",
        r"we (?:cannot|could not|were unable to) (?:rule out|infer|establish|exclude|generali)",
    ),
    "finding": _any(
        rf"{_WE}(?:f(?:i|ou)nd|show|demonstrate|conclude|argue|contend)(?:s|e?d)?(?:,? {_IN_PASSING},?)? that",
        rf"{_WE}found\b|(?:my|our) (?:\w+ )?(?:argument|thesis|claim) is that|(?-i:I) argue,",
        r"(?:our|these|the|experimental|^) ?(?:results|findings|experiments)\b[^.;,]{0,70}? "
        r"(?:show|showed|suggest|indicate|demonstrate|reveal)\b",
    ),
    "question": _any(
        r"(?:our|the) (?:\w+ )?(?:aim|goal|objective|purpose)(?: of [\w -]{1,40})? (?:is|was) to",
        rf"{_WE}(?:aim|s(?:eek|ought)|set out|ask|hypothesi[sz]|\w+ (?:whether|how|why)\b)",
        rf"{_THIS} (?:investigat|examin|explor)",
    ),
    "method": _any(rf"{_WE}(?:propos|introduc|randomi[sz]|recruit|survey|interview|conduct|collect)", "^drawing on"),
}
_LABELS: Mapping[str, Role] = {"aim": "question", "method": "method", "results": "finding", "limitations": "limitation"}
_OTHERS = re.compile(
    r"\bet al\b|\[\d+(?:[,–-] ?\d+)*\]|\([^()]*[A-Z][^()]*,? (?:19|20)\d\d[a-z]?[);,]|[a-z] \((?:19|20)\d\d[a-z]?[),]"
)
_HEARSAY = _any(
    r"(?:previous|prior|earlier|recent|past|other|existing|many|several|some|their) (?:\w+ )?"
    r"(?:work|stud|research|trial|finding|result|author|method|approach|model|report|review|experiment)",
    r"(?:recently|previously|according to|and colleagues)\b",
)
_LEANS = re.compile(
    rf"\b(?:this|these|those|such|they|them|the (?:former|latter))\b(?! {_WORK})|^(?:it|both|that)\b|\b(?:Table|Fig)",
    re.IGNORECASE,
)


def role_of(sentence: PlacedSentence) -> Role | None:
    """Returns the role that a sentence's label in a structured abstract gives it, or else its plain wording."""
    if sentence.part == "abstract" and sentence.label in _LABELS:
        return _LABELS[sentence.label]
    roles = (role for role, wording in _WORDINGS.items() if wording.search(sentence.text))
    return None if is_background(sentence) else next(roles, None)


def is_background(sentence: PlacedSentence) -> bool:
    """Says whether a sentence tells of other people's work: it cites or reports some before any of the paper's own."""
    marks = [found.start() for cue in (_OTHERS, _HEARSAY) if (found := cue.search(sentence.text))]
    if own := OWN.search(sentence.text):
        return bool(marks) and min(marks) < own.start()
    return bool(marks) or sentence.part == "others"


def stands_alone(sentence: PlacedSentence) -> bool:
    """Says whether a sentence points at nothing outside itself."""
    return not _LEANS.search(sentence.text)
