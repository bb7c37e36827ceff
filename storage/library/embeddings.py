"""Sentence vectors from MiniLM, run in process."""

import hashlib
import logging
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from cachetools import TTLCache
from numpy.typing import NDArray

from storage import clock
from storage.errors import NeedsPerson, Service, needs_person

if TYPE_CHECKING:  # imported on use, since many a review needs no vector
    from onnxruntime import InferenceSession
    from tokenizers import CompiledTokenizer

log = logging.getLogger("rubricate.library")

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
MAX_TOKENS = 256
# Stored vectors, and every threshold on a cosine, hold for this commit's files.
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_SHA256 = {
    _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_REST = 300  # seconds before a failed load is tried again, since a hub that cannot be reached is slow to say so

Vectors = NDArray[np.float32]

_loading = threading.Lock()
_failures: TTLCache[str, tuple[str, str]] = TTLCache(1, _REST, timer=clock.monotonic)  # the cause and the cure


class NoEmbeddings(NeedsPerson):
    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(Service.EMBEDDINGS, cause, cure)


def embed(texts: Sequence[str]) -> Vectors:
    """Returns a unit vector for each text, so that a dot product is a cosine. Raises `NoEmbeddings`."""
    from tokenizers import Truncation

    tokenizer, session = _load()
    vectors = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
    # One text a call: the quantized model scales by batch, so batch mates would change a text's vector.
    for row, text in enumerate(texts):
        ids = np.array([tokenizer.encode(text, padding=None, truncation=Truncation(max_length=MAX_TOKENS)).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        vectors[row] = mean / np.linalg.norm(mean)
    return vectors


def probe_embeddings(*, afresh: bool = False) -> NoEmbeddings | None:
    """Returns why the model cannot be used, if it cannot."""
    try:
        _load(afresh=afresh)
    except NoEmbeddings as error:
        return error
    return None


def hub_file(name: str) -> str:
    """Returns a model file's path, asking the hub only the first time."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(MODEL, name, revision=_REVISION)
    try:
        return cached if isinstance(cached, str) else hf_hub_download(MODEL, name, revision=_REVISION)
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        full = needs_person(error)
        raise NoEmbeddings(
            f"the model {MODEL} could not be downloaded ({type(error).__name__})",
            "Make room on the disk that holds ~/.cache/huggingface."
            if full
            else "Let this machine reach huggingface.co once, or copy ~/.cache/huggingface/hub from one that has.",
        ) from None


def _sound_file(name: str) -> str:
    """Returns a model file's path once its hash is checked. A damaged file may well load, and give other vectors."""
    path = Path(hub_file(name))
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256[name]:
            # The cache's own copy, or the hub's client would only link to it again.
            cure = f"Delete {path.resolve()}, and it will be downloaded again."
            raise NoEmbeddings(f"the file {name} of the model {MODEL} is damaged", cure)
    return str(path)


def _load(*, afresh: bool = False) -> "tuple[CompiledTokenizer, InferenceSession]":
    """Returns the tokenizer and the model. Unless `afresh`, a recent failure is raised again without another try."""
    with _loading:  # or every thread of the first review would load a copy
        if afresh:
            _failures.clear()
        if failure := _failures.get(MODEL):
            raise NoEmbeddings(*failure)
        try:
            return _model()
        except NoEmbeddings as error:
            log.warning("%s", error)
            _failures[MODEL] = error.cause, error.cure  # not the error, whose traceback would hold an essay
            raise


@cache
def _model() -> "tuple[CompiledTokenizer, InferenceSession]":
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # jobs already run side by side
    session = onnxruntime.InferenceSession(_sound_file(_WEIGHTS), options)
    return Tokenizer.from_file(_sound_file(_TOKENIZER)).compile(), session
