"""Reading a reference list into entries."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from storage.documents import Document, Span
from storage.documents.references import LABEL, is_heading, label_number

PARTICLE = r"(?:v[ao]n|de[lrns]?|d[aiou]s?|della|l[ae]|ter|ten|bin|ibn|al|el|zu)"
_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩА-Я]"
NAME = rf"(?:(?:d['’]|al-|el-)?{_CAPITAL}[\w'’-]*)"
YEAR = r"(?:1[5-9]|20)\d\d"

_SURNAME = rf"(?:(?i:{PARTICLE}) ){{0,2}}(?!{_CAPITAL}[., ]|Jr\b){NAME}"
_INITIAL = rf"{_CAPITAL}[hu]?\.(?:-?{_CAPITAL}\.)*"
_INITIALS = rf"(?:{_INITIAL}(?: {_INITIAL})*|{_CAPITAL}{{1,3}}\b\.?)"
_NAME_ENDS = r"(?=[,.:;]| \(| and | & | et |$)"
GROUP = (
    r"Academy|Administration|Agency|Association|Authority|Bank|Board|Bureau|Cent(?:er|re)s?|Clinic|College|Commission"
    r"|Committee|Company|Corporation|Council|Department|Forum|Foundation|Fund|Government|Group|Institut\w+|Library"
    r"|International|Ministry|Museum|National|Nations|Network|News|Office|Organi[sz]ation|Panel|Program\w*|Project"
    r"|Research|Service|Society|Statistics|Trust|Union|University|World"
)
# The first of these that fits gives the first author.
_FIRST_AUTHOR = [
    re.compile(pattern)
    for pattern in (
        rf"(?=(?:[\w'’&-]+ |[A-Z.]+ ){{0,7}}(?:{GROUP})\b)"
        r"(?P<group>(?:[A-Z]\.[A-Z.]+ )?[^.,(\[\d\"“]{8,100}?)(?= ?[.,(\[\d])",
        rf"(?:{_INITIAL}[ -]?)+(?:{NAME} (?:{_INITIAL} )*(?={_SURNAME}{_NAME_ENDS}))?(?P<name>{_SURNAME})",  # N. Roy
        rf"(?P<name>{_SURNAME}|[a-z]+)(?: Jr\.)? ?,",  # Roy, Nina
        rf"(?P<name>{_SURNAME}(?: {_SURNAME}){{1,2}}), "
        rf"(?:{_INITIALS}(?! ?{NAME}{_NAME_ENDS})|{NAME}(?:\.|, and| \(\d))",
        rf"{NAME}(?: {NAME})? (?:{_INITIAL} ?)+(?P<name>{_SURNAME}){_NAME_ENDS}",  # Nina K. Roy
        rf"(?P<name>{_SURNAME}(?: {_SURNAME})??) {_INITIALS}(?!\w)",  # Roy NK
        rf"(?P<group>{NAME}(?: {NAME}){{1,3}})\. \((?:\d|n\.d)",
        rf"(?:{NAME} ){{1,2}}?(?P<name>{_SURNAME}){_NAME_ENDS}",  # Nina Roy
        r"(?P<group>[^.,(\"“:]{2,100}?)(?= ?[.,(:])",
    )
]
_MORE_AUTHORS = re.compile(rf"(?:[,;]? ?(?:{_INITIAL}|and\b|&|et al\.?|eds?\.|{PARTICLE} |{NAME}))*")
_MORE_AFTER_INITIALS = re.compile(rf"(?:,? (?:and |& )?(?:{_INITIAL}[ -]?)+{_SURNAME}|,? et al\.?)*")
_SAME_AUTHOR = re.compile(r"[-–—_⸺⸻]{2,}|[—⸺⸻](?=[.,])")
_BULLET = re.compile(r"[-*•●○◦▪■–] ")
_DATED = re.compile(
    rf"\((?:[\w.]+ ){{0,2}}(?:{YEAR}/)?({YEAR})[a-z]?(?:[,/ ][^()]{{0,25}})?\)|\((?:n\. ?d\.?|no date)\)"
)
_YEAR = re.compile(rf"(?<![\d–/-])(?<!pp\. )({YEAR})[a-z]?(?![\d–]|-\d{{3}}|\.\d)")
_NO_DATE = re.compile(
    r"(?i:https?://|www\.|doi:? ?10\.|arxiv:|isbn:? ?)\S+|(?i:accessed|retrieved|viewed|\bcited|Web\.)\b.{0,25}?\d{4}"
)
_DOI = re.compile(r"\b10\.\d{4,9}(?:/|%2[Ff]) ?[^\s\"“”]+")
_TITLE = re.compile(r"[\"“](.{3,300}?)[,.]?[\"”]|(?<!\w)[‘'](.{3,300}?)[,.]?[’'](?!\w)")
_OPENS = re.compile(
    rf"{_SURNAME}(?: {_SURNAME})?, (?:{_INITIAL}|{NAME}(?: {NAME})?(?:\.|, (?:and|et)))|{_SAME_AUTHOR.pattern}"
    rf"|[^.()\d]{{2,80}}\.? \((?:{YEAR}|n\.d)"
)
_CLOSED = re.compile(r"(?:(?<!\b[A-Z])\.[\"”’]?|[)\]\d/]|https?://\S+)$")
_BREAK = re.compile(r"(?:(?<!\b[A-Z])\.|https?://\S+) ")
_LONGEST = 1500  # characters of an entry that are read


class Entry(Span, frozen=True):
    text: str
    author: str = ""  # the first one's surname, or a group's name
    year: int | None = None
    title: str = ""
    doi: str = ""
    number: int | None = None
    background: bool = False  # it is listed as read, and need not be cited


def read_entries(essay: Document) -> list[Entry]:
    """Returns the entries of the essay's reference list, in order."""
    entries: list[Entry] = []
    for span, background in _pieces(essay):
        entry = read_entry(essay.quote(span), entries[-1].author if entries else "")
        if entry.year or entry.number or re.search(r"[.,].*[.,]|https?:|www\.", entry.text):
            entries.append(entry.model_copy(update={"start": span.start, "end": span.end, "background": background}))
    return entries


