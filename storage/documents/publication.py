"""Which work a document is: its title, authors, year and DOI, from its first page and its file's properties."""

import re
import unicodedata

from pydantic import BaseModel

from storage.documents.document import Document

FRONT = 7000  # characters: a full first page
_BYLINE = 12  # paragraphs below the title in which its authors can stand

_MARKS = re.compile(r"\S*@\S+|\([^()]*\)|[\d*∗†‡§¶#✉⁰¹²³⁴-⁹ᵃ-ᶻ]+")
_DEGREE = re.compile(r"(?:Ph\.?D|M\.?D|M\.?Sc?|B\.?Sc|MPH|MBBS|DPhil|DrPH|RN|MA|MBA|FRCP|Jr)\.?")
_BETWEEN_NAMES = re.compile(r"[,;·•|&]|\band\b")
_PARTICLE = re.compile(r"(?:van|von|de[lnr]?|d[aiu]|d[ao]s|l[ae]|te[nr]|bin|al|el)|(?:d['’]|al-|el-)\w+")
_PLACE_OF_WORK = re.compile(
    r"\b(?:Universi\w+|Institut\w*|Department|School|College|Faculty|Hospital|Cent(?:re|er)|Laborator\w+|Labs?|Inc"
    r"|Research|Academy|Division|Foundation)\b"
)
_NO_NAME = re.compile(
    r"\b(?:The|An?(?= )|Of|For|In|On|From|With|Abstract|Introduction|Background|Summary|Keywords|Article|Study|Trial"
    r"|Review|Report|Analysis|Journal|Paper|Chapter|Access|Group|Authors?)\b"
)
_YEAR = r"(?<![\d./-])((?:19|20)\d\d)(?!\d)"
_DOI = re.compile(r"(?:doi\.\s?org/\s?|\bdoi:?\s*)(10\.\d{4,9}/\s?[^\s\"<>]+)", re.IGNORECASE)
_CITES_ITSELF = re.compile(r"(?:Citation|(?:Please |To |How to )?cite (?:this|as)[\w ]*):", re.IGNORECASE)
# The surest first. A paper is often received, accepted and even copyrighted in the year before it comes out.
_DATED = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"^{_CITES_ITSELF.pattern}.*?{_YEAR}",
        rf"\({_YEAR}\),? \d+[:(]|{_YEAR}; ?\d+[:(]",
        rf"\bPublished(?: online| on| in)?:? (?:\w+[ ,.]+){{0,2}}{_YEAR}",
        rf"^(?:In )?Proceedings of .{{0,150}}?{_YEAR}",
        rf"^arXiv:\S+ .{{0,30}}?{_YEAR}",
    )
]
_COPYRIGHT = re.compile(rf"(?:©|\bCopyright\b|^c(?= \d))\D{{0,30}}{_YEAR}", re.MULTILINE)


class Publication(BaseModel, frozen=True):
    """What a work says of itself. What it does not say is None, and is never guessed."""

    title: str = ""
    authors: list[str] | None = None  # each as it is printed, such as "Ana de la Cruz"
    year: int | None = None
    doi: str | None = None

    @property
    def short(self) -> str:
        """How running text cites it, such as "Cruz et al. 2021". It is empty if the authors are unknown."""
        names = [surname(author) for author in self.authors or []]
        who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        return f"{who} {self.year}" if who and self.year else who

    @property
    def byline(self) -> str:
        """What stands under its title, such as "Cruz et al. 2021, doi:10.1000/182"."""
        return ", ".join(filter(None, [self.short or str(self.year or ""), self.doi and f"doi:{self.doi}"]))


def publication_of(document: Document) -> Publication:
    """The document's title, authors, year and DOI."""
    end = min(document.pages[0].end, document.references_start or FRONT, FRONT)
    lines = [document.quote(paragraph) for paragraph in document.paragraphs if paragraph.start < end]
    return Publication(
        title=document.title,
        authors=_authors(document, lines) or None,
        year=_year(document.imprint, lines),
        doi=_doi(document.imprint, lines),
    )


def surname(name: str) -> str:
    """The last word of a name, with any particle before it, as in "van Dijk"."""
    words = name.split()
    first = next((at for at, word in enumerate(words) if at and _PARTICLE.fullmatch(word.lower())), -1)
    return " ".join(words[first:])


