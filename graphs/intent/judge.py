"""The model's judgement of what a typed text is. A student is waiting, so with no quick answer there is none."""

from concurrent.futures import wait

from pydantic import BaseModel

from graphs.clients.in_background import PATIENCE, S, start_asking
from graphs.clients.model import ModelSession
from graphs.prompts import prompt, tagged
from storage.errors import RubricateError

_LONGEST = 6000  # characters, which are enough to tell


class DraftOrMessage(BaseModel):
    is_a_draft: bool


class ReplyOrNot(BaseModel):
    is_a_reply: bool


def is_a_draft(text: str, question: str, session: ModelSession) -> bool | None:
    """Say whether a text is plainly work to be handed in for this question, and no message."""
    material = "\n\n".join(filter(None, [question and tagged("question", question), _as_material(text)]))
    said = _ask(session, DraftOrMessage, "draft", material)
    return said.is_a_draft if said else None


def answers_a_concern(text: str, session: ModelSession) -> bool | None:
    """Say whether a text is a student's reply to being told that a concern was raised."""
    said = _ask(session, ReplyOrNot, "reply", _as_material(text))
    return said.is_a_reply if said else None


def _as_material(text: str) -> str:
    """Return a text's start and its end, which is where a message shows itself."""
    return tagged("text", text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}\n…\n{text[-_LONGEST // 2 :]}")


def _ask(session: ModelSession, schema: type[S], task: str, material: str) -> S | None:
    if session.model is None or session.model.is_held_up:
        return None
    reply = start_asking(session, schema, prompt("graphs.intent", task), material)
    is_late = bool(wait([reply], timeout=PATIENCE).not_done)
    return None if is_late or isinstance(reply.exception(), RubricateError) else reply.result()