def read_entry(text: str, author_above: str = "") -> Entry:
    """Returns the parts of one entry. A dash in the author's place stands for `author_above`."""
    label = LABEL.match(text)
    opening = label or _BULLET.match(text)
    words = text[opening.end() if opening else 0 :][:_LONGEST].replace("*", "").strip()
    author, rest = _author(words, author_above)
    doi = _DOI.search(words)
    return Entry(
        start=0,
        end=len(text),
        text=text,
        author=author,
        year=_year(words),
        title=_title(words, rest),
        doi=bare_doi(doi[0]) if doi else "",
        number=label_number(label) if label else None,
    )


def years_in(text: str) -> list[int]:
    """Returns the years that could date a work, and so none from an address, a range of pages or the day of a visit."""
    words = _NO_DATE.sub(" ", text)
    return [int(year) for year in _YEAR.findall(re.sub(rf"(?<=\d{{4}})/(?={YEAR})", " ", words))]


def bare_doi(text: str) -> str:
    """Returns the DOI without the punctuation of the sentence around it. A DOI can hold brackets of its own."""
    doi = unquote(text).replace(" ", "").partition("?")[0].rstrip(".,;:")
    while doi[-1] in ")]>" and sum(map(doi.count, ")]>")) > sum(map(doi.count, "([<")):
        doi = doi[:-1].rstrip(".,;:")
    return doi


def _author(words: str, above: str) -> tuple[str, str]:
    """Returns the first author, and the text that follows all the authors."""
    if same := _SAME_AUTHOR.match(words):
        return above, words[same.end() :]
    if not re.match(r"[\"“‘']|https?:|www\.", words):
        for pattern in _FIRST_AUTHOR:
            if found := pattern.match(words):
                others = _MORE_AFTER_INITIALS if re.match(_INITIAL, words) else _MORE_AUTHORS
                more = found.lastgroup == "name" and others.match(words, found.end("name"))
                return found[found.lastgroup or 0].strip(), words[more.end() if more else found.end() :]
    return "", words


def _year(words: str) -> int | None:
    dated = _DATED.search(words)
    years = years_in(_TITLE.sub('""', words)) or years_in(words)
    # In an author and date style the year stands alone, before the title.
    early = re.match(rf"[^\"“:\d]*?[.,] ({YEAR})[a-z]?[.,:] ", words)
    if early and not (dated and dated.start() < early.start(1)):
        return int(early[1])
    if dated:
        return int(dated[1]) if dated[1] else None
    return years[-1] if years else None


