"""Plain text."""

from storage.documents.formats.content import Content
from storage.documents.kinds import decode
from storage.documents.limits import Limits
from storage.documents.quotations import indented_lines


def parse(name: str, data: bytes, limits: Limits) -> Content:
    text = decode(name, data)
    return Content([text], indented=indented_lines(text))
