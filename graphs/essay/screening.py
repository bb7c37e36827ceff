"""Laying out what the analysts read: the essay less any instructions to the grader, its rubric and its readings."""

import re
from collections.abc import Sequence

from langgraph.runtime import Runtime

from graphs.disclosures.find import find_disclosures
from graphs.disclosures.rules import find_by_rules
from graphs.essay.briefing import longest_paragraphs, relevant_readings
from graphs.essay.state import EssayContext, EssayState, rubric_for, submission_of
from graphs.language import instructions_to_grader
from graphs.review import Disclosure
from storage.documents import Document, Sentence, from_text
from storage.records.files import load_document, save_document

ABOUT_MARKING = re.compile(r"\b(marks?|grade[rsd]?|grading|scores?|rubric|instructions?)\b", re.IGNORECASE)
LONGEST_QUOTE = 400


def screen(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    context, submission = runtime.context, submission_of(state)
    session, document = context.session, load_document(context.session.db, submission.document_id)
    found = instructions_to_grader(document)
    suspicion = suspicion_about(document, found)
    hidden = document.hidden_text
    if hidden and (ABOUT_MARKING.search(hidden) or instructions_to_grader(from_text(hidden))):
        suspicion += f" The file has hidden text that seems meant for the grader: “{hidden[:LONGEST_QUOTE]}”"
    # The analysts need not wait for the model to look for a disclosure, unless a claim could go to a search engine.
    if context.research.web and submission.check_facts:
        disclosed = _sentences_of(find_disclosures(document, submission.question, session, patient=True), document)
    else:
        disclosed = _sentences_of(find_by_rules(document, submission.question), document)
    queries = [submission.question, *longest_paragraphs(document)] if session.model else []

    def without(sentences: Sequence[Sentence]) -> str:
        if not sentences:
            return submission.document_id
        return save_document(session.db, session.owner, _blanked(document, sentences))

    return {
        "screened_id": without(found),
        "searchable_id": without([*found, *disclosed]),
        "suspicion": suspicion.strip(),
        "rubric": rubric_for(submission, session).model_dump(),
        "readings": [passage.model_dump() for passage in relevant_readings(queries, context.research)],
    }


def look_for_concern(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """Finds what discloses harm. If intake or `screen` has asked the model already, its reply is in the cache."""
    session, submission = runtime.context.session, submission_of(state)
    document = load_document(session.db, submission.document_id)
    found = find_disclosures(document, submission.question, session, patient=True)
    numbers = [sentence.number for sentence in _sentences_of(found, document)]
    return {"concern": [disclosure.model_dump() for disclosure in found], "disclosures": numbers}


def suspicion_about(document: Document, sentences: Sequence[Sentence]) -> str:
    words = " ".join(map(document.quote, sentences))[:LONGEST_QUOTE]
    return f"The essay seems to instruct the grader: “{words}”" if sentences else ""


def _sentences_of(disclosures: Sequence[Disclosure], document: Document) -> list[Sentence]:
    return [sentence for sentence in document.sentences if any(map(sentence.overlaps, disclosures))]


def _blanked(document: Document, sentences: Sequence[Sentence]) -> Document:
    """Spaces take the sentences' place, so every offset and sentence number still fits the original."""
    text = document.text
    for sentence in sentences:
        text = text[: sentence.start] + " " * (sentence.end - sentence.start) + text[sentence.end :]
    return document.model_copy(update={"text": text})
