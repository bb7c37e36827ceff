"""Markdown, by way of HTML."""

import re
from itertools import count

from markdown_it import MarkdownIt

from storage.documents.document import Table
from storage.documents.formats.content import Content
from storage.documents.formats.html import from_html
from storage.documents.kinds import decode
from storage.documents.limits import Limits

_HTML_TABLE = re.compile(r"<table\b.*?(?:</table>|\Z)", re.IGNORECASE | re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\r?\n")
_FOOTNOTE = re.compile(r"^ {0,3}\[\^([^\s\]]+)\]:(.*(?:\n\s*\n(?: {4}|\t).*)*)", re.MULTILINE)
_MARK = re.compile(r"\[\^([^\s\]]+)\]")


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return from_markdown(decode(name, data))


def from_markdown(text: str) -> Content:
    return from_html(_markdown().render(_with_footnotes(_FRONT_MATTER.sub("", text.replace("\0", "")))))


def _with_footnotes(text: str) -> str:
    """Each as a numbered paragraph. CommonMark has none: it would join them, or take a short one for a link."""
    taken = set(_MARK.findall(text))
    free = (str(number) for number in count(1) if str(number) not in taken)
    numbers = {note[1]: next(free) for note in _FOOTNOTE.finditer(text) if not note[1].isdecimal()}
    text = _FOOTNOTE.sub(lambda note: f"\n[^{note[1]}]\\: {' '.join(note[2].split())}", text)
    return _MARK.sub(lambda mark: f"[^{numbers.get(mark[1], mark[1])}]", text)


def _blocks(text: str) -> list[str | Table]:
    """Tables, and the other lines as they were typed: Markdown would join them, and renumber a list of points."""
    text = re.sub(r"\r\n?", "\n", _FRONT_MATTER.sub("", text))
    lines = text.split("\n")
    places = [token.map for token in _markdown().parse(text) if token.type == "table_open" and token.map]
    places += [
        [text.count("\n", 0, at) + n for n, at in enumerate(table.span())] for table in _HTML_TABLE.finditer(text)
    ]
    blocks: list[str | Table] = []
    done = 0
    for start, end in sorted(places):
        blocks += [*lines[done:start], *from_markdown("\n".join(lines[max(start, done) : end])).blocks]
        done = max(end, done)
    return [*blocks, *lines[done:]]


def _markdown() -> MarkdownIt:
    # An indented paragraph in an essay is not code.
    return MarkdownIt().enable(["table", "strikethrough"]).disable("code")
