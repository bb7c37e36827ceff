"""Which kind of block each paragraph is: what its file says, or else what is plain from its words."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from storage.documents.clean import LIST_ITEM, PAGE, ends_a_sentence, one_line, tidy_lines
from storage.documents.document import CELL_BREAK, BlockKind
from storage.documents.quotations import MOST, find_quotations

CAPTION = re.compile(
    r"(?i:(?:supplementary )?(?:fig(?:ure|\.)?|table|chart|graph|image|exhibit|listing|algorithm)) ?"
    r"(?:[A-Z]?\d+(?:\.\d+)?[a-z]?|[IVX]+)(?:[:.](?!\d| [a-z]+s )| [–—|-] | [A-Z][\w-]|$)"
)
_LEADER = re.compile(r"(?: ?[.…·_]){3,} ?(?:\d{1,3}|[ivx]{1,5})$")
LONGEST_HEADING = 25  # words; a longer paragraph in a heading's style has it by mistake

_CONTENTS_HEADING = re.compile(r"(?i)(?:table of )?contents:?|(?:list|table) of (?:figures|tables):?")
_PAGE_NUMBER = re.compile(r"(?: \|)? (?:\d{1,3}|[ivx]{1,5})$")
_SECTION_NUMBER = re.compile(r"^(?:[-*•]|\d{1,2}(?:\.\d+)*\.?|[IVX]+\.|[A-Z]\.) (?:\| )?")
_STATEMENT = re.compile(
    r"(?:def|class|function|(?:public|private|static|void|int) [\w <>\[\]]+?) ?\w+ ?(?:\(.*\))? ?[:{]$"
    r"|import [\w.]+(?: as \w+)?;?$|from [\w.]+ import [\w*, ]+$|#include ?[<\"]"
    r"|(?:\w+ ){0,2}[a-z_][\w.\[\]\"'$]* ?(?:[-+*/]?=|<-) ?\S.*(?<![.?!])$|[a-z_][\w.]*\(.*\);?$"
    r"|(?:for|while|if|elif|with) .*[=<>(\[_].*[:{]$|for \w+ in \w+:$|return\b(?: \S+){0,5}(?<!\.)$"
    r"|(?:else|try):$|[{}\])]+[;,]?$|.*\) ?\{$"
)
_LONGEST_STATEMENT = 160  # characters


def kinds_of(
    lines: Sequence[str], declared: Iterable[tuple[BlockKind, str]], indented: Iterable[str]
) -> list[BlockKind]:
    """The kind of each paragraph, apart from notes and references. `declared` has the file's own word for them."""
    kinds = _as_declared(lines, declared)

    def mark(kind: BlockKind, found: Iterable[int]) -> None:
        for at in list(found):
            if kinds[at] == BlockKind.PROSE or kind == BlockKind.CONTENTS:
                kinds[at] = kind

    mark(BlockKind.CONTENTS, _contents(lines))
    mark(BlockKind.CODE, _listings(lines))
    mark(BlockKind.TABLE, (at for run in _runs(lines, lambda line: CELL_BREAK in line) if len(run) > 1 for at in run))
    mark(BlockKind.CAPTION, _captions(lines))
    mark(BlockKind.QUOTATION, find_quotations(lines, kinds, indented))
    mark(BlockKind.HEADING, (at for at in range(len(lines) - 1) if _is_heading(lines, at)))
    mark(BlockKind.LIST_ITEM, (at for at, line in enumerate(lines) if LIST_ITEM.match(line)))
    # A text that is nearly all quotation or code has only been laid out so, and its errors must not be hidden.
    for kind in (BlockKind.QUOTATION, BlockKind.CODE):
        if sum(len(line) for line, its in zip(lines, kinds, strict=True) if its == kind) > MOST * sum(map(len, lines)):
            kinds = [BlockKind.PROSE if its == kind else its for its in kinds]
    return kinds


def leads_to_a_page(line: str) -> bool:
    """Whether the line ends with dots and a page's number, as one in a table of contents does."""
    return bool(_LEADER.search(line[-20:]))


def is_statement(line: str) -> bool:
    """Whether this line has the form of a statement in a common programming language."""
    return len(line) <= _LONGEST_STATEMENT and bool(_STATEMENT.match(line))


def is_code(lines: Sequence[str]) -> bool:
    """Whether these lines in a typewriter's font are a listing. Some writers type their prose in one."""
    signs = sum(is_statement(line) or bool(re.search(r"[={}<>_$#]|\w\(|;$", line)) for line in lines)
    return signs * 3 >= len(lines) and not any("://" in line[:12] for line in lines[:1])


