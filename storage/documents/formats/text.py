"""Plain text."""

from storage.documents.content import Content
from storage.documents.kinds import decode
from storage.documents.limits import Limits
from storage.documents.segment import plain


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return plain(decode(name, data))
