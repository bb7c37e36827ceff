"""How a checked claim stands, as a reader is told it."""

from graphs.claims import Claim, Evidence

_FINDINGS = {
    "refuted": "Refuted",
    "disputed": "Disputed",
    "differs": "A number differs",
    "unverified": "Could not verify",
    "supported": "Supported",
    "matches": "Matches a reading",
    "same_figures": "Has a reading's figures",
}


def finding_of(claim: Claim) -> str:
    by_rule = (name for name in ("differs", "matches", "same_figures") if getattr(claim, name))
    return _FINDINGS[next(by_rule, claim.verdict)]


def cited(evidence: Evidence) -> str:
    """A source's own words, with its title and page."""
    page = f", page {evidence.page}" if evidence.page else ""
    return f"“{' '.join(evidence.quote.split())}” ({evidence.source}{page})"
