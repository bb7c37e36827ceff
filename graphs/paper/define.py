"""Definition: going over the best extraction's types and descriptions."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from graphs.gate import GateState, Issue, close_round
from graphs.paper.asking import ENTITIES_A_CALL, ask_definitions, retry_notes
from graphs.paper.descriptions import describing_sentences, is_supported
from graphs.paper.hints import surplus_concepts, type_hint
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Definitions
from graphs.paper.result import KEY_TERMS, TAGGER, Attempt, Entity, KnowledgeGraph, Trial
from graphs.paper.state import DEFINITION, EXTRACTION, PaperContext, PaperState, best_attempt, rounds_in
from graphs.paper.tagger.rules import type_by_head

_MAIN = 5  # entities


def define(state: PaperState, runtime: Runtime[PaperContext]) -> GateState:
    """Revises the entities' types and descriptions, by rule and by the model, and closes a round with the better.

    Every attempt starts from the extraction, so that one's mistakes are not handed to the next.
    """
    context, earlier = runtime.context, rounds_in(state, DEFINITION)
    settings, analysis, extraction = context.settings, context.analysis(state), best_attempt(state, EXTRACTION)
    extracted, policy = context.kept(extraction.graph_id), context.policy(DEFINITION)

    def judge(strategy: str, entities: list[Entity], dropped: int, errors: list[str]) -> tuple[Trial, KnowledgeGraph]:
        graph = KnowledgeGraph(entities=entities, relationships=extracted.relationships)
        quality = analysis.quality(graph, extraction.quality.grounding, extraction.quality.support)
        return Trial.from_graph(strategy, graph, quality, dropped, errors), graph

    by_rule = [_by_rule(entity, analysis) for entity in extracted.entities]
    candidates = [judge("rules", by_rule, 0, [])]
    model_answered = False
    # A model that failed throughout extraction is not waited for again.
    failed = extraction.errors and extraction.strategy in (TAGGER, KEY_TERMS)
    if context.session.model and not failed and (needy := _worth_asking_about(extracted, by_rule)):
        batches = [needy[start : start + ENTITIES_A_CALL] for start in range(0, len(needy), ENTITIES_A_CALL)]
        notes = retry_notes(len(earlier) + 1, Attempt.of(earlier[-1]).hints if earlier else [])
        answers = ask_definitions(context.session, analysis, batches, notes)
        revised = [_by_model(batch, reply, analysis) for batch, reply in zip(batches, answers.replies, strict=True)]
        defined = {entity.id: entity for batch, _ in revised for entity in batch}
        entities = [defined.get(entity.id, entity) for entity in by_rule]
        model_answered = bool(answers.received)
        trial = judge("model", entities, sum(dropped for _, dropped in revised), answers.errors)
        candidates.insert(0 if model_answered else 1, trial)

    winner, graph = max(candidates, key=lambda pair: min(pair[0].quality.type_distribution, settings.definition_bar))
    spread = winner.quality.type_distribution
    wanted = settings.hints and extraction.strategy != KEY_TERMS
    hints = [type_hint(graph)] if wanted and spread < settings.hint_below else []
    attempt = Attempt.among(winner, [trial for trial, _ in candidates], hints, context.keep(graph))
    return close_round(
        state,
        policy.model_copy(update={"bar": 0}) if extraction.strategy == KEY_TERMS else policy,
        context.session.lap(),
        draft=attempt.model_dump(mode="json"),
        score=spread,
        issues=[Issue(kind="type_distribution", message=hint) for hint in hints],
        can_differ=model_answered and all(round(spread, 4) > (closed.score or 0) for closed in earlier),
        stage=DEFINITION,
    )


def _worth_asking_about(extracted: KnowledgeGraph, by_rule: list[Entity]) -> list[Entity]:
    """Returns the main entities that no sentence describes, and the Concepts when there are too many."""
    bare = {entity.id for entity in extracted.central()[:_MAIN] if not entity.description}
    loose = {entity.id for entity in surplus_concepts(KnowledgeGraph(entities=by_rule))}
    return [entity for entity in by_rule if entity.id in bare | loose]


def _by_rule(entity: Entity, paper: PaperText) -> Entity:
    kind = (entity.type == "Concept" and type_by_head(entity.name)) or entity.type
    description = entity.description or describing_sentences(entity.mentions, paper, 1)[0]
    return entity.model_copy(update={"type": kind, "description": description})


def _by_model(batch: Sequence[Entity], reply: Definitions | None, paper: PaperText) -> tuple[list[Entity], int]:
    """Returns the batch as revised, and how many definitions were dropped.

    An invented description voids its type too.
    """
    entities, dropped = dict(enumerate(batch, 1)), 0
    for definition in reply.definitions if reply else []:
        entity, description = entities.get(definition.number), " ".join(definition.description.split())
        if entity is None or (description and not is_supported(description, entity.mentions, paper)):
            dropped += 1
        else:
            update = {"type": definition.type, "description": description or entity.description}
            entities[definition.number] = entity.model_copy(update=update)
    return list(entities.values()), dropped
