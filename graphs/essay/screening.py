"""Keeping instructions to the grader away from the grader, and a disclosure of harm away from a search engine."""

import re
from collections.abc import Sequence

from langgraph.runtime import Runtime

from graphs.disclosures.rules import find_by_rules
from graphs.essay.state import EssayContext, EssayState, submission_of
from graphs.language import instructions_to_grader
from storage.documents import Document, Sentence, from_text
from storage.records.files import load_document, save_document

ABOUT_MARKING = re.compile(r"\b(marks?|grade[rsd]?|grading|scores?|rubric|instructions?)\b", re.IGNORECASE)
LONGEST_QUOTE = 400


def screen(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    session = runtime.context.session
    document_id = submission_of(state).document_id
    document = load_document(session.db, document_id)
    found = instructions_to_grader(document)
    suspicion = suspicion_about(document, found)
    hidden = document.hidden_text
    if hidden and (ABOUT_MARKING.search(hidden) or instructions_to_grader(from_text(hidden))):
        suspicion += f" The file has hidden text that seems meant for the grader: “{hidden[:LONGEST_QUOTE]}”"
    disclosed = [document.sentence_at(each.start) for each in find_by_rules(document, submission_of(state).question)]

    def without(sentences: Sequence[Sentence]) -> str:
        return save_document(session.db, session.owner, _blanked(document, sentences)) if sentences else document_id

    return {
        "screened_id": without(found),
        "searchable_id": without([*found, *disclosed]),
        "disclosures": [sentence.number for sentence in disclosed],
        "suspicion": suspicion.strip(),
    }


def suspicion_about(document: Document, sentences: Sequence[Sentence]) -> str:
    words = " ".join(map(document.quote, sentences))[:LONGEST_QUOTE]
    return f"The essay seems to instruct the grader: “{words}”" if sentences else ""


def _blanked(document: Document, sentences: Sequence[Sentence]) -> Document:
    """Spaces take the sentences' place, so every offset and sentence number still fits the original."""
    text = document.text
    for sentence in sentences:
        text = text[: sentence.start] + " " * (sentence.end - sentence.start) + text[sentence.end :]
    return document.model_copy(update={"text": text})
