"""File bytes to a Document."""

from storage.documents.document import Document, Scan, Sentence, Span
from storage.documents.segment import from_text

__all__ = ["Document", "Scan", "Sentence", "Span", "from_text"]
