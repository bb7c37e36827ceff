"""What a student's own words say of a text: that it is a message, a part, a mistake, or not to be handed in."""

import re

from graphs.language.text import QUOTED

_LONGEST_LETTER, _LONGEST_NOTE = 500, 40  # words
ASKS_TO_BE_FORGOTTEN = re.compile(
    r"\W*(?:(?:hi|hello|please|(?:can|could|will|would) you|how (?:do|can) i|i want (?:you )?to)\W+)*(?:/?essay )?"
    r"(?:(?:forget|delete|erase|remove) (?:about )?(?:all )?(?:of )?"
    r"(?:me|everything|my (?:work|data|essays?|records?|account|information))|forget(?: all)?)(?:\W+please)?\W*",
    re.IGNORECASE,
)
BY_MISTAKE = re.compile(
    r"^\W*(undo|withdraw)\W*$|\b(withdraw|undo|take back) (it|this|that|my|the)\b|\bwrong (file|essay|draft|version)\b"
    r"|\bsent\b.{0,30}\bby (mistake|accident)",
    re.IGNORECASE,
)
_ABOUT_THE_WORK = re.compile(
    r"\b(?:(?:my|your|the|this) (?:essay|draft|review|marks?|grade|score|feedback|comments?|rubric|thesis|assignment"
    r"|deadline|word count)|you (?:said|say|gave|give|marked|wrote|mean|meant|explain|tell me))\b",
    re.IGNORECASE,
)
_THE_WORK = r"(?:it|this|(?:my|the|this) (?:essay|draft|story|assignment|work|paper|homework))"
_CANNOT = r"(?:can ?not|can'?t|(?:could|did|have|will) ?n[o']?t|won'?t|not (?:be|been) able to|unable to)"
# A letter can be the set task, so its manners tell nothing unless it is also about the writer's own late work.
_BUSINESS = (
    r"\b(?:ask(?:ing)? for|have|get|need|request(?:ing)?|give me|grant me) an? (?:\w+ )?extension\b(?! (?:of|to|cord))",
    r"\b(?:i|me)\b[^.!?]{0,30}\b(?:(?:few|couple(?: of)?|two|three) (?:more|extra) days|(?:more|extra) time"
    rf" (?:for|on|with|to \w+) {_THE_WORK})\b",
    rf"\bi\b[^.!?]{{0,30}}\b(?:(?:hand|turn)(?:ed|ing)? {_THE_WORK} in|have {_THE_WORK} (?:finished|done|ready))\b",
    rf"\bi (?:\w+ ){{0,2}}{_CANNOT} (?:\w+ )?(?:finish|submit|complete|start)\w* {_THE_WORK}\b",
    r"\b(?:sorry|apologi[sz]e) (?:to|for) (?:writ|bother|messag|email|troubl)\w*",
    rf"\b{_THE_WORK} (?:is|will be|is going to be) (?:\w+ ){{0,2}}(?:late|overdue)\b",
)
_MANNERS = (
    r"\A\W*(?:dear|hi|hello|hey|good (?:morning|afternoon|evening)|sorry|miss|sir)\b",
    r"\b(?:i(?:'?m| am) (?:\w+ )?sorry|i apologi[sz]e)\b",
    r"\b(?:let me know|(?:would|will) (?:that|it) be (?:ok|okay|all ?right|possible)|is (?:that|it) (?:ok|possible))",
    r"\b(?:i(?: would|'d) (?:be (?:\w+ )?grateful|(?:really )?appreciate)|(?:could|can|may) i (?:please|have|get))\b",
    r"\b(?:thank you|thanks|regards|sincerely|best wishes)\b[^\n]{0,60}(?:\n[^\n]{0,40}){0,3}\Z",
)
_CONFIDING = (
    r"\b(?:i (?:need|have|want(?:ed)?) to tell (?:you|someone)|can i tell you|who else to (?:tell|ask|talk))\b",
    r"\b(?:please (?:help|do ?n[o']?t tell)|can (?:you help|(?:i|we) talk)|this is ?n[o']?t my (?:essay|draft))\b",
)
_OF_BEING_TOLD = re.compile(
    r"\b(?:tell (?:any|no|some|my|them|him|her)\w*|(?:you|was|been) (?:tell|told)(?! me)|who (?:knows|else)|secret"
    r"|in trouble|i(?:'?m| am) (?:\w+ )?(?:fine|ok|okay|all ?right|safe|scared)|jok(?:e|ing)|mean (?:it|that)"
    r"|made (?:it|that) up)\b",
    re.IGNORECASE,
)
_PRACTICE = re.compile(
    r"\b(?:(?:just|only|is|it'?s) for practi[cs]e|for practi[cs]e only|^(?:just|only|for) practi[cs]e(?=\W*$)"
    r"|this(?: one)? is (?:just |only )?(?:a )?practi[cs]e(?! (?:of|that|which))"
    r"|(?:do ?n[o']?t|not to) (?:(?:hand|turn) (?:it|this|this one) in|(?:submit|count) (?:it|this))"
    r"|not (?:for (?:the|this|an|my) (?:assignment|class|course)|(?:a|my) (?:hand-?in|submission)))\b",
    re.IGNORECASE,
)
_PART = re.compile(
    r"\b(?:part|pt\.?) ?(?:[1-9]|one|two|three) ?(?:of|/) ?(?:[2-9]|two|three|four)\b"
    r"|^\W*[1-9] ?(?:of|/) ?[2-9]\W*$|^[(\[][1-9]/[2-9][)\]]|[(\[][1-9]/[2-9][)\]]$"
    r"|^\W*(?:continued|cont'?d)\W*$"
    r"|\b(?:here(?: is|'?s)|this is) the (?:(?:first|second|other) half|rest)(?: of (?:it|my \w+))?(?:[^\w ]|$)"
    r"|\brest (?:is )?(?:to follow|in (?:the|my) next message)",
    re.IGNORECASE,
)


