"""Finding disclosures of harm: the model judges, and the rules answer whenever it does not."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

from pydantic import BaseModel

from graphs.clients.in_background import PATIENCE, start_asking
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelDown
from graphs.disclosures.rules import find_by_rules
from graphs.prompts import numbered, prompt, tagged
from graphs.review import Disclosure
from storage.documents import Document, Sentence
from storage.errors import NeedsPerson, RubricateError

PART_LENGTH = 40_000  # characters, or about 6,500 words
_OVERLAP = 3  # sentences that a part repeats from the one before, so that no passage is cut in two


class Disclosures(BaseModel):
    """The sentences in which the student reveals harm."""

    sentences: list[int]
    may_be_fiction: bool


class Reading(NamedTuple):
    disclosures: list[Disclosure]
    model_was_late: bool  # so a patient caller may yet find more
    model_failed: bool = False  # for a cause that can pass, so another try may find more
    model_gave_no_answer: bool = False  # for any cause, such as its content filter


def find_disclosures(
    document: Document, question: str, session: ModelSession, *, patient: bool = False
) -> list[Disclosure]:
    """Return the sentences in which the writer says that they are being harmed, or may harm themselves.

    `question` is what the text answers, and may have asked for fiction. The model gets `PATIENCE` seconds, and none
    while it is down or rate limited, so that a plain statement never waits for it. A `patient` caller, such as a
    review, waits for this call as for any other.
    """
    return read_for_disclosures(document, question, session, patient=patient).disclosures


def read_for_disclosures(document: Document, question: str, session: ModelSession, *, patient: bool) -> Reading:
    """Return what `find_disclosures` does, and whether it gave up waiting for the model."""
    candidates = find_by_rules(document, question)
    if session.model is None or (session.model.is_held_up and not patient):
        return Reading(candidates, model_was_late=session.model is not None)
    parts = _parts_of(document)
    flagged = [[found for found in candidates if _is_in(part, found)] for part in parts]
    task = prompt("graphs.disclosures", "disclosures")
    materials = (_material(document, question, *each) for each in zip(parts, flagged, strict=True))
    replies = [start_asking(session, Disclosures, task, material) for material in materials]
    late = wait(replies, timeout=None if patient else PATIENCE).not_done
    by_start = {
        found.start: found
        for part, in_part, reply in zip(parts, flagged, replies, strict=True)
        for found in _judged(document, part, in_part, reply)
    }
    errors = [error for reply in replies if reply.done() and (error := reply.exception())]
    failed = any(isinstance(error, ModelDown | NeedsPerson) for error in errors)
    return Reading(
        [by_start[start] for start in sorted(by_start)],
        model_was_late=bool(late),
        model_failed=failed,
        model_gave_no_answer=bool(errors),
    )


def _parts_of(document: Document) -> list[list[Sentence]]:
    """Split the sentences into runs that each fit one call. An essay of ordinary length is one run."""
    parts: list[list[Sentence]] = []
    for sentence in document.sentences:
        if not parts:
            parts.append([])
        elif sentence.end - parts[-1][0].start > PART_LENGTH:
            parts.append([last for last in parts[-1][-_OVERLAP:] if sentence.end - last.start <= PART_LENGTH])
        parts[-1].append(sentence)
    return parts


def _is_in(part: Sequence[Sentence], found: Disclosure) -> bool:
    return part[0].start <= found.start < part[-1].end


def _material(document: Document, question: str, part: Sequence[Sentence], candidates: Sequence[Disclosure]) -> str:
    """Return what the model reads."""
    sections = [tagged("essay", numbered(document, part))]
    if question.strip():
        sections.append(tagged("question", question.strip()))
    if candidates:
        numbers = [document.sentence_at(found.start).number for found in candidates]
        sections.append(f"A search for phrases flagged sentences {numbers}. It can be wrong, so keep or drop each.")
    return "\n\n".join(sections)


def _judged(
    document: Document, part: Sequence[Sentence], candidates: list[Disclosure], reply: Future[Disclosures]
) -> list[Disclosure]:
    """Return what the model found in one part, or the rules' candidates if it did not judge them."""
    if not reply.done() or isinstance(reply.exception(), RubricateError):
        return candidates
    said = reply.result()
    found = [
        Disclosure(
            start=s.start, end=s.end, quote=document.quote(s), source="model", may_be_fiction=said.may_be_fiction
        )
        for s in part
        if s.number in said.sentences
    ]
    points_at_nothing = len(found) < len(set(said.sentences))
    return [*candidates, *found] if points_at_nothing else found
