"""Extraction: the strategies run side by side, and the best grounded graph goes on."""

from dataclasses import dataclass

from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.runtime import Runtime

from graphs.gate import GateState, Issue, close_round
from graphs.paper.asking import ask_extraction, retry_notes
from graphs.paper.coverage import missed
from graphs.paper.ground import Grounded, ground
from graphs.paper.hints import grounding_hint, hints_for
from graphs.paper.proposal import joined
from graphs.paper.result import TAGGER, Attempt, KnowledgeGraph, Quality, Trial
from graphs.paper.settings import PaperSettings
from graphs.paper.state import EXTRACTION, PaperContext, PaperState, Study, rounds_in

LOOSENING = 0.6  # what each retry multiplies the tagger's threshold by


@dataclass(frozen=True)
class Candidate:
    trial: Trial
    graph: KnowledgeGraph
    grounding_hint: str
    whole: bool  # whether every part of the paper was read


def extract(state: PaperState, runtime: Runtime[PaperContext]) -> GateState:
    context, earlier = runtime.context, rounds_in(state, EXTRACTION)
    settings, study = context.settings, context.study(state)
    asked_for = [state["guidance"]] if state.get("guidance") else []
    given = [*asked_for, *(Attempt.of(earlier[-1]).hints if earlier else [])]
    candidates = _candidates(context, study, len(earlier) + 1, given)
    winner = max(candidates, key=lambda candidate: _merit(candidate, settings))
    quality = winner.trial.quality

    hints = hints_for(winner.graph, quality, missed(study.terms, winner.graph), settings.hint_below)
    # The model is told of its inventions even when they lost to the tagger.
    for candidate in candidates:
        if candidate.grounding_hint and candidate.trial.quality.grounding < settings.hint_below:
            hints.setdefault("grounding", candidate.grounding_hint)
    hints = hints if settings.hints else {}
    attempt = Attempt.among(winner.trial, [c.trial for c in candidates], [*hints.values()], context.keep(winner.graph))
    issues = [*_blockers(quality, settings), *(Issue(kind=kind, part="hint", message=hints[kind]) for kind in hints)]
    return close_round(
        state,
        context.policy(EXTRACTION),
        context.asker.lap(),
        draft=attempt.model_dump(mode="json"),
        score=quality.overall,
        issues=issues,
        stage=EXTRACTION,
    )


def _candidates(context: PaperContext, study: Study, attempt: int, hints: list[str]) -> list[Candidate]:
    """Each prompt's graph alone and with the tagger's added, then the tagger's. The earlier one wins a tie."""
    asker, settings = context.asker, context.settings
    styles = ["detailed", *(["concise"] if settings.concise_prompt else [])] if asker.model else []
    notes = retry_notes(attempt, hints)
    with ContextThreadPoolExecutor(2) as pool:
        asked = {s: pool.submit(ask_extraction, asker, study, s, settings.chunk_characters, notes) for s in styles}
        tagged = study.tagger.propose(settings.tagger_threshold * LOOSENING ** (attempt - 1))

    def judge(strategy: str, found: Grounded, proposer: Grounded, errors: list[str], whole: bool) -> Candidate:
        # Grounding is the proposer's own, so that the tagger's sound finds cannot hide a model's inventions.
        trial = Trial.from_graph(
            strategy, found.graph, study.quality(found.graph, proposer.share), proposer.dropped, errors
        )
        return Candidate(trial, found.graph, grounding_hint(proposer.absent_names, proposer.absent_links), whole)

    candidates = []
    for style, future in asked.items():
        answers = future.result()
        alone = ground(joined(answers.received), study)
        candidates.append(judge(style, alone, alone, answers.errors, whole=not answers.errors))
        if alone.graph.entities:
            both = ground(joined([*answers.received, tagged]), study)
            candidates.append(judge(f"{style} + {TAGGER}", both, alone, answers.errors, whole=True))
    own = ground(tagged, study)
    return [*candidates, judge(TAGGER, own, own, [], whole=True)]


def _merit(candidate: Candidate, settings: PaperSettings) -> tuple[bool, bool, bool, bool, float]:
    """A model's graph that passes is not given up for the tagger's alone, which it can have added anyway."""
    quality = candidate.trial.quality
    sound = not _blockers(quality, settings)
    passes = sound and quality.overall >= settings.extraction_bar
    helped = passes and candidate.trial.strategy != TAGGER
    return candidate.whole, passes, helped, sound, quality.overall + quality.coverage


def _blockers(quality: Quality, settings: PaperSettings) -> list[Issue]:
    if not quality.entity_count:
        return [Issue(kind="empty", message="No entity was found.", blocking=True)]
    checks = [
        ("grounding", quality.grounding, settings.grounding_bar, "of what was proposed is in the paper"),
        ("coverage", quality.coverage, settings.coverage_bar, "of the paper's recurring terms are in the graph"),
    ]
    return [
        Issue(kind=kind, message=f"Only {value:.0%} {what}; the bar is {bar:.0%}.", blocking=True)
        for kind, value, bar, what in checks
        if value < bar
    ]
