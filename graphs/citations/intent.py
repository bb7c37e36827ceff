"""Whether something that matches no entry was meant as a citation, as "(Paris, 2015)" and "Dracula (1897)" are not."""

import re

from graphs.citations.citations import Citation, Form
from graphs.citations.entries import GROUP, NAME, PARTICLE
from graphs.citations.signals import REPORTS
from graphs.citations.trail import Trail
from storage.text.frequencies import word_counts
from storage.text.words import word_set

BETWEEN = r"(?:(?:\w+ly|also|even|later|then|thus|therefore|however,?|first|further|both|ha(?:s|ve|d)|do(?:es)? not) )"
_SPEAKS = re.compile(rf",? {BETWEEN}{{0,2}}{REPORTS}\b")
_IS_DESCRIBED = re.compile(r",? (?:is|was|were|are|remains|became|stars|won|which|an?|the|by)\b")
_CREDITED = re.compile(
    r"(?i)\b(?:according to|(?:\w+ed|shown|study|work|research|report|review) by|(?:work|findings|words|view) of"
    r"|see|following) (?:the )?$"
)
_A_THING = re.compile(
    r"(?i)(?:\b(?:the|an?|his|her|their|novel|film|book|play|poem|essay|album|in|of|hurricane|storm|such as)"
    r"|['’]s|\bvs?\.?),? $"
)
_OPENER = re.compile(
    r"^(?:\w+, (?!.*(?: and | & ))|(?:As|While|Although|But|And|Yet|The|For|Like|Unlike|Both|When|Since|Even|Later) )"
)
_SCHOLAR = re.compile(
    rf"[Aa]ccording to (?:{NAME} )?(?P<a>{NAME}),|\b(?P<b>{NAME})(?: et al\.)? {BETWEEN}?"
    r"(?:argues?|contends?|concludes?|reports?|found|estimates?|observes?|notes?|writes?|maintains?|points? out)\b"
)
_STUDIED_SINCE = 1950  # an older name and year is more often a work than its author
_NOT_AUTHORS = word_set("act agreement accord treaty protocol convention amendment war crisis games olympics case")
_PLACES = word_set("""
    africa america amsterdam argentina asia athens australia barcelona beijing berlin boston brazil britain brussels
    california canada chernobyl chicago chile china copenhagen cuba denmark egypt england europe finland france
    fukushima geneva germany glasgow greece haiti hiroshima india iran iraq ireland italy japan katrina kenya korea
    kyoto london madrid mexico montreal moscow netherlands nigeria norway oslo paris poland rio rome russia rwanda
    scotland seoul singapore spain stockholm sweden sydney syria texas tokyo toronto uk ukraine usa versailles vienna
    vietnam wales
""")


def is_meant(trail: Trail, citation: Citation) -> bool:
    names, lead = citation.names, trail.body[max(citation.span.start - 5, 0) : citation.span.start]
    if names[-1] in _NOT_AUTHORS or _PLACES.issuperset(names) or re.search(r"\bvs?\b", lead + citation.who):
        return False
    if citation.form == Form.NARRATIVE:
        return _is_an_author(trail.body, citation)
    if citation.form == Form.DATED or "et al" in citation.who:
        return True
    if trail.body[max(citation.span.start - 2, 0)] in '"”' and citation.has_page:
        return True
    closes = re.match(r"[.,;:)]|\n|$| (?:and|but)\b", trail.body[citation.span.end : citation.span.end + 5])
    rare = not citation.who.isupper() and len(names) == 1 and names[0] not in word_counts()
    return bool(closes) and (citation.has_page or rare)


def author_in(citation: Citation) -> str:
    """Without the word that opens its sentence, whose capital made it look like a name."""
    return _OPENER.sub("", citation.who)


def scholar_behind(trail: Trail, page: Citation) -> str:
    """The one whom a bare page's sentence credits. A novel's characters argue too, but are named more often."""
    found = _SCHOLAR.search(trail.body, trail.essay.sentence_at(page.span.start).start, page.span.start)
    name = (found["a"] or found["b"]) if found else ""
    common = re.search(rf"\b{re.escape(name.lower())}\b", trail.body) or name in ("He", "She", "They", "It", "One")
    return name if name and not common and trail.body.count(name) <= 2 else ""


def _is_an_author(body: str, citation: Citation) -> bool:
    span, author = citation.span, author_in(citation)
    before = body[max(span.start - 30, 0) : span.start]
    if citation.has_page or "et al" in author or _CREDITED.search(before):
        return True
    speaks = _SPEAKS.match(body, span.end) or re.search(r"['’]s? \(", body[span.start : span.end])
    acts = min(citation.years, default=_STUDIED_SINCE) >= _STUDIED_SINCE and not _IS_DESCRIBED.match(body, span.end)
    if re.search(rf"\b(?:{GROUP})\b", author) or (author.isupper() and author.isalpha()):
        return bool(speaks or (acts and not author.isupper()))
    if _A_THING.search(before) or _A_THING.search(citation.who.rpartition(" ")[0].partition(" ")[0] + " "):
        return False
    surname = re.fullmatch(rf"(?:(?i:{PARTICLE}) )*{NAME}", author) and not re.search(r"\d", author)
    return bool(speaks or re.search(rf"{NAME} (?:and|&) {NAME}$", author) or (surname and acts))
