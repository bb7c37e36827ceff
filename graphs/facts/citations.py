"""Checking a verdict's citations in code, and the resolver that mends them."""

from graphs.claims import Claim, Evidence
from graphs.clients.model_errors import ModelError
from graphs.facts.research import Research, retrieve
from graphs.facts.verdicts import judge

QUOTES_NEEDED = {"supported": 1, "refuted": 1, "disputed": 2, "unverified": 0}
WITHDRAWN = "No passage could be found that settles it."


def citation_faults(claim: Claim, research: Research) -> list[str]:
    """Whether the verdict has the evidence that it needs, and each quotation is really in its source."""
    faults = [fault for evidence in claim.evidence if (fault := _fault(evidence, research))]
    if len({evidence.quote for evidence in claim.evidence}) < QUOTES_NEEDED[claim.verdict]:
        lacks = "both sides" if claim.verdict == "disputed" else "any source"
        faults.append(f"The claim is called {claim.verdict} without a quotation from {lacks}.")
    return faults


def resolve_citation(claim: Claim, concern: str, research: Research) -> Claim:
    """Ground the same verdict in real quotations, or withdraw it."""
    if claim.verdict == "unverified":
        return claim.unverified(WITHDRAWN)
    cited = [passage for evidence in claim.evidence for passage in research.passages(evidence.id)]
    passages = {(passage.id, passage.text): passage for passage in cited + retrieve(claim.claim, research).passages}
    try:
        regrounded = judge(claim, list(passages.values()), research.session, concern) if passages else None
    except ModelError as error:
        return claim.unverified(f"Its source could not be confirmed, because {error}.", error.failure)
    return regrounded if regrounded and regrounded.verdict == claim.verdict else claim.unverified(WITHDRAWN)


def _fault(evidence: Evidence, research: Research) -> str:
    if not (passages := research.passages(evidence.id)):
        return f"The passage cited from “{evidence.source}” is not among the sources."
    holders = [passage for passage in passages if evidence.quote.strip() and evidence.quote in passage.text]
    if not holders:
        return f"The quotation from “{evidence.source}” is not in that source."
    if all(Evidence.of(passage, evidence.quote) != evidence for passage in holders):
        return f"The quotation credited to “{evidence.source}” has the wrong title, page or link."
    return ""
