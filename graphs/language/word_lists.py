"""Word lists from WordNet and the CMU Pronouncing Dictionary, which `benchmarks/make_dictionaries.py` writes."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from graphs.language.lexicon import Form, forms

FOLDER = Path(__file__).with_name("dictionaries")
DOUBTFUL_START = re.compile(r"[hux]|e[uw]|o[nu]|y[^aeiou]")  # letters that do not tell a word's first sound


def listed(name: Literal["rare", "nouns", "adjectives", "after_a", "after_an"], *words: str) -> bool:
    """Whether the list has this word, or this pair of words."""
    return f" {'_'.join(words)} " in _text(name)


def is_adjective(word: str) -> bool:
    return bool(forms(word) & Form.ADJECTIVE) or listed("adjectives", word)


@cache
def _text(name: str) -> str:
    # Few words of an essay are looked up, so searching the text costs less than building a set.
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return f" {' '.join(line for line in lines if not line.startswith('#'))} "
