"""Telling a published paper from a student's essay, which can have an abstract and references too."""

import re

from storage.documents import Document

FRONT = 6000  # characters: about the first page
_ABSTRACT = re.compile(r"^\W*(?:Abstract|ABSTRACT|A B S T R A C T)\b", re.MULTILINE)
_IMPRINT = re.compile(
    r"\barXiv:\s?\d{4}\.\d{4}|\bdoi(?:\.org/|:? ?)10\.\d{4}|Proceedings of|©|Creative Commons|\bISSN\b|\bPreprint\b"
    r"|\b(?:Received|Accepted|Published)(?: online)?:? \w+ \w+,? \d{4}|Corresponding author|Correspondence:",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[\w}]@[\w-]+\.\w")
_AFFILIATION = re.compile(r"\b(?:Universit\w+|Institute?|Laborator\w+|Department of|Research|Hospital)\b")
_SECTION = re.compile(
    r"^(?:[\dIVX]+\.? )?(related work|(?:materials and )?methods?|experiments?|results|discussion|acknowledge?ments?)\b"
    r".{0,30}$",
    re.IGNORECASE | re.MULTILINE,
)
_COURSEWORK = re.compile(
    r"\b(?:in this essay|this essay (?:will|argues)|student (?:id|number|name)|word count:|due date|submitted by)"
    r"|^(?:instructor|teacher|tutor|course|class|module|assignment)\s*:|^(?-i:[A-Z]{2,4} ?\d{3}):",
    re.IGNORECASE | re.MULTILINE,
)


def looks_like_paper(document: Document) -> bool:
    """Says whether a document has a sign of publication on its first page, and the build of a paper behind it."""
    front = document.text[: min(FRONT, document.references_start or FRONT)]
    if _COURSEWORK.search(front):
        return False
    published = bool(_IMPRINT.search(front)) + bool(_ADDRESS.search(front) and _AFFILIATION.search(front))
    sections = {heading.lower() for heading in _SECTION.findall(document.text)}
    build = bool(_ABSTRACT.search(front)) + (len(sections) >= 2) + (document.references_start is not None)
    numbered_article = build == 3 and len(re.findall(r"\bet al\b|\[\d+\]", document.text)) >= 30 and len(sections) >= 3
    return (published > 0 and build >= 2) or numbered_article
