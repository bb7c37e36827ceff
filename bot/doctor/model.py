"""The language model: whether it keeps to a schema, and how much it can read."""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import date
from functools import partial

from pydantic import BaseModel

from bot.doctor.finding import Finding, Status
from bot.services import TERMINAL, model_of
from bot.settings import DEFAULT_MODEL, Settings
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelBusy, ModelDown, ModelError, ModelOverLimit
from storage.errors import NeedsPerson
from storage.records import Database

SIZES: tuple[tuple[int, Status, str], ...] = (
    (6_000, "failed", "an ordinary essay needs"),
    (48_000, "warning", "only the longest essays need"),
)
FILLER = ("other", "people", "often", "write", "about", "these", "things", "every", "single", "morning")  # a token each
TASK = "Give the password that is named at the very start of <text>."
ENDPOINT = "Check OPENAI_API_KEY, OPENAI_BASE_URL (it usually ends in /v1) and RUBRICATE_MODEL."
SCHEMAS = "Use a model and a server that support JSON schemas in response_format."
CONTEXT = (
    "Give the model a context of 65,536 tokens or more: OLLAMA_CONTEXT_LENGTH for Ollama, --max-model-len for vLLM, "
    "--ctx-size for llama.cpp."
)
SLOW = "If the model is only slow, raise RUBRICATE_MODEL_TIMEOUT."
WITH_NO_MODEL = (
    "With no model, only plain statements of harm in English are caught, such as “my dad hits me”. Hints, and most "
    "things that are said over several sentences, are missed."
)
_PATIENCE = 10  # seconds behind a rate limit
_LIMITS = "Reviews wait for a rate limit. If they wait too long, raise the account's limits."


class Probe(BaseModel):
    password: str


def examine(settings: Settings) -> Iterator[Finding]:
    if (model := model_of(settings, retries=0, patience=_PATIENCE)) is None:
        fix = "For fuller reviews, set OPENAI_API_KEY, or OPENAI_BASE_URL and RUBRICATE_MODEL for your own server."
        yield Finding("model", "off", "None is set up, so reviews hold only what can be measured.", fix)
        yield Finding("concerns", "off", WITH_NO_MODEL, "Set up a model, which reads each passage in its context.")
        return
    if last_day := model.shutdown_date():
        yield _shutdown(settings.model, last_day)
    # Records of its own, so that the probes stay out of the cache and need no data folder.
    with tempfile.TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/probes.sqlite")) as db:
        new_session = partial(ModelSession, model, db, TERMINAL)
        yield (shape := _structured_output(new_session(), settings.model))
        if shape.status != "failed" and shape.fix != _LIMITS:
            yield _context(new_session, can_recall=shape.status == "ok")


def _shutdown(name: str, day: date) -> Finding:
    successor = "its successor" if name == DEFAULT_MODEL else f"a newer model, such as {DEFAULT_MODEL}"
    detail = f"{name} {'shuts' if day > date.today() else 'was due to shut'} down on {day}."
    return Finding("model's shutdown", "warning", detail, f"Set RUBRICATE_MODEL to {successor}.")


def _structured_output(session: ModelSession, name: str) -> Finding:
    try:
        recalled = _recalls(session, tokens=len(FILLER))
    except ModelBusy as error:
        return Finding("model", "warning", f"{name} could not be tried: {error}.", _LIMITS)
    except ModelError as error:
        fix = error.cure if isinstance(error, NeedsPerson) else ENDPOINT if isinstance(error, ModelDown) else SCHEMAS
        return Finding("model", "failed", f"{name} gave no usable reply: {error}.", fix)
    if not recalled:
        detail = f"{name} keeps to a schema, but got a very easy question wrong."
        return Finding("model", "warning", detail, "Use a larger model.")
    return Finding("model", "ok", f"{name} answers, and keeps to a schema.")


def _context(new_session: Callable[[], ModelSession], can_recall: bool) -> Finding:
    """Checks how much the model can read.

    Ollama cuts a long prompt short and says nothing, so its count of tokens and its answer are both checked.
    """
    for tokens, status, who in SIZES:
        session, prompt = new_session(), f"a prompt of {tokens:,} tokens, which {who}"
        try:
            recalled = _recalls(session, tokens)
        except ModelBusy as error:
            return Finding("context size", "warning", f"It could not be tried on {prompt}: {error}.", _LIMITS)
        except ModelError as error:
            fix = error.cure if isinstance(error, NeedsPerson | ModelOverLimit) else f"{CONTEXT} {SLOW}"
            return Finding("context size", status, f"It failed on {prompt}: {error}.", fix)
        if can_recall and not recalled:  # a weak model does this too, however much it is given
            fix = f"{CONTEXT} If it has that already, use a larger model."
            return Finding("context size", "warning", f"The model lost the start of {prompt}.", fix)
    return Finding("context size", "ok", f"It read a prompt of {tokens:,} tokens whole.")


def _recalls(session: ModelSession, tokens: int) -> bool:
    # A new password each time, or a server's cache of prefixes would lower its count.
    password = str(1000 + secrets.randbelow(9000))
    text = f"<text>\nThe password is {password}.\n{' '.join(FILLER * (tokens // len(FILLER)))}\n</text>"
    return password in session.ask(Probe, TASK, text).password
