"""`rubricate read`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import open_services, warn
from bot.local_files import file_bytes
from storage.documents import ESSAY, PAPER, Document, Scan
from storage.documents import read as read_document


def read(file: Annotated[str, typer.Argument(help="An essay or a paper.")]) -> None:
    """Print a file's text as it was understood. Every `start` and `end` indexes this text."""
    name, data = Path(file).name, file_bytes(file, PAPER)
    document = read_document(name, data, replace(PAPER, kind="essay or paper", scanned_pages=ESSAY.scanned_pages))
    if isinstance(document, Scan):
        document = _transcribed(name, data)
    if document.hidden_text:
        warn(f"White, tiny or hidden text was left out ({len(document.hidden_text)} characters).")
    # As bytes, so that no terminal's encoding or line endings can move an offset.
    sys.stdout.buffer.write(f"{document.text}\n".encode())


def _transcribed(name: str, data: bytes) -> Document:
    from graphs.transcription.transcribe import read_essay

    with open_services() as services:
        return read_essay([(name, data)], services.session())[0]
