"""Markdown, by way of HTML."""

import re

from markdown_it import MarkdownIt

from storage.documents.formats.content import Content
from storage.documents.formats.html import from_html
from storage.documents.kinds import decode
from storage.documents.limits import Limits

_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\r?\n")


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return from_markdown(decode(name, data))


def from_markdown(text: str) -> Content:
    # An indented paragraph in an essay is not code.
    markdown = MarkdownIt().enable(["table", "strikethrough"]).disable("code")
    return from_html(markdown.render(_FRONT_MATTER.sub("", text.replace("\0", ""))))
