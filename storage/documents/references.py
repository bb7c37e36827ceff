"""Finding a reference list, which is neither the writer's prose nor a paper's content."""

import re
from collections.abc import Sequence

from storage.documents.document import BlockKind, Span

_TITLES = (
    r"references?(?: list| cited| page)?|list of (?:references|sources)|sources|citations"
    r"|(?:works?|literature|sources?) (?:cited|consulted|used)|(?:select(?:ed)? |annotated )?bibliograph(?:y|ie)"
    r"|(?:primary|secondary) (?:sources|texts|works)|further reading|references and (?:notes|bibliography)"
    r"|referencias|références|bibliograf[ií]a|literatur|المراجع|参考文献"
)
_HEADING = re.compile(rf"[#*_ ]*(?:[\dIVX]+(?:\.\d)?\.? )?(?:{_TITLES}) ?[:.]?[*_]*:?", re.IGNORECASE)
NOTES_HEADING = re.compile(r"[#*_ ]*(?:end ?|foot ?)?notes:?[*_]*:?", re.IGNORECASE)
LABEL = re.compile(
    r"(?:\[\^?(\d{1,3})\][:.]? ?|\(?(\d{1,3})(?:[.)] ?| |(?=[A-Z][a-z]|[\"“]))(?=[^\d\s])|([¹²³⁰⁴-⁹]{1,3})\.? ?)"
)
PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
DATE_OR_ADDRESS = re.compile(
    r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?:|www\.|\bdoi\b|\bn\.d\.|\bpp?\. ?\d|\.(?:com|org|edu|gov)\b"
)
APPENDIX = re.compile(r"(?i:appendi|supplementa|annex)|A\.?1? [A-Z][^.,]{2,80}$")
_NARRATIVE = re.compile(r"\b(?:is|are|was|were|that|this|these|we|it|they|has|have|because|should|would|which|not)\b")
_QUOTED = re.compile(r"[\"“‘][^\"“”]{1,300}[\"”’]")
IBID = re.compile(r"(?i)\b(?:ibid|op\. ?cit|loc\. ?cit)\b|^id(?:em|\.)")
_OPENS_WITH_A_NAME = re.compile(
    r"(?:(?:See|Cf\.|Quoted in|Compare)(?: also)? )?(?:[\"“‘]|https?:|www\."
    r"|(?:(?:[^\W\da-z][\w'’.-]*|and|&|et al\.?|of|for|the|v[ao]n|de[rn]?|d[aiu]|l[ae]) ?){1,12}+"
    r"(?:[,(]|(?<=\.)|(?<=\. )|\d))"
)
_ENDS_WITH_A_PAGE = re.compile(r"[,:.\"”’] ?(?:pp?\. ?|chap\. )?[\divx]+(?:[-–]\d+)?\.?$")
PUBLISHED = re.compile(
    r"\([^()]*[:,] [^()]*\d{4}\)|\d \(\w* ?\d{4}\)|[\"”’] .{0,200}\b\d{4}\b|\b(?:vol|no|pp)\. ?\d|https?://|\bdoi\b"
    r"|\d{4}; ?\d|\b[A-Z]\.,? \(\d{4}[^()]{0,20}\)[.,]? \S|\b(?:Press|Books|Publishing),? \d{4}"
)
_DATED_TITLE = re.compile(r"^[^()]{3,200}\. \((?:\d{4}[a-z]?|n\.d\.)\)\. [^.]+")
_LONGEST_ENTRY = 700


def find_references(text: str, paragraphs: Sequence[Span], kinds: Sequence[BlockKind]) -> tuple[int | None, int | None]:
    """Where the list starts, and where other text resumes. A heading alone cannot hide prose from the review."""
    lines = [text[p.start : p.end] for p in paragraphs]
    start = end = None
    for at in reversed(range(1, len(lines))):
        if (
            is_heading(lines[at])
            and kinds[at] != BlockKind.CONTENTS
            and any(DATE_OR_ADDRESS.search(line) for line in lines[at + 1 : at + 6])
        ):
            after = range(at + 1, len(lines))
            stop = next((n for n in after if _resumes(lines[n], lines[at + 1]) or _heads_prose(lines, kinds, n)), None)
            if start is not None and stop != end:
                break
            if stop != at + 1:  # a list in several parts starts at the first
                start, end = at, stop
    start = _unheaded(lines) if start is None else start
    return None if start is None else paragraphs[start].start, None if end is None else paragraphs[end].start


def is_heading(line: str) -> bool:
    """Whether this line is a reference list's heading."""
    return bool(_HEADING.fullmatch(line))


def is_citation(line: str) -> bool:
    """Whether these words only say where something was published, as an entry or most notes do."""
    if len(line) > _LONGEST_ENTRY or len(_NARRATIVE.findall(_QUOTED.sub("", line))) > 1:
        return False
    located = DATE_OR_ADDRESS.search(line) or _ENDS_WITH_A_PAGE.search(line)
    return bool(IBID.search(line[:60]) or (located and _OPENS_WITH_A_NAME.match(line)))


def is_full_citation(line: str) -> bool:
    """Whether this is a citation with marks of publication, which no list of dates or of steps has."""
    return is_citation(line) and bool(PUBLISHED.search(line) or IBID.search(line))


def label_number(label: re.Match[str]) -> int:
    return int((label[1] or label[2] or label[3]).translate(PLAIN_DIGITS))


def _unheaded(lines: Sequence[str]) -> int | None:
    """The first of the entries that close a text with no heading. Numbered lines are notes, unless in brackets."""
    start = len(lines)
    while start > 1 and is_citation(re.sub(r"^\[\d+\] ?", "", lines[start - 1])):
        start -= 1
    run = [re.sub(r"^\[\d+\] ?", "", line) for line in lines[start:]]
    if sum(map(is_full_citation, run)) < 2 or any(map(IBID.search, run)) or NOTES_HEADING.fullmatch(lines[start - 1]):
        return None
    return start


def _resumes(line: str, first: str) -> bool:
    """Whether this line ends the list. Markdown's footnotes do, unless they are its entries from the `first`."""
    return is_prose(line) or opens_a_section(line) or (line.startswith("[^") and not first.startswith("[^"))


def _heads_prose(lines: Sequence[str], kinds: Sequence[BlockKind], at: int) -> bool:
    """Whether this is a heading such as "Funding", with a sentence under it and not more entries."""
    if kinds[at] != BlockKind.HEADING or is_heading(lines[at]) or DATE_OR_ADDRESS.search(lines[at]):
        return False
    below = "".join(lines[at + 1 : at + 2])
    is_a_sentence = bool(_NARRATIVE.search(below)) or not DATE_OR_ADDRESS.search(below)
    return is_a_sentence and not any(map(is_full_citation, lines[at + 1 : at + 4]))


def is_prose(line: str, least: int = 5) -> bool:
    """Whether the line has at `least` so many words that sentences have and entries lack, outside a dated title."""
    narrative = len(_NARRATIVE.findall(_DATED_TITLE.sub("", line)))
    return not least or (narrative >= least and narrative * 15 > line.count(" "))


def opens_a_section(line: str) -> bool:
    return bool(NOTES_HEADING.fullmatch(line) or (APPENDIX.match(line) and not DATE_OR_ADDRESS.search(line)))
