"""The way in: a file's name and bytes to a Document, a Scan or tables."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

from storage.documents import marked_copy
from storage.documents.child import Children, ParserFailed
from storage.documents.content import Content
from storage.documents.document import Document, Scan, Table
from storage.documents.kinds import EXPORT, FROM_GOOGLE, Kind, decode, kind_of
from storage.documents.limits import ESSAY, SHEET, Limits
from storage.documents.segment import from_content
from storage.errors import Refused

T = TypeVar("T")

_GOOGLE_LINK = re.compile(r"<?https://(?:docs|drive)\.google\.com/\S+")
# Files that may take long have children of their own, so that essays never wait behind them.
_QUICK, _SLOW = Children(2), Children(2)


def read(name: str, data: bytes, limits: Limits = ESSAY) -> Document | Scan:
    """The file's text or, where it has only pictures of text, its pages. Raises `Refused`."""
    return _in_child(_read, name, data, limits)


def read_tables(name: str, data: bytes, limits: Limits = SHEET) -> list[Table]:
    """Every table in the file. A picture or plain prose has none, and a PDF only those that are ruled as a grid.

    Raises `Refused`.
    """
    return _in_child(_read_tables, name, data, limits)


def read_layout(name: str, data: bytes, limits: Limits) -> tuple[list[str | Table], list[Table]]:
    """The file's lines and tables in their order, with "#" before a heading, and what `read_tables` gives."""
    return _in_child(_layout, name, data, limits)


def read_marked_copy(name: str, data: bytes) -> marked_copy.MarkedCopy:
    """The text, rows and comments of a Word file that a teacher has marked in. Raises `Refused`."""
    return _in_child(marked_copy.parse, name, data, ESSAY)


def _in_child(parser: Callable[[str, bytes, Limits], T], name: str, data: bytes, limits: Limits) -> T:
    limits.check_size(name, len(data))
    if not data.strip():
        raise _empty(name, limits)
    try:
        return (_SLOW if limits.seconds > ESSAY.seconds else _QUICK).run(limits.seconds, parser, name, data, limits)
    except ParserFailed as failure:
        raise Refused(f"“{name}” could not be read: {failure}. Save or export a new copy, and send that.") from None


def _read(name: str, data: bytes, limits: Limits) -> Document | Scan:
    if (kind := kind_of(name, data, limits)) == "xlsx":
        raise Refused(f"“{name}” is a spreadsheet. {EXPORT}")
    content = _parse(kind, name, data, limits)
    if isinstance(content, Scan):
        return content
    limits.check_length(content.text, "\n".join(content.comments))
    document = from_content(content)
    if not document.text and document.hidden_text:
        raise Refused(f"All the text in “{name}” is white, tiny or hidden. Make it visible, and send it again.")
    if not document.text:
        raise _empty(name, limits)
    if _GOOGLE_LINK.fullmatch(document.text):
        raise Refused(f"“{name}” holds only a link to Google Docs, which cannot be opened from here. {FROM_GOOGLE}")
    return document


def _read_tables(name: str, data: bytes, limits: Limits) -> list[Table]:
    from storage.documents.formats import grids

    kind = kind_of(name, data, limits)
    if kind == "image":
        return []
    if kind == "xlsx":
        return grids.workbook(data)
    if kind in ("text", "markdown"):
        return grids.typed(name, decode(name, data))
    content = _parse(kind, name, data, limits)
    return content.tables if isinstance(content, Content) else []


def _layout(name: str, data: bytes, limits: Limits) -> tuple[list[str | Table], list[Table]]:
    from storage.documents.formats import grids, markdown

    kind = kind_of(name, data, limits)
    if kind in ("xlsx", "text", "markdown"):
        tables = _read_tables(name, data, limits)
        is_sheet = kind == "xlsx" or grids.is_sheet(name)
        return [*tables] if is_sheet else markdown.layout_of(decode(name, data)), tables
    content = None if kind == "image" else _parse(kind, name, data, limits)
    return (content.layout, content.tables) if isinstance(content, Content) else ([], [])


def _parse(kind: Kind, name: str, data: bytes, limits: Limits) -> Content | Scan:
    """Runs this kind's parser. Its module is imported on first use, so that a child loads only what it needs."""
    content: Content | Scan = import_module(f"storage.documents.formats.{kind}").parse(name, data, limits)
    return content


def _empty(name: str, limits: Limits) -> Refused:
    return Refused(f"“{name}” is empty: there is no {limits.kind} in it. Check that it was saved, and send it again.")
