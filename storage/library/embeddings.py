"""Sentence vectors from MiniLM, run in process."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from storage.errors import RubricateError

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
MAX_TOKENS = 256

Vectors = NDArray[np.float32]

_loading = threading.Lock()


def embed(texts: Sequence[str]) -> Vectors:
    """One unit vector a text, so a dot product is a cosine."""
    tokenizer, session = _load()
    vectors = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
    # One text a call: the quantized model scales by batch, so batch mates would change a text's vector.
    for row, text in enumerate(texts):
        ids = np.array([tokenizer.encode(text, padding=None, truncation=Truncation(max_length=MAX_TOKENS)).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        vectors[row] = mean / np.linalg.norm(mean)
    return vectors


def hub_file(repository: str, name: str) -> str:
    """A model file's path, asking the hub only the first time."""
    cached = try_to_load_from_cache(repository, name)
    try:
        return cached if isinstance(cached, str) else hf_hub_download(repository, name)
    except OSError as error:
        raise RubricateError(
            f"The model {repository} could not be downloaded ({type(error).__name__}). "
            "Let this machine reach huggingface.co once, or copy ~/.cache/huggingface/hub from one that has."
        ) from None


def _load() -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
    with _loading:  # or every thread of the first review would load a copy
        return _model()


@cache
def _model() -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # jobs already run side by side
    session = onnxruntime.InferenceSession(hub_file(MODEL, "onnx/model_quantized.onnx"), options)
    return Tokenizer.from_file(hub_file(MODEL, "tokenizer.json")).compile(), session
