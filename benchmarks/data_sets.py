"""Reading the public data sets, and which of the college drafts the rules were tuned on."""

import json
from typing import Any

from tests.support.shared import DATA

SHEETS = DATA / "sefora" / "sheets"
PAPERS = DATA / "papers"
TUNING_CLASSES = ("b1-c1-c1", "b1-c2-c1")  # of SEFORA


def read(name: str) -> list[dict[str, Any]]:
    """Return the rows of a data set, such as "ellipse" or "sefora/drafts"."""
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def sefora_text(row: dict[str, Any]) -> str:
    return "\n\n".join(row["paragraphs"])


def sefora_question(row: dict[str, Any]) -> str:
    """Return the text of the assignment sheets that a draft answers."""
    return "\n\n".join((SHEETS / sheet).read_text(encoding="utf-8") for sheet in row["sheets"])


def college_drafts(*, tuned_on: bool) -> list[str]:
    """Return the drafts of SEFORA's tuning classes and of ArgRewrite's even-numbered writers, or all the others."""
    sefora = [sefora_text(row) for row in read("sefora/drafts") if (row["class"] in TUNING_CLASSES) == tuned_on]
    return sefora + [row["text"] for row in read("argrewrite") if (row["writer"] % 2 == 0) == tuned_on]
