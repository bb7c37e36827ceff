"""Finding a reference list, which is neither the writer's prose nor a paper's content."""

import re
from collections.abc import Sequence

from storage.documents.document import Span

_HEADING = re.compile(
    r"(?:[\dIVX]+\.? )?(?:references?(?: list| cited)?|(?:works?|literature|sources?) (?:cited|consulted|used)|sources"
    r"|(?:selected )?bibliograph(?:y|ie)|citations"
    r"|referencias|références|bibliograf[ií]a|literatur|المراجع|参考文献) ?[:.]?",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?:|www\.|\bdoi\b|\bn\.d\.|\bpp?\. ?\d|\.(?:com|org|edu|gov)\b")
_APPENDIX = re.compile(r"(?i:appendi|supplementa|annex)|A\.?1? [A-Z][^.,]{2,80}$")
_NARRATIVE = re.compile(r"\b(?:is|are|was|were|that|this|these|we|it|they|has|have|because|should|would|which|not)\b")


def find_references(text: str, paragraphs: Sequence[Span]) -> tuple[int | None, int | None]:
    """Where the list starts, and where other text resumes. A heading alone cannot hide prose from the review."""
    lines = [text[p.start : p.end] for p in paragraphs]
    for at in reversed(range(1, len(lines))):
        if _HEADING.fullmatch(lines[at]) and any(_SOURCE.search(line) for line in lines[at + 1 : at + 6]):
            end = next((n for n in range(at + 1, len(lines)) if _resumes(lines[n])), None)
            if end != at + 1:
                return paragraphs[at].start, None if end is None else paragraphs[end].start
    return None, None


def _resumes(line: str) -> bool:
    narrative = len(_NARRATIVE.findall(line))
    is_prose = narrative >= 5 and narrative * 15 > line.count(" ")
    return is_prose or bool(_APPENDIX.match(line) and not _SOURCE.search(line))
