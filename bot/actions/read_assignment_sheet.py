"""Works out an assignment from the sheet that a teacher already has."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath

from bot.classroom.assignment_settings import AssignmentSettings, rubric_meant_for
from graphs.assignments.sheet import LONGEST_TITLE, Sheet, read_sheet
from graphs.clients.model import ModelSession
from graphs.rubrics import Rubric
from graphs.rubrics.builtin import DEFAULT
from storage.records import Database
from storage.records.classwork import Assignment, assignments, plain_title

DRAFTED = "Your sheet has no rubric, so this one is a draft that AI wrote from its aims. Correct it before you use it."
_LIMITS = {"min_words", "max_words"}


@dataclass(frozen=True)
class FromSheet:
    """An assignment as its sheet sets it."""

    settings: AssignmentSettings
    title: str = ""
    rubrics: list[Rubric] = field(default_factory=list)  # none if the present one is to stay
    notes: list[str] = field(default_factory=list)  # what the teacher should know of the reading


def read_assignment_sheet(
    name: str,
    data: bytes,
    session: ModelSession,
    settings: AssignmentSettings,
    *,
    typed: Collection[str],
    old: Assignment | None,
) -> FromSheet:
    """Return the settings with what the sheet says laid over them, and store nothing. Raises `Refused`.

    `typed` names what the teacher gave beside the sheet, which wins: settings, and "rubric". A drafted rubric never
    takes the place of one that they chose for the `old` assignment.
    """
    present = rubric_meant_for(old) if old else DEFAULT
    wants_rubric, has_own = "rubric" not in typed, present != DEFAULT and not present.drafted
    sheet = read_sheet(name, data, session, may_draft=wants_rubric and not has_own)
    read: dict[str, object] = {} if "question" in typed else {"question": sheet.question}
    if takes_length := bool(sheet.length.stated) and _LIMITS.isdisjoint(typed):
        read |= sheet.length.model_dump(include=_LIMITS)
    notes = [*_on_the_reading(sheet, typed), *([_on_the_length(sheet)] if takes_length else [])]
    if wants_rubric and not sheet.rubrics:
        kept = "the present one stays" if old and present != DEFAULT else "a built-in one stands in"
        why = sheet.no_rubric or ("If it has one, give that part by itself as the rubric." if sheet.no_model else "")
        notes.append(f"No rubric was read from the sheet, so {kept}. {why}".strip())
    return FromSheet(settings.model_copy(update=read), sheet.title, sheet.rubrics if wants_rubric else [], notes)


def title_for(db: Database, course_id: str, assignment_id: str, read: str, file: str) -> str:
    """Return the title that was read, or else the file's name, with a number if the course has one like it."""
    title = read or " ".join(PurePath(file).stem.replace("_", " ").split())[:LONGEST_TITLE] or "Assignment"
    taken = {plain_title(other.name) for other in assignments(db, course_id=course_id) if other.id != assignment_id}
    tries = (f"{title[: LONGEST_TITLE - 5]} ({number})" if number > 1 else title for number in count(1))
    return next(each for each in tries if plain_title(each) not in taken)


def _on_the_reading(sheet: Sheet, typed: Collection[str]) -> Iterator[str]:
    if "question" in typed:
        yield "The question is the one that you typed, and not the sheet's."
    if sheet.no_model:
        whole = "" if "question" in typed else "the whole of it is the question, and "
        yield f"No model read the sheet, because {sheet.no_model}. So {whole}no length was taken from it."


def _on_the_length(sheet: Sheet) -> str:
    said, length = f"The sheet gives the length as “{sheet.length.stated}”.", sheet.length
    return said if length.min_words or length.max_words else f"{said} That is no exact limit in words, so none is set."
