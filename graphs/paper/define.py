"""Definition: going over the best extraction's types and descriptions."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from graphs.gate import GateState, Issue, close_round
from graphs.paper.asking import ENTITIES_A_CALL, ask_definitions, retry_notes
from graphs.paper.descriptions import is_supported, telling_sentences
from graphs.paper.hints import _loosely_typed, type_hint
from graphs.paper.proposal import Definitions
from graphs.paper.reading import Reading
from graphs.paper.result import KEY_TERMS, TAGGER, Attempt, Entity, KnowledgeGraph, Trial
from graphs.paper.state import DEFINITION, EXTRACTION, PaperContext, PaperState, best_attempt, rounds_in
from graphs.paper.tagger.rules import type_by_head

_MAIN = 5  # entities


def define(state: PaperState, runtime: Runtime[PaperContext]) -> GateState:
    """Every attempt starts from the extraction, so that one's mistakes are not handed to the next."""
    context, earlier = runtime.context, rounds_in(state, DEFINITION)
    settings, study, extraction = context.settings, context.study(state), best_attempt(state, EXTRACTION)
    extracted = context.kept(extraction.graph_id)

    def judge(strategy: str, entities: list[Entity], dropped: int, errors: list[str]) -> tuple[Trial, KnowledgeGraph]:
        graph = KnowledgeGraph(entities=entities, relationships=extracted.relationships)
        return Trial.from_graph(
            strategy, graph, study.quality(graph, extraction.quality.grounding), dropped, errors
        ), graph

    by_rule = [_by_rule(entity, study) for entity in extracted.entities]
    candidates = [judge("rules", by_rule, 0, [])]
    model_answered = False
    # A model that failed throughout extraction is not waited for again.
    failed = extraction.errors and extraction.strategy in (TAGGER, KEY_TERMS)
    if context.session.model and not failed and (needy := _needy(extracted, by_rule)):
        batches = [needy[start : start + ENTITIES_A_CALL] for start in range(0, len(needy), ENTITIES_A_CALL)]
        notes = retry_notes(len(earlier) + 1, Attempt.of(earlier[-1]).hints if earlier else [])
        answers = ask_definitions(context.session, study, batches, notes)
        revised = [_by_model(batch, reply, study) for batch, reply in zip(batches, answers.replies, strict=True)]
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
        context.policy(DEFINITION),
        context.session.lap(),
        draft=attempt.model_dump(mode="json"),
        score=spread,
        issues=[Issue(kind="type_distribution", message=hint) for hint in hints],
        can_differ=model_answered,
        stage=DEFINITION,
    )


def _needy(extracted: KnowledgeGraph, by_rule: list[Entity]) -> list[Entity]:
    """What is worth a call: the main entities that no sentence describes, and Concepts when there are too many."""
    bare = {entity.id for entity in extracted.central()[:_MAIN] if not entity.description}
    loose = {entity.id for entity in _loosely_typed(KnowledgeGraph(entities=by_rule))}
    return [entity for entity in by_rule if entity.id in bare | loose]


def _by_rule(entity: Entity, reading: Reading) -> Entity:
    kind = (entity.type == "Concept" and type_by_head(entity.name)) or entity.type
    description = entity.description or telling_sentences(entity.mentions, reading, 1)[0]
    return entity.model_copy(update={"type": kind, "description": description})


def _by_model(batch: Sequence[Entity], reply: Definitions | None, reading: Reading) -> tuple[list[Entity], int]:
    """The batch as revised, and how many definitions were dropped. An invented description voids its type too."""
    entities, dropped = dict(enumerate(batch, 1)), 0
    for definition in reply.definitions if reply else []:
        entity, description = entities.get(definition.number), " ".join(definition.description.split())
        if entity is None or (description and not is_supported(description, entity.mentions, reading)):
            dropped += 1
        else:
            update = {"type": definition.type, "description": description or entity.description}
            entities[definition.number] = entity.model_copy(update=update)
    return list(entities.values()), dropped