def _title(words: str, after_authors: str) -> str:
    rest = re.sub(rf"^[.,:; ]*(?:\([Ee]ds?\.\)[., ]*)?(?:{_DATED.pattern}|{YEAR}[a-z]?)?[.,:; ]*", "", after_authors)
    if quoted := _TITLE.match(rest) or _TITLE.match(words):
        return quoted[1] or quoted[2]
    if (
        rest[:1].islower() or words[: len(words) - len(rest)].rstrip()[-1:].isalpha()
    ):  # its first words passed for names
        rest = re.split(r"[.,] ", words[: len(words) - len(rest)])[-1] + rest
    return re.split(r"(?<!\b[A-Z])(?<!\bvs)\.(?: |$)|(?<=[?!]) | [(\[]|https?:", rest)[0].strip("_, ")


def _pieces(essay: Document) -> Iterator[tuple[Span, bool]]:
    """Yields a span for each entry, however a file broke or joined their lines, and whether it is only background."""
    listed, noted = essay.references, {note.start for note in essay.notes}
    lines = [p for p in essay.paragraphs if listed and p.overlaps(listed) and p.start not in noted]
    prose = {span.end: span.start for span in essay.annotations}
    headings = [essay.quote(line).casefold() for line in lines if is_heading(essay.quote(line))]
    has_own_list = any("reference" in heading or "cited" in heading for heading in headings)
    parts: list[tuple[list[Span], bool]] = [([], False)]
    for line in lines:
        text, spans = essay.quote(line), parts[-1][0]
        if line.end in prose:
            spans += [Span(start=line.start, end=prose[line.end] - 1)] * (prose[line.end] > line.start)
            parts.append(([], False))
        elif is_heading(text):
            wider = has_own_list and re.match(r"(?i)\W*bibliog", text)
            parts.append(([], bool(wider or re.search("(?i)consulted|further|select|annotated", text))))
        elif spans and _carries_on(essay.quote(spans[-1]), text):
            spans[-1] = Span(start=spans[-1].start, end=line.end)
        else:
            spans.append(line)
    for spans, background in parts:
        yield from ((piece, background or bool(prose)) for span in spans for piece in _parted(essay.text, span))


def _carries_on(above: str, line: str) -> bool:
    """Returns whether the line is the rest of the entry above it."""
    label, last = LABEL.match(line), LABEL.match(above)
    if last:
        return not (label and 0 <= label_number(label) - label_number(last) < 10)
    if _BULLET.match(line) or len(above) > _LONGEST:
        return False
    if re.match(r"https?:|www\.|doi\b", line):
        return not re.search(r"https?:|www\.", above)
    if above.endswith((",", "&", " and", ":")):
        return True
    if _OPENS.match(line):
        return False
    return not _CLOSED.search(above) or not (
        re.match(rf"{_CAPITAL}|[\"“‘']|\w+, ", line) and re.search(r"\.\W? .*\w", line)
    )


def _parted(text: str, span: Span) -> Iterator[Span]:
    """Yields each of the entries that a file ran together in one line."""
    starts = [span.start]
    for gap in _BREAK.finditer(text, span.start, span.end):
        last, label = LABEL.match(text, starts[-1]), LABEL.match(text, gap.end(), span.end)
        if last:
            opens = label and label_number(label) == label_number(last) + 1 and not text[label.end()].islower()
        else:
            sides = text[starts[-1] : gap.start()][-_LONGEST:], text[gap.end() : span.end][:_LONGEST]
            opens = _opens_surely(*sides)
        if opens:
            starts.append(gap.end())
    for start, end in pairwise([*starts, span.end + 1]):
        yield Span(start=start, end=end - 1)


def _opens_surely(before: str, after: str) -> bool:
    """Returns whether a new entry surely starts between these two parts of a line.

    Editors and places of publication look like authors too, so both sides must have a year.
    """
    return bool(
        re.match(rf"(?!In ){_SURNAME}, (?:{_INITIAL}(?!:)|{NAME}(?: {NAME})?(?:\. |, (?:and|et) ))", after)
        and years_in(before)
        and years_in(after)
    )
