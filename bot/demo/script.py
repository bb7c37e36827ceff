"""The server that plays the model, and the choice of which runs it plays for."""

import json

from bot.demo.chat_server import Call, ChatHandler, Raw
from bot.demo.example_essays import example_with
from bot.demo.fact_replies import FACT_REPLIES, lines
from bot.demo.loopback import LoopbackServer
from bot.payloads import EssayInputs
from graphs.clients.model import Model
from graphs.clients.model_config import ModelConfig
from storage.records import Database
from storage.records.files import load_document
from storage.records.runs import Run, RunKind


class Script(LoopbackServer):
    def __init__(self) -> None:
        super().__init__(_Handler, "/v1")
        self._model = Model(ModelConfig(name="scripted", base_url=self.url))
        self._terms: tuple[object, str] | None = None
        self.playing = True

    def model_for(self, db: Database, run: Run) -> Model | None:
        """Only for an example, word for word, under the rubric and question that the first of them came with."""
        if not (self.playing and run.kind == RunKind.ESSAY and example_with(load_document(db, run.document_id).text)):
            return None
        submission = EssayInputs.of(run).submission
        settings = (submission.rubric, submission.question)
        self._terms = self._terms or settings
        return self._model if settings == self._terms else None


class _Handler(ChatHandler):
    def answer(self, call: Call) -> None:
        if call.schema in FACT_REPLIES:
            reply = FACT_REPLIES[call.schema](call.prompt)
        elif call.schema == "Disclosures":
            reply = {"sentences": [], "may_be_fiction": False}
        else:
            essay = example_with(" ".join(lines(call.prompt, "essay").values()))
            assert essay, "`model_for` sends nothing else here"
            reply = essay.reply(call.schema, call.prompt)
        self.complete(Raw(json.dumps(reply)))
