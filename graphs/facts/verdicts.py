"""From a claim to its verdict. The model points at numbered sentences, and code makes the quotations."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from graphs.facts.figures import invented
from graphs.facts.report import Claim, Evidence, Verdict
from graphs.facts.research import Research, gather, listed
from graphs.facts.rules import compare
from graphs.model import Asker, ModelError
from graphs.prompts import prompt, tagged
from storage.library import Passage

QUOTES = 2  # for each side
LONGEST_REASON = 400
REASONS: dict[Verdict, str] = {
    "supported": "The source says the same.",
    "refuted": "The source says otherwise.",
    "disputed": "The sources disagree about this.",
    "unverified": "The sources that were found do not settle it.",
}


class ClaimVerdict(BaseModel):
    reason: str
    supporting: list[int]
    contradicting: list[int]
    verdict: Annotated[Verdict, BeforeValidator(lambda word: str(word).strip().lower())]


class SecondOpinion(BaseModel):
    reason: str
    same_subject: bool
    claim_can_be_true: bool


def check(claim: Claim, research: Research, concern: str = "") -> Claim:
    """Grade, search, verify and check again: at most three model calls, one after another."""
    try:
        found = gather(claim.claim, research)
        if found.passages:
            checked = judge(claim, found.passages, research.asker, concern)
        else:
            where = "the readings or on the web" if research.web else "the readings"
            checked = claim.unverified(f"Nothing about it was found in {where}.")
    except ModelError as error:
        return compare(claim, research, error.failure)
    if found.failure and checked.verdict == "unverified":
        return claim.unverified(f"It could not be fully checked, because {found.failure}.", found.failure)
    return checked


def recheck(claim: Claim, concern: str, research: Research) -> Claim:
    """Check a claim again, with a reviewer's concern about its verdict in mind."""
    return check(claim, research, concern)


def judge(claim: Claim, passages: Sequence[Passage], asker: Asker, concern: str = "") -> Claim:
    """What these passages say about a claim. Raises `ModelError`."""
    material, quotes = _numbered(passages)
    doubt = prompt("graphs.facts", "concern", concern=tagged("concern", concern)) if concern else ""
    task = prompt("graphs.facts", "verify", claim=tagged("claim", claim.claim), concern=doubt)
    reply = asker.ask(ClaimVerdict, task, material)
    pro, contra = (
        [quotes[number] for number in dict.fromkeys(side) if number in quotes and number not in other][:QUOTES]
        for side, other in ((reply.supporting, reply.contradicting), (reply.contradicting, reply.supporting))
    )
    verdict = _borne_out(reply.verdict, bool(pro), bool(contra))
    if verdict == "unverified":
        return claim.unverified(REASONS[verdict])
    if verdict != "supported" and not _second_check_agrees(claim, contra, passages, asker):
        return claim.unverified("A source seemed to say otherwise, but a second check did not agree.")
    evidence = pro if verdict == "supported" else contra + pro
    grounds = " ".join([claim.claim, *(f"{item.source} {item.quote}" for item in evidence)])
    reason = reply.reason.strip()
    if verdict != reply.verdict or not 0 < len(reason) <= LONGEST_REASON or invented(reason, grounds):
        reason = REASONS[verdict]
    return claim.unverified(reason).model_copy(update={"verdict": verdict, "evidence": evidence})


def _borne_out(verdict: Verdict, supported: bool, contradicted: bool) -> Verdict:
    """A verdict stands only on the sentences that it needs, and none is called false while a source supports it."""
    if verdict == "supported":
        return verdict if supported else "unverified"
    if verdict == "unverified" or not contradicted:
        return "unverified"
    if supported:
        return "disputed"
    return "refuted" if verdict == "refuted" else "unverified"


def _numbered(passages: Sequence[Passage]) -> tuple[str, dict[int, Evidence]]:
    quotes: dict[int, Evidence] = {}
    lines = []
    for passage in passages:
        lines.append(f"\nFrom “{passage.source}”:")
        for quote in passage.sentences:
            quotes[len(quotes) + 1] = Evidence.of(passage, quote)
            lines.append(f"[{len(quotes)}] {quote}")
    return tagged("passages", "\n".join(lines).strip()), quotes


def _second_check_agrees(claim: Claim, contra: Sequence[Evidence], passages: Sequence[Passage], asker: Asker) -> bool:
    """Asked the other way round, and told nothing of the first answer."""
    cited = [passage for passage in passages if any(item.id == passage.id for item in contra)]
    task = prompt("graphs.facts", "second_check", claim=tagged("claim", claim.claim))
    opinion = asker.ask(SecondOpinion, task, listed(cited))
    return opinion.same_subject and not opinion.claim_can_be_true
