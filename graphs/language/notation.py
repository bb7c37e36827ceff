"""Where a text is code or a formula, and so not English. No file's markup is needed, since many have none."""

import re
from collections.abc import Iterator
from itertools import groupby

from graphs.language.lexicon import forms
from graphs.language.text import FUNCTION_WORDS, WORD

_Place = tuple[int, int]

_CODE_SHARE = 0.25  # of a line's characters
_SHORT_LINE = 12  # words
_SHORT_NAME = 4  # letters

_SIGNS = "=^{}→←⇒∀-⋿×÷±"
_OPERATOR = r"(?:[-+*/<>!:=]?=|[+*<>×÷±→∀-⋿]|<-|->|=>|&&|\|\|)"
_TOKEN = r"[^\s]{1,200}"
_NOTATION = re.compile(
    rf"""\$\$[^$]{{1,1000}}\$\$ | \$(?=[^\s\d]|[^$\n]{{0,200}}[\\^_=])[^$\n]{{1,200}}(?<=\S)\$(?!\d)
    | \\\([^\n]{{1,400}}?\\\) | \\\[[^\n]{{1,400}}?\\\]
    | (?<!\S)(?: {_TOKEN}(?:\ {_OPERATOR}\ {_TOKEN})+
        | (?=\S{{0,200}}?(?:[{_SIGNS}]|[\w)]_[\w(]|_\(|\\[A-Za-z]{{2}}|\w\(\)|\w::\w|\w\[[a-z:]\]\B|</?[a-z]+>))\S+ )
    | ^(?:from\ \S+\ )?import\ [\w.]+(?:\ as\ \w+)?
    # The symbols of functions and units, which need no sign beside them.
    | \b(?: (?:arc)?(?:sin|cos|tan)h?[xyz] | arc(?:sin|cos|tan) | (?:sin|cos|tan)h | (?:log|ln)[xyz] | lim | ln | sqrt
        | [kmnpu]?mol )\b""",
    re.VERBOSE | re.MULTILINE,
)
# Learners also leave out the space before a bracket or after a full stop, so these count only by their names.
_CALL = re.compile(r"(?<![\w.])([A-Za-z][\w.]{0,80})\(((?:[^()\n]|\([^()\n]{0,200}\)){1,200})\)")
_DOTTED = re.compile(r"(?<![\w.])([a-z]\w{0,80})(?:\.[a-z]\w+)+")
_NEIGHBOUR = re.compile(rf"(?<![\w'’-])[a-z]{{2,{_SHORT_NAME}}}(?![\w'’-])")
_STATEMENT = re.compile(r"^(?:#include|\$|>>>) |\bdef \w+\(|(?:[{}]|\)[;:])\s*$")
_SENTENCE = re.compile(r"^[A-Z][a-z]*,? [a-z]+\b|[.?!][\"”’']?\s*$")


def notation(text: str) -> Iterator[_Place]:
    """Its places, which may overlap. A name that the code or a formula uses is notation in the prose too."""
    inline, marked = list(_inline(text)), bytearray(len(text))
    for start, end in inline:
        marked[start:end] = b"\1" * (end - start)
    yield from (*inline, *_listings(text, marked))
    if not inline:
        return
    for word in _NEIGHBOUR.finditer(text):
        if _is_a_name(word[0]) and any(marked[max(word.start() - 2, 0) : word.end() + 2]):
            yield word.span()
    names = {word for start, end in inline for word in WORD.findall(text[start:end]) if _is_a_name(word)}
    yield from (word.span() for word in WORD.finditer(text) if word[0] in names)


def _inline(text: str) -> Iterator[_Place]:
    yield from (found.span() for found in _NOTATION.finditer(text))
    yield from (found.span() for found in _DOTTED.finditer(text) if len(found[1]) < 4 and _is_a_name(found[1]))
    for call in _CALL.finditer(text):
        is_terse = all(len(word) < 3 and word not in FUNCTION_WORDS for word in WORD.findall(call[2]))
        if call[2] != "s" and (is_terse or _is_a_name(call[1])):
            yield call.span()


def _listings(text: str, marked: bytearray) -> Iterator[_Place]:
    """Runs of lines that are no sentences, of which one is plainly code. The rest, such as "return x", go with it."""

    def is_code(line: re.Match[str]) -> bool:
        return marked.count(1, *line.span()) >= _CODE_SHARE * len(line[0]) or bool(_STATEMENT.search(line[0]))

    def could_be_code(line: re.Match[str]) -> bool:
        return not _SENTENCE.search(line[0]) and (len(line[0].split()) <= _SHORT_LINE or is_code(line))

    for could_be, run in groupby(re.finditer(r"\S.*", text), could_be_code):
        if could_be and any(map(is_code, lines := list(run))):
            yield lines[0].start(), lines[-1].end()


def _is_a_name(word: str) -> bool:
    return len(word) > 1 and word.lower() not in FUNCTION_WORDS and not forms(word.lower())
