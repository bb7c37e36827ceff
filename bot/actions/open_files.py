"""Opening files that are not being taken as an essay, only so that they can be checked for a concern."""

from collections.abc import Iterable

from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import NoModel
from graphs.rubrics.reading import open_file
from graphs.transcription.transcribe import read_essay
from storage.documents import RUBRIC
from storage.documents.limits import TooLong
from storage.errors import Refused


def texts_in(files: Iterable[tuple[str, bytes]], session: ModelSession) -> list[str]:
    """Return all that can be opened of each file, with its margin's comments, and even if it is past the word limit."""
    texts = []
    for file in files:
        try:
            document = read_essay([file], session)[0]
            texts.append(f"{document.left_out}\n\n{document.text}".strip())
        except TooLong as refusal:
            texts.append(refusal.text)
        except Refused:
            texts.append(text_of_rubric(file, session) if file[0].lower().endswith(".xlsx") else "")
    return [text for text in texts if text]


def text_of_rubric(file: tuple[str, bytes], session: ModelSession) -> str:
    """Return all that a review would open of a file that is given as a rubric, which may be a spreadsheet."""
    try:
        return open_file(*file, session, RUBRIC).text
    except TooLong as refusal:
        return refusal.text
    except Refused:
        return ""


def session_without_calls(services: Services, owner: str) -> ModelSession:
    """Return a session that has only the model's cached replies, so a photo is read only if it has been before."""

    def refuse() -> None:
        raise NoModel("it was not given to the model")

    return ModelSession(services.model, services.db, owner, before_call=refuse)
