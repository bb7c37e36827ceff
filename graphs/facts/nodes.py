"""The fact checker's steps."""

import math
from collections.abc import Sequence
from typing import Any

from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.runtime import Runtime
from langgraph.types import Send

from graphs.claims import Claim, FactReport
from graphs.clients.model_errors import ModelError
from graphs.facts.claims import by_model, by_rule, carried_over, distinct, fingerprints
from graphs.facts.research import Research, retrieve
from graphs.facts.rules import compare
from graphs.facts.state import ClaimTask, FactInput, FactState
from graphs.facts.verdicts import check_each
from storage.documents import Document, Sentence
from storage.records.files import load_document

NO_SOURCES = "There are no readings to check it against, and web search is off."
BATCH = 4  # the most claims in one call


def find_claims(state: FactInput, runtime: Runtime[Research]) -> dict[str, Any]:
    """Keep the claims of unchanged sentences, and look for more in the others."""
    research, earlier = runtime.context, FactReport.model_validate(state["earlier"])
    document, basis = load_document(research.session.db, state["document_id"]), research.basis
    with_model, failure = bool(basis and research.session.model), ""
    if not with_model:
        earlier = FactReport()
    prints, known = fingerprints(document), set(earlier.seen)
    changed = [sentence for sentence in document.body_sentences if prints[sentence.number - 1] not in known]
    try:
        found = _listed(document, changed, research) if with_model else by_rule(document, changed)
    except ModelError as error:
        found, with_model, failure = by_rule(document, changed), False, error.failure
    kept = carried_over(earlier, document)
    claims = distinct(kept + found)
    settled = [claim for claim in kept if claim.reason and not claim.failure and earlier.basis == basis]
    unsettled = [claim for claim in claims if claim not in settled]
    room = max(research.max_claims - len(settled), 0)
    report = FactReport(
        left=len(unsettled[room:]),
        waiting=[claim.unverified("") for claim in unsettled[room:]],
        failure=failure,
        basis=basis,
        seen=[mark if with_model or mark in known else "" for mark in prints],
    )
    return {
        "report": report.model_dump(),
        "with_model": with_model,
        "batch": BATCH,
        "pending": [claim.model_dump() for claim in unsettled[:room]],
        "checked": [claim.model_dump() for claim in settled],
    }


def _listed(document: Document, sentences: Sequence[Sentence], research: Research) -> list[Claim]:
    with ContextThreadPoolExecutor(1) as pool:
        if sentences:  # any search loads the embedder and brings the indexes up to date, while the model is at work
            pool.submit(retrieve, document.quote(sentences[0]), research, 1)
        return by_model(document, sentences, research.session)


def each_claim(state: FactState) -> list[Send] | str:
    """Sends the pending claims to be checked in batches, of even size since the slowest sets the pace."""
    shared, pending = {"with_model": state["with_model"], "failure": state["report"]["failure"]}, state["pending"]
    count = math.ceil(len(pending) / state.get("batch", 1))
    batches = (pending[first::count] for first in range(count))
    return [Send("check_claim", {"claim": c, "others": others, **shared}) for c, *others in batches] or "write_report"


def check_claim(state: ClaimTask, runtime: Runtime[Research]) -> dict[str, Any]:
    """Checks one batch of claims. All its steps are in one node, so that it never waits for another batch."""
    claims, research = [*map(Claim.model_validate, [state["claim"], *state.get("others", [])])], runtime.context
    if state["with_model"]:
        claims = check_each(claims, research)
    elif research.basis:
        claims = [compare(claim, research, state["failure"]) for claim in claims]
    else:
        claims = [claim.unverified(NO_SOURCES) for claim in claims]
    return {"checked": [claim.model_dump() for claim in claims]}


def write_report(state: FactState, runtime: Runtime[Research]) -> dict[str, Any]:
    report = FactReport.model_validate(state["report"])
    claims = sorted(map(Claim.model_validate, state["checked"]), key=lambda claim: (claim.start, claim.claim))
    failure = report.failure or next((claim.failure for claim in claims if claim.failure), "")
    report = report.model_copy(update={"claims": claims, "failure": failure})
    return {"report": report.model_copy(update={"notes": _notes(report, runtime.context)}).model_dump()}


def _notes(report: FactReport, research: Research) -> list[str]:
    if not report.basis:
        return ["Facts were not checked: the course library is empty and web search is off."]
    notes = []
    if report.failure:
        notes.append(f"Some facts were not checked, because {report.failure}.")
    elif research.session.model is None:
        notes.append("With no language model, facts were only compared with the readings, and have no verdict.")
    if report.left:
        notes.append(
            f"Up to {research.max_claims} claims are checked in a draft, so {report.left} more went unchecked."
        )
    return notes