def _authors(document: Document, lines: list[str]) -> list[str]:
    """The names under the title, or the file's own list where that is fuller and the page bears it out.

    A file's author is often only its first, or whoever owned the computer.
    """
    title = _folded(document.title)
    at = next((at for at, line in enumerate(lines) if title and _folded(line) == title), -1)
    below = lines[at + 1 : at + 1 + _BYLINE]
    printed, page = _byline(below) if at >= 0 else [], f" {_folded(' '.join(below))} "
    declared = _declared(document.file_authors)
    borne_out = all(f" {_folded(surname(name))} " in page for name in declared)
    return declared if borne_out and len(declared) > len(printed) else printed


def _byline(lines: list[str]) -> list[str]:
    """The names that these lines open with. One alone could be a subtitle, so it needs a sign of being an author's."""
    names: list[str] = []
    for at, line in enumerate(lines):
        if found := _names(re.sub(r"^(?:[Bb]y|Authors?):? ", "", line)):
            signed = line != found[0] or any(_PLACE_OF_WORK.search(near) for near in lines[at + 1 : at + 2])
            names += found if names or signed else []
        elif names and _PLACE_OF_WORK.search(line) and len(line) < 200 and "@" in "".join(lines[at : at + 2]):
            continue  # each author can have a block, with an address
        elif names and re.fullmatch(r"\S+@\S+", line):
            continue
        elif names or at or line.endswith(".") or line.lower() == "abstract":
            break
    return list(dict.fromkeys(names))


def _declared(field: str) -> list[str]:
    """The names in a file's properties, which can be written "Cruz, Ana; Roy, Tom"."""
    parts = [part.split(",") for part in field.split(";")]
    turned = all(len(part) == 2 for part in parts) and not _names(field)
    return _names(";".join(f"{given} {family}" for family, given in parts) if turned else field)


def _names(line: str) -> list[str]:
    """The names in a line that holds nothing else, apart from their marks and degrees."""
    if _PLACE_OF_WORK.search(line) or re.search(_YEAR, line):
        return []
    parts = [" ".join(part.split()) for part in _BETWEEN_NAMES.split(_MARKS.sub(",", line))]
    names = [part for part in parts if len(part) > 1 and not _DEGREE.fullmatch(part)]
    return names if all(map(_is_name, names)) else []


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if not _PARTICLE.fullmatch(word)]
    is_written_so = all(word[0].isupper() and re.fullmatch(r"[\w.'’-]+", word) for word in words)
    whole = [word for word in words if len(word.strip(".")) > 1 and "." not in word]
    return is_written_so and len(words) > 1 and 0 < len(whole) <= 4 and not _NO_NAME.search(text.title())


def _year(imprint: str, lines: list[str]) -> int | None:
    notices = "\n".join([imprint, *(line for line in lines if _is_notice(line))])
    found = [*(pattern.search(notices) for pattern in _DATED), re.search(_YEAR, imprint), _COPYRIGHT.search(notices)]
    return next((int(match[match.lastindex or 0]) for match in found if match), None)


def _doi(imprint: str, lines: list[str]) -> str | None:
    """The work's own DOI. One in a sentence is that of its data, or of a work that it cites."""
    for line in [*imprint.splitlines(), *filter(_is_notice, lines)]:
        if (found := _DOI.search(line)) and not re.search(r"\b(?:data|code|supplement\w*)\b.*:\s", line[:40], re.I):
            doi = found[1].replace(" ", "").rstrip(".,;")
            return doi[:-1] if doi.count(")") > doi.count("(") else doi
    return None


def _is_notice(line: str) -> bool:
    """Whether a paragraph is the publisher's, and no sentence of the work."""
    opening = r"(?:©|Copyright\b|Received\b|Published\b|Proceedings of)"
    is_sentence = len(re.findall(r"(?<!\S)[a-z]{2,}(?!\S)", line)) > 4
    return bool(_CITES_ITSELF.match(line) or re.match(opening, line)) or not is_sentence


def _folded(text: str) -> str:
    """The text's words in plain small letters, without accents or the marks that hang on names."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W\d]+", plain))
