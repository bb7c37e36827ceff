"""Reading the citations in an essay's text, in any common style. Nothing here knows what the list holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from graphs.citations.entries import NAME, PARTICLE, YEAR
from graphs.citations.words import name_words
from storage.documents import Span
from storage.documents.references import PLAIN_DIGITS
from storage.text.words import word_set

_WORD = rf"(?:(?:{PARTICLE} ){{0,2}}(?:[A-Z]\. ?){{0,3}}{NAME}|U\.[SKN]\.)"
NAMES = rf"{_WORD}(?:(?:,? (?:and|&) |, | (?:of |for |on |the ){{0,2}}){_WORD}){{0,9}}(?:,? et\.? al\.?)?"
_TITLE = r"[\"“‘'][^\"“”]{2,90}[\"”’']"
_DATE = rf"(?:(?:{YEAR}/|\[{YEAR}\] )?{YEAR}[a-z]?(?![\d–-])|n\. ?d\.?(?:-[a-z])?|no date|in press|forthcoming)"
_DATES = rf"{_DATE}(?:[,;] ?{_DATE})*"
_PAGES = r"(?:\d{1,4}|[ivx]{1,6})(?:(?:[-–]|, )\d{1,4})*f{0,2}"
_PART = r"(?:pp?|paras?|pars?|ch|chap|sec|ll?)\.? ?|(?:pages?|lines?|paragraph|chapter|slide) "
_LEAD = r"(?:(?i:see(?: also)?|e\.g\.|cf\.|also|but see|for example|for a review|adapted from|from|in|source:),? )*"
SECOND_HAND = re.compile(r"(?i)\b(?:(?:cited|quoted|qtd\.?) (?:in|by)) ")

_BRACKETS = re.compile(r"\(([^()\n]{1,400})\)")
_AUTHOR_DATE = re.compile(rf"(?P<who>{NAMES}|{_TITLE})(?: \[\w+\])?,? (?P<when>{_DATES})(?P<where>[,:] ?.{{1,60}})?")
_AUTHOR_PAGE = re.compile(
    rf"(?P<who>{NAMES}|{_TITLE})(?:, (?:{_TITLE}|[A-Z][\w’' ]{{1,40}}?))?(?P<where>,? (?:{_PART})?{_PAGES})?"
)
_DATE_ALONE = re.compile(rf"(?P<when>{_DATES})(?P<where>[,:] ?.{{1,60}})?")
_PLACE_ALONE = re.compile(rf"(?:{_PART})?{_PAGES}(?:, emphasis \w+)?|(?i:ibid).*|.*\b\d+[.:]\d+[\d.:–-]*")
_NAMED_BEFORE = re.compile(
    rf"(?<![\w'’-])(?P<who>{NAMES})(?P<more> and (?:\w+ )?(?:colleagues|others|co-?workers))?(?:['’]s?)? ?$"
)
_NUMBERS = r"\d{1,3}(?: ?[-–,;] ?\d{1,3})*"
_NUMBERED = re.compile(rf"\[\^?({_NUMBERS})(?:[,:] ?(?:{_PART}|[A-Z])[^\]\n]{{1,25}})?\](?: ?[-–] ?\[(\d{{1,3}})\])?")
_RAISED = re.compile(r"(?:(?<=[.,;:!?\"”’)%])|(?<=[^\W\d]{4})|(?<=\d{4}))⁽?([¹²³⁰⁴-⁹]+(?:[,⁻–-] ?[¹²³⁰⁴-⁹]+)*)⁾?")
_FLATTENED = re.compile(r"(?:(?<=[a-z]{2}[.,;!?])|(?<=[.,!?][\"”’]))(\d{1,2}(?:[,–-]\d{1,2})*)(?= |$)", re.MULTILINE)
_IN_WORDS = re.compile(r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty) $")
_REACH = 160
# With a number or a year, these are no author.
_LABELS = word_set("""
    act age aged appendix apollo article book born box chapter circa class died day equation est established exhibit
    experiment fig figure form founded grade group level model number page paragraph part phase question room route
    scene season section since stage stanza step study table type unit version volume week year january february march
    april may june july august september october november december spring summer autumn fall winter jan feb mar apr jun
    jul aug sep sept oct nov dec ad bc bce ce usd eur gbp covid canto episode highway proposition psalm sonnet title
    top track verse windows
