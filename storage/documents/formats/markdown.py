"""Markdown, by way of HTML."""

import re
from html import escape
from itertools import count

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from storage.documents.content import Content
from storage.documents.document import Table
from storage.documents.formats.html import from_html
from storage.documents.kinds import decode
from storage.documents.limits import Limits

_HTML_TABLE = re.compile(r"<table\b.*?(?:</table>|\Z)", re.IGNORECASE | re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\r?\n")


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return from_markdown(decode(name, data))


def from_markdown(text: str) -> Content:
    markdown = _markdown().use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    tokens = markdown.parse(_FRONT_MATTER.sub("", text.replace("\0", "").replace("\xa0", " ")))
    return from_html(markdown.renderer.render(_with_typed_notes(tokens), markdown.options, {}))


def _with_typed_notes(tokens: list[Token]) -> list[Token]:
    """The tokens with each footnote as one paragraph that opens with "[^1]:". A named note is given a number."""
    marks = [child for token in tokens for child in token.children or [] if child.type == "footnote_ref"]
    notes = [token.meta["label"] for token in tokens if token.type == "footnote_reference_open"]
    taken = {*notes, *(mark.meta["label"] for mark in marks)}
    free = (str(number) for number in count(1) if str(number) not in taken)
    numbers = {label: next(free) for label in notes if not label.isdecimal()}

    def typed(token: Token) -> str:
        return f"[^{numbers.get(token.meta['label'], token.meta['label'])}]"

    for mark in marks:
        mark.type, mark.content = "text", typed(mark)
    in_note = False
    for token in tokens:
        if token.type.startswith("footnote_reference"):
            in_note = token.type.endswith("open")
            token.type, token.content = "html_block", f"<p>{escape(typed(token))}: " if in_note else "</p>"
        elif in_note and token.type.startswith("paragraph"):
            token.type, token.content = "text", " "
    return tokens


def layout_of(text: str) -> list[str | Table]:
    """The tables, and the other lines as they were typed: Markdown would join them, and renumber a list of points."""
    text = re.sub(r"\r\n?", "\n", _FRONT_MATTER.sub("", text))
    lines = text.split("\n")
    places = [token.map for token in _markdown().parse(text) if token.type == "table_open" and token.map]
    places += [
        [text.count("\n", 0, at) + n for n, at in enumerate(table.span())] for table in _HTML_TABLE.finditer(text)
    ]
    blocks: list[str | Table] = []
    done = 0
    for start, end in sorted(places):
        blocks += [*lines[done:start], *from_markdown("\n".join(lines[max(start, done) : end])).layout]
        done = max(end, done)
    return [*blocks, *lines[done:]]


def _markdown() -> MarkdownIt:
    # An indented paragraph in an essay is not code.
    return MarkdownIt().enable(["table", "strikethrough"]).disable("code")
