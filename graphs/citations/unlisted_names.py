"""Whether a name that matches no entry was surely meant as a citation, as "Dracula (1897)" and "(NGOs)" are not."""

import re

from graphs.citations.in_text import Citation, Form
from graphs.citations.signal_phrases import ADVERB, RESEARCHES

_RESEARCHES = re.compile(rf",? {ADVERB}{{0,2}}{RESEARCHES}")
_CREDITED = re.compile(r"(?i)\b(?:according to|(?:study|research|report|review|survey|article|paper) by) (?:the )?$")
_ENDS_A_CLAUSE = re.compile(r"[.,;:)\n]|$")
_OPENER = re.compile(
    r"^(?:\w+, (?!.*(?: and | & ))|(?:As|While|Although|But|And|Yet|The|For|Like|Unlike|Both|When|Since|Even|Later) )"
)


def is_meant(body: str, citation: Citation) -> bool:
    """Returns whether the words around this name in the essay's body show that it is a cited author."""
    span = citation.span
    before = body[max(span.start - 30, 0) : span.start]
    if "et al" in citation.who:
        return True
    if citation.form == Form.NARRATIVE:
        return bool(citation.has_page or _CREDITED.search(before) or _RESEARCHES.match(body, span.end))
    closes_a_quotation, ends_a_clause = before.endswith(('" ', "” ")), bool(_ENDS_A_CLAUSE.match(body, span.end))
    if citation.form == Form.DATED:
        return closes_a_quotation or ends_a_clause or citation.has_page or bool(re.search(" & | and ", citation.who))
    return citation.has_page and (closes_a_quotation or ends_a_clause)


def may_be_no_source(body: str, citation: Citation) -> bool:
    """Returns whether this is only a name and a year in brackets, as a place and a date are too: "(Paris, 2015)"."""
    if citation.form != Form.DATED or citation.has_page:
        return False
    span = citation.span
    is_quoted = body[max(span.start - 2, 0) : span.start] in ('" ', "” ")
    return not (is_quoted or re.search(r"et al| & |cited in", body[span.start : span.end]))


def author_in(citation: Citation) -> str:
    """Returns the cited name without the word that opens its sentence, whose capital made it look like a name."""
    return _OPENER.sub("", citation.who)
