"""Raw characters to tidy lines, with the writer's words unchanged."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from storage.documents.document import CELL_BREAK

PAGE = "\f"  # where a page starts, between a parser and `segment`
LIST_ITEM = re.compile(r"(?:[-*•●○◦▪■–]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\]|\[\^\d+\]:)\s")
_SENTENCE_END = re.compile(r"[.!?:…。！？؟۔।][\"”’')\]»」]*[\d¹²³⁰⁴-⁹]{0,2}$")

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile("\r\r?\n|[\r\x0b\x85\u2028\u2029]")
_WEIGHTLESS = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc]")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdef\ufe70-\ufefc]+")
# Tag characters spell out text that no screen shows. After a black flag they are part of an emoji.
_TAGS = re.compile("(?<![\U0001f3f4\U000e0020-\U000e007f])[\U000e0020-\U000e007f]+")
_TABBED_ROWS = re.compile(r"(?m)(?:^[^\t\n]{0,200}(?:\t[^\t\n]{0,200}){2,}$\n?){2,}")
_WRAP_WIDTHS = range(30, 141)


def printable(text: str) -> str:
    """The text without the characters that XML, JSON or a database would choke on."""
    return _UNPRINTABLE.sub("", text)


def whole_characters(text: str) -> str:
    """The text with each pair of surrogates joined, since PDF and RTF give a character past U+FFFF in halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def one_line(text: str) -> str:
    """The text on one line, with single spaces and with nothing that takes up no room."""
    text = _TAGS.sub("", _WEIGHTLESS.sub("", printable(" ".join(text.split()))))
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def ends_a_sentence(line: str) -> bool:
    """Whether the line ends with a stop, and perhaps closing marks. Only its end is searched, as it may be long."""
    return bool(_SENTENCE_END.search(line[-9:]))


def tidy_lines(text: str) -> list[str]:
    return [one_line(line) for line in _LINE_END.sub("\n", text).split("\n")]


def stacked(lines: list[str]) -> str:
    """The lines as one text, with at most one blank line between any two."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def cell_text(text: str) -> str:
    return stacked(tidy_lines(text))


def with_cell_breaks(text: str) -> str:
    """The text with `CELL_BREAK` for the tabs of a pasted table: two rows or more, of three cells or more."""

    def table(found: re.Match[str]) -> str:
        rows = [row.split("\t") for row in found[0].splitlines()]
        has_cells = all(sum(bool(cell.strip()) for cell in row[1:]) > 1 for row in rows[:2])
        return found[0].replace("\t", CELL_BREAK) if has_cells and not LIST_ITEM.match(found[0].lstrip()) else found[0]

    return _TABBED_ROWS.sub(table, text) if "\t" in text else text


def smuggled(text: str) -> str:
    """What the text spells in Unicode's tag characters, which no screen shows."""
    return " ".join("".join(chr(ord(tag) - 0xE0000) for tag in run) for run in _TAGS.findall(text))


def unwrap(lines: list[str], stands_alone: Callable[[str], bool]) -> list[str]:
    """Rejoins lines that were broken at a fixed width. Any other line stays a paragraph of its own."""
    lengths = sorted(len(line) for line in lines if " " in line)
    width = lengths[len(lengths) * 19 // 20] if lengths else 0
    full = [_is_full(*pair, width) and not any(map(stands_alone, pair)) for pair in pairwise(lines)]
    breaks = [(lines[n], lines[n + 1]) for n, is_full in enumerate(full) if is_full]
    mid_sentence = sum(not _SENTENCE_END.search(line) and not below[0].isupper() for line, below in breaks)
    if width not in _WRAP_WIDTHS or mid_sentence * 3 < len(breaks):
        return lines
    paragraphs = [[lines[0]]]
    for line, carries_on in zip(lines[1:], full, strict=True):
        if not carries_on:
            paragraphs.append([line])
        elif re.search(r"\w-$", paragraphs[-1][-1]):
            paragraphs[-1][-1] += line
        else:
            paragraphs[-1].append(line)
    return [" ".join(paragraph) for paragraph in paragraphs]


def _is_full(line: str, below: str, width: int) -> bool:
    if not line or not below or LIST_ITEM.match(below):
        return False
    slack = 0.97 if _SENTENCE_END.search(line) else 0.7
    return len(line) + 1 + len(below.partition(" ")[0]) > width * slack
