"""Which part of a paper each paragraph and sentence stands in."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, takewhile
from typing import Literal, NamedTuple

from graphs.paper.paper_text import PaperText
from storage.documents import BlockKind, Sentence

Part = Literal[
    "abstract", "introduction", "others", "method", "results", "discussion", "conclusion", "limitations", "body", "back"
]

_LONGEST_HEADING = 10  # words
_SHORTEST_ABSTRACT = 200  # characters, for one with no heading
_LONG_ABSTRACT, _LONGEST_ABSTRACT = 900, 3500  # past these it ends with no heading: a plain one, a structured one
_SHORTEST_PARAGRAPH = 60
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
    r"(?:(?P<abstract>abstract)|(?P<introduction>(?:background|context|importance|introduction)(?:(?: and |/)\w+)?)"
    r"|(?P<aim>aims?|objectives?|purpose|research questions?)|(?P<results>(?:main )?(?:results?|findings))"
    r"|(?P<mixed>method\w*(?: and |/)(?:principal )?(?:findings|results)|results and \w+|trial registration|funding)"
    r"|(?P<method>(?:(?:\w+ ){0,2}(?:and|&) |\w+/)methods?|method(?:s|ology)?(?: and \w+)?"
    r"|(?:study )?design[\w/, ]{0,30}|participants|procedures?)"
    r"|(?P<limitations>limitations?)"
    r"|(?P<conclusion>conclusions?(?:(?: and |/)\w+)?|interpretation))(?: ?[:—]\s*|\.\s*| [–-] )",
    re.IGNORECASE,
)
_AFTER_ABSTRACT = re.compile(r"(?:key ?words|index terms|trial registration)\b", re.IGNORECASE)
_CAPTION = re.compile(r"(?:Table|Fig(?:ure|\.)?) ?\d+(?:[:.]| [A-Z])")
_APART = (BlockKind.TABLE, BlockKind.CAPTION, BlockKind.CODE, BlockKind.NOTE)


class Paragraph(NamedTuple):
    sentences: list[Sentence]
    heading: str  # of its section, and of its subsection
    part: Part
    label: str  # what a structured abstract files it under
    is_prose: bool  # not a table, a caption or a credit


class PlacedSentence(NamedTuple):
    sentence: Sentence  # without a label in front of it
    text: str
    part: Part
    label: str


def outline(paper: PaperText) -> Iterator[Paragraph]:
    """Yields every paragraph but the headings, with the part of the paper that it stands in."""
    document, prose = paper.document, {sentence.number for sentence in paper.prose}
    paragraphs = [list(run) for _, run in groupby(paper.sentences, lambda sentence: sentence.paragraph)]
    texts = [paper.text[paragraph[0].start : paragraph[-1].end] for paragraph in paragraphs]
    part: Part | None = None
    label = section = subsection = ""
    abstract, introduced = 0, False
    for at, (sentences, text) in enumerate(zip(paragraphs, texts, strict=True)):
        heads = (text != document.title or bool(_label_of(text))) and _is_heading(text, texts[at + 1 : at + 4])
        opened = _part_opened_by(text) if heads else None
        if document.references_end and sentences[0].start >= document.references_end:
            part, section, opened = "back", "", None
        # A structured abstract's labels can have a line each. It ends after its conclusion, or where they start again.
        said = _label_of(text) if heads else ""
        if not part and heads and (text.lower() == "summary" or _opens_a_structured_abstract(texts[at:])):
            part, label = "abstract", said
        elif heads and part == "abstract" and _is_still_a_label(said, label, abstract, opened):
            label = said or "other"
        elif heads and part == "abstract" and label == "conclusion" and not opened:
            part, label, section = "body", "", text
        elif opened and (part or opened != "back"):  # a title block names the authors too
            part = "introduction" if opened == "others" and not introduced else opened  # as "Background" often is
            label, section, subsection, introduced = "", text, "", introduced or part != "abstract"
        elif heads and part and len(texts[at + 1]) > _SHORTEST_PARAGRAPH:
            subsection = text
        else:
            is_apart = document.kind_at(sentences[0].start) in _APART or _CAPTION.match(text)
            is_prose = not is_apart and any(sentence.number in prose for sentence in sentences)
            labelled = _LABEL.match(text)
            if part == "abstract" and abstract and _AFTER_ABSTRACT.match(text):
                part, label, section = "body", "", ""
            if is_prose and not part and text.endswith(".") and (len(text) >= _SHORTEST_ABSTRACT or labelled):
                part = "abstract"
            elif part == "abstract" and abstract > (_LONGEST_ABSTRACT if label or labelled else _LONG_ABSTRACT):
                part, label, section = "body", "", ""
            abstract += len(text) * (is_prose and part == "abstract")
            yield Paragraph(sentences, f"{section} {subsection}".strip(), part or "body", label, is_prose)


def placed_sentences(paper: PaperText) -> Iterator[PlacedSentence]:
    """Yields the sentences of prose. A label such as "Results:" holds to the end of its paragraph."""
    prose = {sentence.number for sentence in paper.prose}
    for sentences, _, part, label, is_prose in outline(paper):
        for sentence in sentences if is_prose else ():
            start = sentence.start
            if said := _LABEL.match(paper.text, start, sentence.end):
                label, start = "" if said.lastgroup == "abstract" else said.lastgroup or "", said.end()
            if sentence.number in prose and start < sentence.end:
                trimmed = sentence.model_copy(update={"start": start})
                yield PlacedSentence(trimmed, paper.document.quote(trimmed), part, label)


def _label_of(heading: str) -> str:
    said = _LABEL.fullmatch(f"{heading.rstrip(':')}:")
    return said.lastgroup or "" if said else ""


def _opens_a_structured_abstract(texts: list[str]) -> bool:
    """Says whether these paragraphs go from a background or an aim to a conclusion in the space of an abstract."""
    lengths = accumulate(map(len, texts))
    within = takewhile(lambda entry: entry[1] <= _LONGEST_ABSTRACT, zip(texts, lengths, strict=True))
    return _label_of(texts[0]) in ("introduction", "aim") and any(_label_of(text) == "conclusion" for text, _ in within)


def _is_still_a_label(said: str, last: str, length: int, opened: Part | None) -> bool:
    """Says whether a heading belongs to the abstract, which has so many characters and was last labelled `last`."""
    if not length:
        return bool(said)
    starts_again = said == "introduction" and last != "aim"
    return last not in ("", "conclusion") and not starts_again and bool(said or not opened)


def _is_heading(text: str, following: list[str]) -> bool:
    """Says whether a paragraph is a heading. A table's cell can read like one, but no prose follows it."""
    words = text[number.end() :] if (number := _NUMBER.match(text)) else text
    if len(words.split()) > _LONGEST_HEADING or not words[:1].isupper() or words.endswith((".", ",")):
        return False
    return not _CAPTION.match(words) and any(len(later) > 100 or later.endswith(".") for later in following)


def _part_opened_by(heading: str) -> Part | None:
    number = _NUMBER.match(heading)
    words = heading[number.end() if number else 0 :].rstrip(":").lower()
    named = (part for part, pattern in _HEADINGS.items() if re.search(pattern, words))
    return next(named, "body" if number and number["top"] and not re.search(r"\d", words) else None)
