"""A model's fuller way to write a name that the paper has: "F1 score" for F1, or "Okapi BM25" for BM25."""

import re

from graphs.paper.abbreviations import defined_in
from graphs.paper.names import is_coined

CATEGORY = re.compile(r"(?<=\S) (?:data ?set|corpus|benchmark|model|method|algorithm|task|score|metric)s?$")
_AFTER_A_NAME = re.compile(r"[A-Z][a-z]+ (\w+)")


def forms_of(name: str) -> list[str]:
    """The name, or both halves of "Long Form (LF)", which are each other's aliases."""
    return next(([long, short] for short, long in defined_in(name) if len(long + short) + 3 >= len(name)), [name])


def cores_of(name: str) -> list[str]:
    """What is left without a word that adds nothing. `GPT-4` and `BERT large` are other things than their cores."""
    bare = CATEGORY.sub("", name)
    after = _AFTER_A_NAME.fullmatch(bare)
    return [bare] * (bare != name) + ([after[1]] if after and is_coined(after[1]) else [])
