"""Extraction: the strategies run side by side, and the best grounded graph goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.runtime import Runtime

from graphs.gate import Issue, close_round
from graphs.paper.asking import ask_extraction, chunks
from graphs.paper.ground import Grounded, ground
from graphs.paper.hints import grounding_hint, hints_for
from graphs.paper.hints_by_part import hints_by_part, notes_for
from graphs.paper.proposal import Extraction, joined
from graphs.paper.result import KEY_TERMS, TAGGER, Attempt, KnowledgeGraph, Quality, Trial
from graphs.paper.settings import PaperSettings
from graphs.paper.state import EXTRACTION, Analysis, PaperContext, PaperState, rounds_in

LOOSENING = 0.6  # what each retry multiplies the tagger's threshold by


@dataclass(frozen=True)
class Candidate:
    trial: Trial
    graph: KnowledgeGraph
    grounding_hint: str
    whole: bool  # whether every part of the paper was read
    replies: Sequence[Extraction | None] = ()  # the model's, for each part
    checked: Grounded | None = None  # what became of them


def extract(state: PaperState, runtime: Runtime[PaperContext]) -> PaperState:
    """Runs every strategy, and closes a round with the best graph and hints for another attempt."""
    context, earlier = runtime.context, rounds_in(state, EXTRACTION)
    settings, analysis, policy = context.settings, context.analysis(state), context.policy(EXTRACTION)
    parts = chunks(analysis.sentences, settings.chunk_characters)
    notes = notes_for(state, len(parts), len(earlier) + 1, Attempt.of(earlier[-1]).hints if earlier else [])
    threshold = settings.tagger_threshold * LOOSENING ** len(earlier)
    candidates = _candidates(context, analysis, threshold, notes)
    winner = max(candidates, key=lambda candidate: _merit(candidate, settings))
    hints = _hints(winner, candidates, analysis, settings.hint_below) if settings.hints else {}
    trial, trials, blockers = winner.trial, [c.trial for c in candidates], _blockers(winner.trial.quality, settings)
    if trial.strategy == KEY_TERMS:  # no graph, so no graph's bar
        policy, hints, blockers = policy.model_copy(update={"bar": 0}), {}, []

    first, settled = candidates[0], not context.session.model and not analysis.tagger.can_loosen(threshold)
    hinted = hints_by_part(hints, winner.graph, analysis, parts, first.replies, first.checked) if first.checked else []
    closed = close_round(
        state,
        policy,
        context.session.lap(),
        draft=Attempt.among(trial, trials, [*hints.values()], context.keep(winner.graph)).model_dump(mode="json"),
        score=trial.quality.overall,
        issues=[*blockers, *(Issue(kind=kind, part="hint", message=hints[kind]) for kind in hints)],
        can_differ=not settled,
        stage=EXTRACTION,
    )
    return cast(PaperState, {**closed, "asked": notes, "hinted": hinted, "settled": settled})


def _hints(winner: Candidate, candidates: Sequence[Candidate], analysis: Analysis, below: float) -> dict[str, str]:
    hints = hints_for(winner.graph, winner.trial.quality, analysis.missed(winner.graph), below)
    # The model is told of its inventions even when they lost to the tagger.
    for candidate in candidates:
        if candidate.grounding_hint and candidate.trial.quality.grounding < below:
            hints.setdefault("grounding", candidate.grounding_hint)
    return hints


def _candidates(context: PaperContext, analysis: Analysis, threshold: float, notes: list[str]) -> list[Candidate]:
    """Returns each prompt's graph alone and with the tagger's added, then the tagger's. The earlier one wins a tie."""
    session, settings = context.session, context.settings
    styles = ["detailed", *(["concise"] if settings.concise_prompt else [])] if session.model else []
    with ContextThreadPoolExecutor(2) as pool:
        asked = {s: pool.submit(ask_extraction, session, analysis, s, settings.chunk_characters, notes) for s in styles}
        tagged = analysis.tagger.propose(threshold)

    def judge(strategy: str, found: Grounded, proposer: Grounded, errors: list[str], whole: bool) -> Candidate:
        # Grounding is the proposer's own, so that the tagger's sound finds cannot hide a model's inventions.
        trial = Trial.from_graph(
            strategy, found.graph, analysis.quality(found.graph, proposer.share), proposer.dropped, errors
        )
        return Candidate(trial, found.graph, grounding_hint(proposer.absent_names, proposer.absent_links), whole)

    candidates = []
    for style, future in asked.items():
        answers = future.result()
        alone = ground(joined(answers.received), analysis)
        judged = judge(style, alone, alone, answers.errors, whole=not answers.errors)
        candidates.append(replace(judged, replies=answers.replies, checked=alone))
        if alone.graph.entities:
            both = ground(joined([*answers.received, tagged]), analysis)
            candidates.append(judge(f"{style} + {TAGGER}", both, alone, answers.errors, whole=True))
    own = ground(tagged, analysis)
    unaided = not any(reply for candidate in candidates for reply in candidate.replies)
    only_settings = unaided and own.graph.entities and not analysis.tagger.in_field
    return [*candidates, judge(KEY_TERMS if only_settings else TAGGER, own, own, [], whole=True)]


def _merit(candidate: Candidate, settings: PaperSettings) -> tuple[bool, bool, bool, bool, bool, float]:
    """Returns the key by which candidates are compared.

    A model's graph that passes stands alone: the tagger's guesses are added only to one that needs them.
    """
    quality = candidate.trial.quality
    sound = not _blockers(quality, settings)
    passes = sound and quality.overall >= settings.extraction_bar
    alone, helped = passes and bool(candidate.replies), passes and candidate.trial.strategy != TAGGER
    return candidate.whole, passes, alone, helped, sound, quality.overall + quality.coverage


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
