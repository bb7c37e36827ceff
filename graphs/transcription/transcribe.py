"""An essay's files to one Document, with photos and scans transcribed by the model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelDown, ModelError
from graphs.prompts import prompt
from storage.documents import ESSAY, Document, Limits, Scan, TooLong, from_text, join, read
from storage.errors import Refused

PAGES_AT_ONCE = 4


class Transcript(BaseModel):
    paragraphs: list[str]


def read_essay(
    files: Sequence[tuple[str, bytes]], session: ModelSession, limits: Limits = ESSAY
) -> tuple[Document, bool]:
    """The files as one essay, in order, and whether a model transcribed some of it. Raises `Refused`."""
    parts = _read_all(files, limits)
    scans = [(name, page) for name, part in parts if isinstance(part, Scan) for page in part.pages]
    if scans:
        limits.check_scanned(len(scans))
    with ThreadPoolExecutor(PAGES_AT_ONCE) as pool:
        transcripts = pool.map(lambda scan: _transcribe(scan[0], scan[1], session), scans)
        documents = []
        for name, part in parts:
            document = join([next(transcripts) for _ in part.pages]) if isinstance(part, Scan) else part
            if not document.text:
                raise Refused(
                    f"No writing could be read in “{name}”. Send a sharper, upright photo, or the typed text."
                )
            documents.append(document)
    essay = documents[0] if len(documents) == 1 else join(documents)
    limits.check(essay)
    return essay, bool(scans)


def _read_all(files: Sequence[tuple[str, bytes]], limits: Limits) -> list[tuple[str, Document | Scan]]:
    """Each file's name and what it holds. A `TooLong` also carries the text of the files before its own."""
    parts: list[tuple[str, Document | Scan]] = []
    for name, data in files:
        try:
            parts.append((name, read(name, data, limits)))
        except TooLong as refusal:
            opened = [text for _, part in parts if isinstance(part, Document) for text in (part.text, part.left_out)]
            raise TooLong(str(refusal), "\n\n".join(filter(None, [*opened, refusal.text]))) from None
    return parts


def _transcribe(name: str, page: bytes, session: ModelSession) -> Document:
    try:
        transcript = session.ask(Transcript, prompt("graphs.transcription", "transcribe"), images=[page])
    except ModelError as error:
        later = "Try again later, or send" if isinstance(error, ModelDown) else "Send"
        raise Refused(
            f"“{name}” is a photo or a scan, which needs a model that reads images, and {error}. "
            f"{later} the essay as typed text: paste it, or export it as Word (.docx) or as a PDF with text."
        ) from error
    return from_text("\n\n".join(" ".join(paragraph.split()) for paragraph in transcript.paragraphs))
