"""Which part of a paper each sentence of its prose stands in."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from graphs.paper.reading import Reading
from storage.documents import Sentence

Part = Literal[
    "abstract", "introduction", "others", "method", "results", "discussion", "conclusion", "limitations", "body", "back"
]

_LONGEST_HEADING = 10  # words
_SHORTEST_ABSTRACT = 250  # characters, for one with no heading
_LONGEST_ABSTRACT = 3500
# The first that fits. A heading that none fits is a subsection, unless its number says otherwise.
_HEADINGS: dict[Part, str] = {
    "abstract": r"^(?:a ?b ?s ?t ?r ?a ?c ?t|executive summary)$",
    "back": r"^(?:acknowledg|appendi|supplement|funding|author|competing|conflicts? of|declarations?|abbreviations)",
    "conclusion": r"\bconclu|^summary(?: and .*)?$|^final remarks|^future (?:work|directions)",
    "limitations": r"\b(?:limitations?|caveats|threats to validity|weaknesses|shortcomings)\b",
    "introduction": r"^(?:introduction|motivation)\b|^(?:aims?|objectives?|purpose)$|^(?:this|the (?:present"
    r"|current)) (?:study|research)$",
    "others": r"\b(?:related|previous|prior) (?:works?|research|studies)|^(?:literature|background|theoretical)",
    "results": r"\b(?:results?|findings)\b",
    "discussion": r"\b(?:discussion|implications)\b",
    "method": r"\b(?:methods?|methodology|approach)$|^(?:participants|procedures?|(?:study|research) design)\b",
    "body": r"^(?:experiment|evaluation|data|models?$|proposed)",
}
_NUMBER = re.compile(r"(?:(?P<top>\d{1,2}|[IVX]+)\.?|\d{1,2}(?:\.\d+)+\.?) +")
_LABEL = re.compile(
    r"(?:(?P<abstract>abstract)|(?P<introduction>background|context|importance|introduction)"
    r"|(?P<aim>aims?|objectives?|purpose|research questions?)|(?P<results>(?:main )?(?:results?|findings))"
    r"|(?P<method>(?:materials and )?method(?:s|ology)?|design[\w/, ]{0,30})|(?P<limitations>limitations?)"
    r"|(?P<conclusion>conclusions?(?: and \w+)?|interpretation))(?: ?[:—]\s*|\.\s*| [–-] )",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"(?:Table|Fig(?:ure|\.)?) ?\d+(?:[:.]| [A-Z])")


class Placed(NamedTuple):
    sentence: Sentence  # without a label in front of it
    text: str
    part: Part
    label: str  # what a structured abstract, or a heading that runs into its paragraph, files it under


def placed(reading: Reading) -> Iterator[Placed]:
    """The sentences of prose, without captions and the title block."""
    document, prose = reading.document, {sentence.number for sentence in reading.prose}
    paragraphs = [list(run) for _, run in groupby(reading.sentences, lambda sentence: sentence.paragraph)]
    texts = [reading.text[paragraph[0].start : paragraph[-1].end] for paragraph in paragraphs]
    part: Part | None = None
    label, abstract, introduced = "", 0, False
    for at, (paragraph, text) in enumerate(zip(paragraphs, texts, strict=True)):
        opened = _opened(text, texts[at + 1 : at + 4]) if text != document.title else None
        if document.references_end and paragraph[0].start >= document.references_end:
            part = "back"
        elif opened and (part or opened != "back"):  # a title block names the authors too
            # A structured abstract's labels can have a line each. It ends where they start again.
            said = _LABEL.fullmatch(f"{text.rstrip(':')}:") if part == "abstract" else None
            if said and (not abstract or (label and said.lastgroup != "introduction")):
                label = said.lastgroup or ""
                continue
            # Medical journals call the introduction "Background".
            part = "introduction" if opened == "others" and not introduced else opened
            label, introduced = "", introduced or part != "abstract"
            continue
        if _CAPTION.match(text) or not any(sentence.number in prose for sentence in paragraph):
            continue
        if part is None and (len(text) >= _SHORTEST_ABSTRACT or _LABEL.match(text)) and text.endswith("."):
            part = "abstract"
        elif part == "abstract" and abstract > (_LONGEST_ABSTRACT if label else _LONGEST_ABSTRACT / 4):
            part = "body"
        if part == "abstract":
            abstract += len(text)
        else:
            label = ""
        for sentence in paragraph:
            start = sentence.start
            if said := _LABEL.match(reading.text, start, sentence.end):
                label, start = "" if said.lastgroup == "abstract" else said.lastgroup or "", said.end()
            if sentence.number in prose and start < sentence.end:
                trimmed = sentence.model_copy(update={"start": start})
                yield Placed(trimmed, document.quote(trimmed), part or "body", label)


def _opened(text: str, following: list[str]) -> Part | None:
    """The part that this line is the heading of. A table's cell can read like one, but no prose follows it."""
    number = _NUMBER.match(text)
    words = text[number.end() if number else 0 :].rstrip(":")
    if len(words.split()) > _LONGEST_HEADING or not words[:1].isupper() or words.endswith((".", ",")):
        return None
    if _CAPTION.match(words) or not any(len(later) > 100 or later.endswith(".") for later in following):
        return None
    named = (part for part, pattern in _HEADINGS.items() if re.search(pattern, words.lower()))
    return next(named, "body" if number and number["top"] and not re.search(r"\d", words) else None)
