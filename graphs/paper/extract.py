"""Extraction: the strategies run side by side, and the best grounded graph goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.runtime import Runtime

from graphs.gate import Issue, Round, close_round
from graphs.paper.asking import ask_extraction, chunks
from graphs.paper.effects import check_effects, worded
from graphs.paper.ground import Grounded, ground
from graphs.paper.hints import grounding_hint, hints_for, support_hint
from graphs.paper.hints_by_part import hints_by_part, notes_for
from graphs.paper.proposal import Extraction, ProposedLink, joined
from graphs.paper.result import KEY_TERMS, TAGGER, Attempt, KnowledgeGraph, Quality, Trial
from graphs.paper.settings import PaperSettings
from graphs.paper.state import EXTRACTION, Analysis, PaperContext, PaperState, rounds_in

LOOSENING = 0.6  # what each retry multiplies the tagger's threshold by


@dataclass(frozen=True)
class Candidate:
    trial: Trial
    graph: KnowledgeGraph
    grounding_hint: str
    refuted: Sequence[ProposedLink]  # effects that their sentences do not state
    whole: bool = True  # whether every part of the paper was read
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
    faults = {"grounding": first.checked.absent if first.checked else (), "support": first.refuted}
    hinted = hints_by_part(hints, winner.graph, analysis, parts, first.replies, faults) if first.replies else []
    closed = close_round(
        state,
        policy,
        context.session.lap(),
        draft=Attempt.among(trial, trials, [*hints.values()], context.keep(winner.graph)).model_dump(mode="json"),
        score=trial.quality.overall,
        issues=[*blockers, *(Issue(kind=kind, part="hint", message=hints[kind]) for kind in hints)],
        can_differ=not settled and _gains(trial.quality, earlier, settings),
        stage=EXTRACTION,
    )
    return cast(PaperState, {**closed, "asked": notes, "hinted": hinted, "settled": settled})


def _hints(winner: Candidate, candidates: Sequence[Candidate], analysis: Analysis, below: float) -> dict[str, str]:
    hints = hints_for(winner.graph, winner.trial.quality, analysis.missed(winner.graph), below)
    # The model is told of its inventions even when they lost to the tagger.
    for candidate in candidates:
        if candidate.grounding_hint and candidate.trial.quality.grounding < below:
            hints.setdefault("grounding", candidate.grounding_hint)
        if candidate.refuted:
            hints.setdefault("support", support_hint(map(worded, candidate.refuted)))
    return hints


def _candidates(context: PaperContext, analysis: Analysis, threshold: float, notes: list[str]) -> list[Candidate]:
    """Returns each prompt's graph alone and with the tagger's added, then the tagger's. The earlier one wins a tie.

    Outside its own field the tagger gives only key terms, and only when no model has answered.
    """
    session, settings = context.session, context.settings
    styles = ["detailed", *(["concise"] if settings.concise_prompt else [])] if session.model else []
    with ContextThreadPoolExecutor(2) as pool:
        asked = {s: pool.submit(ask_extraction, session, analysis, s, settings.chunk_characters, notes) for s in styles}
        tagged = analysis.tagger.propose(threshold) if analysis.tagger.in_field else None

    def judge(
        strategy: str, found: Grounded, proposer: Grounded, errors: list[str], refuted: Sequence[ProposedLink] = ()
    ) -> Candidate:
        # Grounding and support are the proposer's own, so that the tagger's sound finds cannot hide a model's faults.
        kept = len(proposer.graph.relationships)
        quality = analysis.quality(found.graph, proposer.share, kept / (kept + len(refuted)) if refuted else 1)
        trial = Trial.from_graph(strategy, found.graph, quality, proposer.dropped, errors, len(refuted))
        return Candidate(trial, found.graph, grounding_hint(proposer.absent_names, proposer.absent_links), refuted)

    candidates = []
    for style, future in asked.items():
        answers = future.result()
        effects = check_effects(session, analysis, joined(answers.received))
        alone, errors = ground(effects.proposal, analysis), [*answers.errors, *effects.errors]
        judged = judge(style, alone, alone, errors, effects.refuted)
        candidates.append(replace(judged, whole=not answers.errors, replies=answers.replies, checked=alone))
        if tagged and alone.graph.entities:
            both = ground(joined([effects.proposal, tagged]), analysis)
            candidates.append(judge(f"{style} + {TAGGER}", both, alone, errors, effects.refuted))
    if not tagged and any(reply for candidate in candidates for reply in candidate.replies):
        return candidates
    own = ground(tagged or analysis.tagger.propose(threshold), analysis)
    return [*candidates, judge(KEY_TERMS if own.graph.entities and not tagged else TAGGER, own, own, [])]


def _gains(quality: Quality, earlier: Sequence[Round], settings: PaperSettings) -> bool:
    """Says whether an attempt is better than all before it: nearer to the bars that block it, or else higher."""

    def progress(scores: Quality) -> tuple[float, float]:
        short = max(settings.grounding_bar - scores.grounding, 0) + max(settings.coverage_bar - scores.coverage, 0)
        return -short, scores.overall

    return all(progress(quality) > progress(Attempt.of(closed).quality) for closed in earlier)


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
