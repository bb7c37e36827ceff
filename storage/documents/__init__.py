"""File bytes to a Document."""

from storage.documents.clean import one_line, printable
from storage.documents.document import BODY, WRITING, Block, BlockKind, Document, Note, Scan, Sentence, Span, Table
from storage.documents.kinds import decode
from storage.documents.limits import ESSAY, PAPER, RUBRIC, Limits, TooLong
from storage.documents.publication import Publication, publication_of
from storage.documents.reading import read, read_tables
from storage.documents.segment import from_text, join

__all__ = [
    "BODY",
    "ESSAY",
    "PAPER",
    "RUBRIC",
    "WRITING",
    "Block",
    "BlockKind",
    "Document",
    "Limits",
    "Note",
    "Publication",
    "Scan",
    "Sentence",
    "Span",
    "Table",
    "TooLong",
    "decode",
    "from_text",
    "join",
    "one_line",
    "printable",
    "publication_of",
    "read",
    "read_tables",
]
