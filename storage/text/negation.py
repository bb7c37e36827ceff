"""The words that turn a statement into its opposite."""

import re

NEGATION = re.compile(r"\b(?:not|no|never|none|neither|nor|cannot|nobody|nothing|nowhere)\b|n['’]t\b", re.IGNORECASE)


def is_negated(text: str) -> bool:
    return bool(NEGATION.search(text))
