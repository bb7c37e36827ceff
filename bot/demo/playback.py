"""The demo's stand-in for a model, which plays recorded replies."""

import json
from collections.abc import Callable

from langchain_core.messages import AIMessage, BaseMessage
from pydantic import BaseModel

from bot.demo.examples import is_example_essay, upload
from bot.demo.fact_replies import FACT_REPLIES
from bot.demo.recording import REPLIES, Reply, key_of, with_numbers
from bot.payloads import EssayInputs
from graphs.clients.model import Model
from graphs.clients.model_config import ModelConfig
from graphs.clients.model_errors import ModelError
from graphs.clients.timing import RunTimer
from storage.records import Database
from storage.records.files import load_document
from storage.records.runs import Run, RunKind


class Playback(Model):
    def __init__(self) -> None:
        super().__init__(ModelConfig(name="recorded"))
        self.replies: dict[str, Reply] = json.loads(upload(REPLIES)[1])
        self.is_on = True

    def model_for(self, db: Database, run: Run | None) -> Model | None:
        """Return this model for work on the whole class, a matrix or an example essay, and none for the rest."""
        is_taken = run is None or run.kind == RunKind.MATRIX or (run.kind == RunKind.ESSAY and _is_example(db, run))
        return self if self.is_on and is_taken else None

    def call(
        self, messages: list[BaseMessage], schema: type[BaseModel], on_turn: Callable[[], None], timer: RunTimer
    ) -> AIMessage:
        """Return the reply that was recorded for this material, or raise `ModelError`."""
        name, prompt = schema.__name__, messages[1].text
        if name in FACT_REPLIES:
            reply = FACT_REPLIES[name](prompt)
        elif name == "Disclosures":  # of which the example essays have none
            reply = {"sentences": [], "may_be_fiction": False}
        else:
            reply = with_numbers(self.recorded(schema, messages), prompt)
        return AIMessage(json.dumps(reply))

    def recorded(self, schema: type[BaseModel], messages: list[BaseMessage]) -> Reply:
        if reply := self.replies.get(key_of(schema.__name__, messages[1].text)):
            return reply
        raise ModelError("the demo has no recorded reply for this, and no model")


def _is_example(db: Database, run: Run) -> bool:
    """Say whether a run reviews an example essay, on no terms that a reply's key would miss."""
    inputs = EssayInputs.of(run)
    terms = inputs.submission
    changed = (inputs.guidance, terms.feedback_language, terms.feedback_only, terms.min_words, terms.max_words)
    return not any(changed) and is_example_essay(load_document(db, run.document_id).text)
