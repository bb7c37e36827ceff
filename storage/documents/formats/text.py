"""Plain text."""

from storage.documents.formats.content import Content
from storage.documents.kinds import decode
from storage.documents.limits import Limits


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return Content([decode(name, data)])