def _as_declared(lines: Sequence[str], declared: Iterable[tuple[BlockKind, str]]) -> list[BlockKind]:
    """The kind that the file gives each line. Lines with the same words take their kinds in turn."""
    waiting: dict[str, deque[BlockKind]] = defaultdict(deque)
    for kind, paragraph in declared:
        words = paragraph.replace(PAGE, "")
        parts = [line for line in tidy_lines(words) if line]
        for line in parts if len(parts) == 1 else [*parts, one_line(words)]:  # its lines may have been rejoined
            too_long = kind == BlockKind.HEADING and line.count(" ") >= LONGEST_HEADING
            waiting[line].append(BlockKind.PROSE if too_long else kind)
    return [waiting[line].popleft() if waiting.get(line) else BlockKind.PROSE for line in lines]


def _runs(lines: Sequence[str], fits: Callable[[str], bool]) -> Iterator[list[int]]:
    """The numbers of each run of neighbouring lines that fit."""
    return (list(run) for fitting, run in groupby(range(len(lines)), lambda at: fits(lines[at])) if fitting)


def _contents(lines: Sequence[str]) -> Iterator[int]:
    """The lines of a table of contents: they have dots and a page, or each names a heading that comes later."""
    last_place = {_title(line): at for at, line in enumerate(lines) if len(line) < 200}

    def is_entry(at: int) -> bool:
        line = lines[at]
        if len(line) > 300 or leads_to_a_page(line):
            return len(line) <= 300
        title = _title(_PAGE_NUMBER.sub("", line))
        return last_place.get(title, 0) > at and title[-1:] not in ".,;!" and any(map(str.isalpha, title))

    for entries, numbers in groupby(range(len(lines)), is_entry):
        run = list(numbers)
        headed = run[0] > 0 and bool(_CONTENTS_HEADING.fullmatch(lines[run[0] - 1]))
        paged = len(run) > 2 and all(_is_paged(lines[at], last_place, at) for at in run)
        if entries and (headed or paged):
            yield from range(run[0] - headed, run[-1] + 1)


def _is_paged(line: str, last_place: dict[str, int], at: int) -> bool:
    """Whether a line ends with a page's number. A table's row ends with a figure too, but heads nothing later."""
    return bool(leads_to_a_page(line) or (_PAGE_NUMBER.search(line) and last_place.get(_title(line)) == at))


def _title(line: str) -> str:
    return _SECTION_NUMBER.sub("", line).casefold()


def _listings(lines: Sequence[str]) -> Iterator[int]:
    """The lines between code fences, and those that stand among at least two statements."""
    fences = [at for at, line in enumerate(lines) if re.fullmatch(r"```[\w+#-]*", line)]
    for start, end in zip(fences[::2], fences[1::2], strict=False):
        yield from range(start, end + 1)
    for run in _runs(lines, lambda line: is_statement(line) or line.startswith(("# ", "// "))):
        if sum(is_statement(lines[at]) for at in run) > 1:
            yield from run


def _captions(lines: Sequence[str]) -> Iterator[int]:
    """The lines that open as "Figure 2." does. In APA's style that stands alone, with its title on the next line."""
    for at, line in enumerate(lines):
        if label := CAPTION.match(line):
            yield at
            if label.end() == len(line) and at + 1 < len(lines) and not ends_a_sentence(lines[at + 1]):
                yield at + 1


def _is_heading(lines: Sequence[str], at: int) -> bool:
    """Whether a line is a few words with no stop, that stand after a sentence's end and before more text."""
    if not _could_head(lines[at]) or not (at == 0 or ends_a_sentence(lines[at - 1]) or _could_head(lines[at - 1])):
        return False
    if LIST_ITEM.match(lines[at]) and any(map(LIST_ITEM.match, [*lines[max(at - 1, 0) : at], lines[at + 1]])):
        return False
    below = next((line for line in lines[at + 1 : at + 3] if not _could_head(line)), "")
    return (len(below) > 150 or ends_a_sentence(below)) and not below[0].islower()


def _could_head(line: str) -> bool:
    if len(line) > 150 or line.startswith(("- ", "* ", "• ")):
        return False
    words = _SECTION_NUMBER.sub("", line).split()
    in_capitals = all(not word[0].islower() for word in words if len(word) > 4)
    return bool(words) and words[0][0].isupper() and line[-1].isalnum() and len(words) <= (16 if in_capitals else 6)
