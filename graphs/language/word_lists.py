"""Word lists from WordNet and the CMU Pronouncing Dictionary, which `benchmarks/make_dictionaries.py` writes."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

FOLDER = Path(__file__).with_name("dictionaries")
DOUBTFUL_START = re.compile(r"[hux]|e[uw]|o[nu]|y[^aeiou]")  # letters that do not tell a word's first sound


def listed(name: Literal["rare", "nouns", "adjectives", "after_a", "after_an"], word: str) -> bool:
    """Says whether the list has this word."""
    return f" {word} " in _text(name)


@cache
def _text(name: str) -> str:
    # Few words of an essay are looked up, so searching the text costs less than building a set.
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return f" {' '.join(line for line in lines if not line.startswith('#'))} "
