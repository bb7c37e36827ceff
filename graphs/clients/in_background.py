"""Asking the model without having to wait for it."""

import threading
from concurrent.futures import Future
from typing import TypeVar

from pydantic import BaseModel

from graphs.clients.model import ModelSession

S = TypeVar("S", bound=BaseModel)

PATIENCE = 15  # seconds, for which a student's receipt may wait


def start_asking(session: ModelSession, schema: type[S], task: str, material: str) -> Future[S]:
    """Ask on a thread of its own. Unlike a pool's, it holds up neither its caller nor the program's exit."""
    reply: Future[S] = Future()

    def ask() -> None:
        try:
            reply.set_result(session.ask(schema, "", material, shared=task))
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=ask, name=schema.__name__, daemon=True).start()
    return reply
