"""The facts branch, and the two repairs that the red team can send a claim to."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from langgraph.runtime import Runtime

from graphs.claims import Claim, FactReport
from graphs.essay.state import Draft, EssayContext, EssayState, submission_of
from graphs.facts import Research, check_facts, recheck, resolve_citation
from graphs.gate import rounds_of


def check(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    if not submission_of(state).check_facts:
        return {"facts": FactReport().model_dump()}
    earlier = runtime.context.earlier
    known = earlier.review.fact_search.model_copy(update={"claims": earlier.review.claims}) if earlier else None
    document_id = state.get("searchable_id", state["screened_id"])
    return {"facts": check_facts(document_id, runtime.context.research, known).model_dump()}


def resolve_citations(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    return _repair(state, runtime.context.research, "citation", resolve_citation)


def recheck_facts(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    return _repair(state, runtime.context.research, "factual", recheck)


def _repair(
    state: EssayState, research: Research, kind: str, repair: Callable[[Claim, str, Research], Claim]
) -> EssayState:
    draft = Draft.model_validate(state["draft"])
    issues = [issue for issue in rounds_of(state)[-1].issues if issue.kind == kind]

    def repaired(number: int, claim: Claim) -> Claim:
        concerns = [issue.message for issue in issues if issue.part == f"claim {number}"]
        return repair(claim, "\n".join(concerns), research) if concerns and claim.claim else claim

    with ThreadPoolExecutor(research.max_claims) as pool:
        claims = list(pool.map(repaired, range(1, len(draft.claims) + 1), draft.claims))
    return {"draft": draft.model_copy(update={"claims": claims}).model_dump()}
