"""A run's two ends: finding a paper that was seen before, and putting the result together."""

from collections import Counter

from langgraph.runtime import Runtime

from graphs.clients.model_errors import ModelError
from graphs.gate import exhausted, rounds_of
from graphs.paper.canonical import canonical, only_named_together
from graphs.paper.paper_text import require_text
from graphs.paper.result import KEY_TERMS, TAGGER, Attempt, KnowledgeGraph, Paper, Point, Status
from graphs.paper.state import (
    DEFINITION,
    EXTRACTION,
    PaperContext,
    PaperState,
    best_attempt,
    best_round,
    rounds_in,
)
from graphs.paper.synonyms import synonyms
from storage.documents import publication_of
from storage.records import Database, digest
from storage.records.papers import latest_graph, load_graph

EDITION = "5"  # raise it when the same paper would give another graph, so that older results are not used again


def load(state: PaperState, runtime: Runtime[PaperContext]) -> PaperState:
    """Refuses a paper with no text, and ends the run with the stored result if the paper was seen before."""
    context = runtime.context
    require_text(context.analysis(state).document)
    seen = latest_graph(context.session.db, _recipe(state, context), context.session.fresh_since)
    return {"paper_id": context.keep(Paper.model_validate({**seen, "seen_before": True}))} if seen else {}


def canonicalize(state: PaperState, runtime: Runtime[PaperContext]) -> PaperState:
    """Joins the names of each thing. A model that read the paper in parts is asked which those are."""
    context, analysis = runtime.context, runtime.context.analysis(state)
    graph = context.kept(best_attempt(state, DEFINITION if rounds_in(state, DEFINITION) else EXTRACTION).graph_id)
    by_model = best_attempt(state, EXTRACTION).strategy not in (TAGGER, KEY_TERMS)
    same, failure = [], ""
    if by_model and len(graph.entities) > 1 and len(state.get("asked", [])) > 1:
        try:
            same = synonyms(context.session, graph, analysis.document.title)
        except ModelError as error:
            failure = error.failure
    graph = canonical(graph, analysis, same)
    return {"graph_id": context.keep(graph if by_model else only_named_together(graph)), "joining_failure": failure}


def save(state: PaperState, runtime: Runtime[PaperContext]) -> PaperState:
    """Puts the best graph, the digest and the notes together, and stores them as the result."""
    context, rounds = runtime.context, rounds_of(state)
    analysis, graph = context.analysis(state), context.kept(state["graph_id"])
    kept = [best_round(state, stage) for stage in (EXTRACTION, DEFINITION) if rounds_in(state, stage)]
    errors = sorted({error for closed in kept for error in Attempt.of(closed).errors})
    action = (state.get("decision") or {}).get("action")
    only_settings = Attempt.of(kept[0]).strategy == KEY_TERMS
    status: Status = "degraded" if errors or only_settings or not all(closed.passed for closed in kept) else "passed"
    notes = _source_notes(state, context, errors)
    if failure := state.get("digest_failure"):
        notes.append(f"The digest was made without the model, which failed: {failure}.")
    if unjoined := state.get("joining_failure"):
        notes.append(f"One thing may stand under several names, since the model failed: {unjoined}.")
    can_retry = bool(errors or failure or unjoined)
    extracted = Attempt.of(kept[0]).quality
    spent = why_exhausted(state, context)
    if not kept[0].passed:
        status = "degraded" if action == "approve" else "escalated"
        notes.insert(0, _BELOW_THE_BAR.get(action, "This graph is below the bar: it is the best of the attempts made."))
        if spent and not action:
            notes.append(spent)
    if not kept[-1].passed and kept[-1].stage == DEFINITION and graph.entities:
        notes.append(_type_note(graph))
    paper = Paper(
        entities=graph.entities,
        relationships=graph.relationships,
        **publication_of(analysis.document).model_dump(),
        pages=len(analysis.document.pages),
        digest=[Point.model_validate(point) for point in state.get("digest", [])],
        key_terms=_ranked(state, context, graph) if only_settings else [],
        status=status,
        quality=analysis.quality(graph, extracted.grounding, extracted.support),
        rounds=rounds,
        notes=notes,
        can_retry=can_retry,
        exhausted=bool(spent),
        why_exhausted=spent,
        loop=state.get("loop", 0),
    )
    return {"paper_id": context.keep(paper, _recipe(state, context) if kept[0].passed and not can_retry else "")}


