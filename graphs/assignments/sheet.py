"""Reads an assignment sheet. The model points at its lines and code copies them, so the words stay the teacher's."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from graphs.assignments.drafting import draft_rubric
from graphs.assignments.length import Length, held_to_sheet
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.prompts import prompt, tagged
from graphs.rubrics import Rubric, as_text
from graphs.rubrics.reading import HOW_TO_WRITE, TeachersFile, exact_rubrics, open_file, rubrics_in
from storage.documents import Limits, one_line
from storage.errors import Refused
from storage.text.words import folded_words

SHEET = Limits("assignment sheet", words=5000, pages=20, scanned_pages=6)
LONGEST_TITLE = 70
_LONGEST_LABEL = 7  # words, in a rubric's heading or total, which its criteria do not repeat


class Lines(BaseModel):
    first: int
    last: int


class SheetLayout(BaseModel):
    title: str = ""
    rubric: list[Lines] = []
    length: str = ""
    min_words: int | None = None
    max_words: int | None = None


class Sheet(BaseModel, frozen=True):
    """What was read from an assignment sheet. A part that was not read is empty."""

    question: str
    title: str = ""
    length: Length = Length()
    rubrics: list[Rubric] = []
    no_model: str = ""  # why no model read it, so that the whole sheet is the question
    no_rubric: str = ""  # why its rubric could not be read, or none could be drafted


def read_sheet(name: str, data: bytes, session: ModelSession, *, may_draft: bool) -> Sheet:
    """Returns what the sheet sets. If it has no rubric and `may_draft`, the model drafts one. Raises `Refused`."""
    file = open_file(name, data, session, SHEET)
    if not (whole := _joined(file.lines)):
        raise Refused(f"There is no text in “{name}”. Check that it was saved, and send it again.")
    numbered = "\n".join(f"[{number}] {line}" for number, line in enumerate(file.lines, 1) if line)
    try:
        task = prompt("graphs.assignments", "layout", longest_title=LONGEST_TITLE)
        layout = session.ask(SheetLayout, task, tagged("sheet", numbered))
    except ModelError as error:
        return Sheet(question=whole, rubrics=exact_rubrics(file), no_model=str(error))
    length = Length(stated=layout.length, min_words=layout.min_words, max_words=layout.max_words)
    sheet = Sheet(question=whole, title=_title(layout.title, whole), length=held_to_sheet(length, whole))
    try:
        if layout.rubric and (rubrics := rubrics_in(name, file, session)):
            return sheet.model_copy(update={"rubrics": rubrics, "question": _question(file, layout.rubric, rubrics)})
        return sheet.model_copy(update={"rubrics": [draft_rubric(whole, session)] if may_draft else []})
    except Refused as refusal:
        return sheet.model_copy(update={"no_rubric": str(refusal).removesuffix(HOW_TO_WRITE).strip()})
    except ModelError as error:
        return sheet.model_copy(update={"no_rubric": f"It has none, and none was drafted, since {error}."})


def _title(found: str, sheet: str) -> str:
    """Returns the title as the sheet spells it, or nothing if it is not there or is too long."""
    match = re.search(re.escape(one_line(found)), one_line(sheet), re.IGNORECASE)
    return match[0] if match and len(match[0]) <= LONGEST_TITLE else ""


def _question(file: TeachersFile, runs: Sequence[Lines], rubrics: Sequence[Rubric]) -> str:
    """Returns the sheet less its rubric.

    A sentence that the model gave to the rubric stays unless the rubric holds most of its words, so that no
    instruction is lost between the two.
    """
    held = {word for rubric in rubrics for word in folded_words(as_text(rubric))}

    def is_rubric(number: int, line: str) -> bool:
        words = folded_words(line)
        is_held = len(words) <= _LONGEST_LABEL or 3 * sum(word in held for word in words) >= 2 * len(words)
        return is_held and any(run.first <= number <= run.last for run in runs)

    kept = [line for number, line in enumerate(file.lines, 1) if not is_rubric(number, line)]
    return _joined(kept) or _joined(file.lines)


def _joined(lines: Sequence[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
