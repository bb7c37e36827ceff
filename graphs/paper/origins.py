"""Whether a sentence tells of the paper's own work or of cited work, where its place and wording make that plain."""

import re

from graphs.paper.paper_text import PaperText
from graphs.paper.result import Origin
from graphs.paper.sections import Part, outline

_AUTHORS = re.compile(r"\b(?:[Ww]e|[Oo]urs?|[Tt]his (?:paper|study|article))\b")
_CITES = re.compile(r"\bet al\b|\b(?:19|20)\d\d[a-z]?[);]|\[\d+(?:[,–-] ?\d+)*\]")


def origins(paper: PaperText) -> dict[int, Origin]:
    """Returns each sentence's origin by its number, for relationships that no model has judged."""
    return {
        sentence.number: _origin(paper.document.quote(sentence), paragraph.part)
        for paragraph in outline(paper)
        for sentence in paragraph.sentences
    }


def _origin(text: str, part: Part) -> Origin:
    speaks = _AUTHORS.search(text)
    if _CITES.search(text):  # beside "we", or in a method, a citation is as often for a tool that the authors used
        return "cited" if not speaks and part in ("introduction", "others", "discussion") else "unknown"
    if speaks:
        return "own"
    if part == "others":
        return "cited"
    return "own" if part in ("results", "conclusion") else "unknown"