""")


class Form(Enum):
    DATED = auto()  # (Roy, 2019)
    NARRATIVE = auto()  # Roy (2019)
    PAGED = auto()  # (Roy 12), or just (Roy)
    PLACE = auto()  # (p. 12), or a year with no name beside it
    NUMBERED = auto()  # [3]
    RAISED = auto()  # ³, also as a plain digit after a full stop


@dataclass(frozen=True)
class Citation:
    span: Span
    form: Form
    who: str = ""
    years: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    has_page: bool = False

    @property
    def names(self) -> list[str]:
        return name_words(self.who)


def read_citations(text: str) -> list[Citation]:
    """Returns everything that has the form of a citation, in order.

    Whether "(Paris, 1919)" is one depends on the rest of the essay.
    """
    found = [citation for brackets in _BRACKETS.finditer(text) for citation in _in_brackets(text, brackets)]
    for pattern, form in ((_NUMBERED, Form.NUMBERED), (_RAISED, Form.RAISED), (_FLATTENED, Form.RAISED)):
        for mark in pattern.finditer(text):
            numbers = _numbers("-".join(filter(None, mark.groups())))
            # A number that opens a line is a label, unless it is all of the line, as under a figure.
            is_alone = form == Form.NUMBERED and text[mark.end() : mark.end() + 1] in ("\n", "")
            if numbers and mark.start() and (text[mark.start() - 1] != "\n" or is_alone):
                found.append(Citation(Span(start=mark.start(), end=mark.end()), form, numbers=numbers))
    return sorted(found, key=lambda citation: citation.span.start)


def without_citations(text: str) -> str:
    """Returns the text without its citations' brackets and marks, whose figures claim nothing.

    An author who is named in the sentence stays.
    """
    for pattern in (_NUMBERED, _RAISED):
        text = pattern.sub("\0", text)
    return re.sub(r" ?\0(?:,? ?\0)*", "", _BRACKETS.sub(lambda b: "\0" if re.search(r"\d", b[1]) else b[0], text))


def _in_brackets(text: str, brackets: re.Match[str]) -> Iterator[Citation]:
    """Yields the citations in one pair of round brackets."""
    whole = Span(start=brackets.start(), end=brackets.end())
    if alone := _DATE_ALONE.fullmatch(brackets[1]):
        years, paged = _years(alone["when"]), bool(alone["where"])
        named = _NAMED_BEFORE.search(text, max(whole.start - _REACH, 0), whole.start)
        if named and not SECOND_HAND.search(brackets[1]):
            span, who = Span(start=named.start(), end=whole.end), named["who"] + " et al." * bool(named["more"])
            yield Citation(span, Form.NARRATIVE, who, years, has_page=paged)
            return
        if not SECOND_HAND.search(brackets[1]):
            yield Citation(whole, Form.PLACE, years=years, has_page=paged)
            return
    if _IN_WORDS.search(text, max(whole.start - 12, 0), whole.start) and brackets[1].isdigit():
        return
    parts = list(re.finditer(r"[^; ][^;]*", brackets[1]))
    for part in parts:
        start = brackets.start(1) + part.start()
        span = whole if len(parts) == 1 else Span(start=start, end=start + len(part[0]))
        if citation := _read(span, re.sub(rf"^{_LEAD}", "", SECOND_HAND.split(part[0])[-1]).strip()):
            yield citation


def _read(span: Span, words: str) -> Citation | None:
    """Returns the citation that these words from within brackets make, if they make one."""
    if "personal communication" in words:  # which no list holds
        return Citation(span, Form.PLACE, has_page=True)
    if found := _AUTHOR_DATE.fullmatch(words) or _AUTHOR_PAGE.fullmatch(words):
        if _LABELS.issuperset(name_words(found["who"])) and not re.match(rf"{NAME}, {YEAR}", words):
            return Citation(span, Form.PLACE, has_page=True) if re.match("(?i)pa|act|stanza|chap", words) else None
        years = _years(when) if (when := found.groupdict().get("when")) else ()
        return Citation(span, Form.DATED if when else Form.PAGED, found["who"], years, has_page=bool(found["where"]))
    if _PLACE_ALONE.fullmatch(words) or re.fullmatch(_NUMBERS, words):
        return Citation(
            span, Form.PLACE, numbers=_numbers(words) if re.fullmatch(_NUMBERS, words) else (), has_page=True
        )
    # A shape that no style has, as in "(bell hooks, 1994)" or an address: something is cited, but it is not clear what.
    if re.search(rf"\w,? {YEAR}[a-z]?(?:$|[,:])|https?:|www\.|\.(?:com|org|gov|edu)\b|\bpp?\. ?\d", words):
        return Citation(span, Form.PLACE, years=_years(words), has_page=not _years(words) or "," in words)
    return None


def _years(dates: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(YEAR, dates)))


def _numbers(marks: str) -> tuple[int, ...]:
    """Returns the numbers that marks such as "2, 4-6" stand for, and none for an interval such as "0, 1"."""
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", marks.translate(PLAIN_DIGITS)):
        numbers += range(int(first[:4]), min(int((last or first)[:4]), int(first[:4]) + 50) + 1)
    return () if 0 in numbers else tuple(numbers)
