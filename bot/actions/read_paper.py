"""Gets a paper's text, from a file or from arXiv."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.local_files import file_bytes
from bot.services import Services
from graphs.clients.arxiv_wikipedia import is_reference
from storage.documents import PAPER, Document, read
from storage.errors import Refused

SUFFIXES = {".pdf", ".docx", ".odt", ".rtf", ".txt", ".md"}  # what is taken from a folder


def read_paper(name: str, data: bytes) -> Document:
    """Return the text of a paper's file."""
    document = read(name, data, PAPER)
    assert isinstance(document, Document)  # PAPER refuses scans
    return document


def papers_in(sources: Sequence[str]) -> Iterator[str]:
    """Yield each source, with a folder's papers in its place. One with none stays, to be refused in its turn."""
    for source in sources:
        inside = sorted(Path(source).rglob("*")) if os.path.isdir(source) else []  # noqa: PTH112 (never raises)
        papers = [file for file in inside if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$"))]
        yield from [str(file) for file in papers if file.is_file()] or [source]


def open_paper(services: Services, source: str) -> tuple[Document, str]:
    """Return the paper at a path on this machine, or at an arXiv id or link, and what to call it if it has no title."""
    if is_reference(source) and not Path(source).exists():
        fetched = services.sources.fetch(source)
        return read_paper(fetched.name, fetched.data), fetched.title or fetched.name
    if "://" in source:
        raise Refused("That is not an arXiv link. Download the paper, and give its file.")
    if os.path.isdir(source):  # noqa: PTH112 (never raises)
        raise Refused(f"The folder {source} holds no papers ({', '.join(sorted(SUFFIXES))}).")
    name = Path(source).name
    return read_paper(name, file_bytes(source, PAPER)), name