def paper_of(state: PaperState, db: Database) -> Paper:
    """Returns the result of a run that has finished or paused."""
    return Paper.model_validate(load_graph(db, state["paper_id"]))


_BELOW_THE_BAR: dict[str | None, str] = {
    "approve": "This graph is below the bar, and was accepted as it is.",
    "reject": "This graph is below the bar, and was rejected.",
}


def why_exhausted(state: PaperState, context: PaperContext) -> str:
    """Returns why another attempt is pointless, or an empty string if it is not."""
    if exhausted(rounds_of(state), context.policy(EXTRACTION)):
        return "This paper has used up its attempts, so it cannot be tried again."
    settled = state.get("settled") and context.session.model is None
    return "With no language model another attempt would find nothing more, so there is no Retry." if settled else ""


def _ranked(state: PaperState, context: PaperContext, graph: KnowledgeGraph) -> list[str]:
    """Returns the names as they now stand, in the order in which the tagger gave them."""
    names = {mention: entity.name for entity in graph.entities for mention in entity.mentions}
    extracted = context.kept(best_attempt(state, EXTRACTION).graph_id)
    return list(dict.fromkeys(names[entity.mentions[0]] for entity in extracted.entities))


def _recipe(state: PaperState, context: PaperContext) -> str:
    """Returns a digest of all that the result depends on, by which it can be used again."""
    model = context.session.model
    identity = f"{model.config.name} {model.config.base_url}" if model else ""
    return digest(
        EDITION, context.analysis(state).document.model_dump_json(), context.settings.model_dump_json(), identity
    )


def _source_notes(state: PaperState, context: PaperContext, errors: list[str]) -> list[str]:
    """Returns notes on what made the graph, and what that leaves unchecked."""
    attempt = best_attempt(state, EXTRACTION)
    if attempt.strategy == KEY_TERMS:
        cause = f"The model failed ({'; '.join(errors)})" if errors else "No language model is set up"
        return [
            f"{cause}, and the built-in tagger knows only machine-learning papers in English. "
            "So this is a list of the paper's key terms, not a full graph."
        ]
    notes = []
    if context.session.model is None:
        notes.append("No language model is set up, so the built-in tagger made this graph.")
    elif errors:
        outcome = "The built-in tagger stood in where" if TAGGER in attempt.strategy else "This graph has gaps where"
        notes.append(f"{outcome} the model failed: {'; '.join(errors)}.")
    elif attempt.strategy == TAGGER:
        notes.append("The language model's graph fell short, so the built-in tagger's is used.")
    if attempt.strategy == TAGGER and attempt.relationships:
        notes.append("A link shows only that one sentence names both. Read the sentence to see how they are related.")
    elif TAGGER in attempt.strategy and attempt.relationships:
        notes.append(
            "The tagger's names are all in the paper, but it often misjudges a relationship: read the sentence."
        )
    if dropped := max(trial.dropped for trial in (attempt, *attempt.rivals)):
        notes.append(f"Proposed names and relationships that were dropped as not in the paper: {dropped}.")
    if refuted := max(trial.refuted for trial in (attempt, *attempt.rivals)):
        notes.append(f"Effects that were dropped as not what their sentences say: {refuted}.")
    return notes


def _type_note(graph: KnowledgeGraph) -> str:
    counts = Counter(entity.type for entity in graph.entities).most_common()
    found = ", ".join(f"{kind} {count}" for kind, count in counts)
    return f"The entities are of few types, or many are plain concepts ({found}). That may be true of the paper."