def is_a_letter(text: str) -> bool:
    """Say whether a text is a letter to a teacher about work that is late."""
    if len(text.split()) > _LONGEST_LETTER:
        return False
    own = _unquoted(text)
    business = _signs(_BUSINESS, own)
    return business > 0 and business + _signs(_MANNERS, own) >= 3


def is_a_message(text: str) -> bool:
    """Say whether a text asks about the writer's work, or is a letter about it."""
    mentions = len(_ABOUT_THE_WORK.findall(_unquoted(text)))
    return mentions + ("?" in text) + text.endswith("?") >= 3 or is_a_letter(text)


def speaks_to_its_reader(text: str) -> bool:
    """Say whether a text greets or confides. It is loose, since it matters only once a concern has been raised."""
    own = _unquoted(text)
    return _signs((_MANNERS[0], *_CONFIDING), own) > 0 or _signs((*_MANNERS, *_BUSINESS), own) > 1


def may_answer_a_concern(text: str, *, is_long: bool) -> bool:
    """Say whether words that follow a concern speak of telling, or of how the writer is. It stands in for the model."""
    return bool(_OF_BEING_TOLD.search(_unquoted(text))) and (not is_long or speaks_to_its_reader(text))


def says_practice(text: str, *, pasted: bool) -> bool:
    """Say whether the note with an essay says that it is not to be handed in."""
    return any(map(_PRACTICE.search, _notes(text, pasted)))


def says_a_part(text: str, *, pasted: bool) -> bool:
    """Say whether the note with an essay says that it is one part of several."""
    ends = [text[:16], text[-16:]] if pasted else []  # a number may share a line with the essay
    numbered = any(re.search(r"\d", part[0]) for part in map(_PART.search, ends) if part)
    return numbered or any(map(_PART.search, _notes(text, pasted)))


def _notes(text: str, pasted: bool) -> list[str]:
    """Return all that is typed beside a file, or a short line before or after a paste."""
    lines = text.replace("’", "'").strip().splitlines()
    return [line for line in lines[:1] + lines[-1:] if len(line.split()) < _LONGEST_NOTE] if pasted else lines


def _unquoted(text: str) -> str:
    return QUOTED.sub("", text).replace("’", "'")


def _signs(patterns: tuple[str, ...], text: str) -> int:
    return sum(re.search(pattern, text, re.IGNORECASE) is not None for pattern in patterns)
