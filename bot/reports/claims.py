"""How a checked claim stands, as a reader is told it."""

from collections.abc import Sequence
from typing import NamedTuple

from graphs.claims import Claim, Evidence
from graphs.essay.grounding import words_of


class Finding(NamedTuple):
    label: str
    counted: str  # after a number
    in_doubt: bool = False


# The most pressing first.
FINDINGS = {
    "refuted": Finding("Refuted", "refuted", in_doubt=True),
    "differs": Finding("A number differs", "with a number that differs", in_doubt=True),
    "disputed": Finding("Disputed", "disputed", in_doubt=True),
    "unverified": Finding("Could not verify", "unverified"),
    "supported": Finding("Supported", "supported"),
    "matches": Finding("Matches a reading", "matching a reading"),
}
AGREED = ("supported", "matches")


def finding_of(claim: Claim) -> str:
    return "differs" if claim.differs else "matches" if claim.matches else claim.verdict


def by_urgency(claims: Sequence[Claim]) -> list[Claim]:
    """One with a passage to look at comes before any with none."""
    return sorted(claims, key=lambda claim: (not claim.evidence, list(FINDINGS).index(finding_of(claim))))


def best_evidence(claim: Claim) -> list[Evidence]:
    """The best quotation or, where sources disagree, the best on each side."""
    return claim.evidence[:1] + (claim.evidence[1:][-1:] if claim.verdict == "disputed" else [])


def repeats(claim: Claim, evidence: Evidence) -> bool:
    """Whether quoting the source would only say the student's sentence again."""
    return finding_of(claim) in AGREED and words_of(evidence.quote) == words_of(claim.claim)
