"""The language model: whether it keeps to a schema, and how much it can read."""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from pydantic import BaseModel

from bot.checkup.finding import Finding
from bot.services import TERMINAL, model_of
from bot.settings import Settings
from graphs.model import Asker, ModelDown, ModelError
from storage.records import Database

ORDINARY, LONGEST = 6_000, 36_000  # tokens in a prompt: for an essay of a few pages, and for the longest allowed
FILLER = ("other", "people", "often", "write", "about", "these", "things", "every", "single", "morning")  # a token each
TASK = "Give the password that is named at the very start of <text>."
ENDPOINT = "Check OPENAI_API_KEY, OPENAI_BASE_URL (it usually ends in /v1) and RUBRICATE_MODEL."
SCHEMAS = "Use a model and a server that support JSON schemas in response_format."
CONTEXT = (
    "Give the model a context of 40,960 tokens or more: OLLAMA_CONTEXT_LENGTH for Ollama, --max-model-len for vLLM, "
    "--ctx-size for llama.cpp."
)
SLOW = "If the model is only slow, raise RUBRICATE_MODEL_TIMEOUT."


class Probe(BaseModel):
    password: str


def examine(settings: Settings) -> Iterator[Finding]:
    if (model := model_of(settings, retries=0)) is None:
        fix = "For fuller reviews, set OPENAI_API_KEY, or OPENAI_BASE_URL and RUBRICATE_MODEL for your own server."
        yield Finding("model", "off", "None is set up, so reviews hold only what can be measured.", fix)
        return
    # Records of its own, so that the probes stay out of the cache and need no data folder.
    with tempfile.TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/probes.sqlite")) as db:
        new_asker = partial(Asker, model, db, TERMINAL)
        yield (shape := _structured_output(new_asker(), settings.model))
        if shape.status != "failed":
            yield _context(new_asker, can_recall=shape.status == "ok")


def _structured_output(asker: Asker, name: str) -> Finding:
    try:
        recalled = _recalls(asker, tokens=len(FILLER))
    except ModelError as error:
        fix = ENDPOINT if isinstance(error, ModelDown) else SCHEMAS
        return Finding("model", "failed", f"{name} gave no usable reply: {error}.", fix)
    if not recalled:
        detail = f"{name} keeps to a schema, but got a very easy question wrong."
        return Finding("model", "warning", detail, "Use a larger model.")
    return Finding("model", "ok", f"{name} answers, and keeps to a schema.")


def _context(new_asker: Callable[[], Asker], can_recall: bool) -> Finding:
    if fault := _fault_in_reading(new_asker(), ORDINARY, can_recall):
        return Finding("context size", "failed", f"{fault} An ordinary essay needs that much.", f"{CONTEXT} {SLOW}")
    if fault := _fault_in_reading(new_asker(), LONGEST, can_recall):
        return Finding("context size", "warning", f"{fault} Only long essays need that much.", f"{CONTEXT} {SLOW}")
    return Finding("context size", "ok", f"It read a prompt of {LONGEST:,} tokens whole.")


def _fault_in_reading(asker: Asker, tokens: int, can_recall: bool) -> str:
    """Ollama cuts a long prompt short and says nothing, so its count of tokens and its answer are both checked."""
    try:
        recalled = _recalls(asker, tokens)
    except ModelError as error:
        return f"A prompt of {tokens:,} tokens failed: {error}."
    if (read := asker.tokens // asker.calls) < tokens:
        return f"The server cut a prompt of {tokens:,} tokens down to about {read:,}."
    return f"The model lost the start of a prompt of {tokens:,} tokens." if can_recall and not recalled else ""


def _recalls(asker: Asker, tokens: int) -> bool:
    # A new password each time, or a server's cache of prefixes would lower its count.
    password = str(1000 + secrets.randbelow(9000))
    text = f"<text>\nThe password is {password}.\n{' '.join(FILLER * (tokens // len(FILLER)))}\n</text>"
    return password in asker.ask(Probe, TASK, text).password
