"""Harper, the grammar checker."""

from functools import cache
from threading import Lock
from typing import Literal

import harper

Spelling = Literal["any", "american", "british", "canadian", "australian"]
TOPICS = {
    "SpellCheck": "Spelling",
    "AnA": "A or an",
    "CapitalizePersonalPronouns": "Capital letters",
    "SentenceCapitalization": "Capital letters",
    "PronounVerbAgreement": "Subject and verb",
    "ThereToTheir": "Confused words",
}
_lock = Lock()


@cache
def _linter() -> harper.Linter:
    linter = harper.Linter()
    linter.set_lint_config({rule: rule in TOPICS for rule in linter.get_lint_config()})
    return linter


def lints(text: str) -> dict[str, list[harper.Lint]]:
    with _lock:
        return _linter().organized_lints(text, language="plaintext")
