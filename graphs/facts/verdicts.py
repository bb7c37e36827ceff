"""From claims to their verdicts. The model points at numbered sentences, and code makes the quotations."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from graphs.claims import Claim, Verdict
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.facts.batches import AboutAClaim, Answers, ask_each, case, numbered_across
from graphs.facts.figures import invented
from graphs.facts.nearest import Quote, by_shared_words, near_sentences
from graphs.facts.research import Found, Research, gather_each
from graphs.facts.rules import compare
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


class _Verdict(ClaimVerdict, AboutAClaim):
    pass


class _Opinion(AboutAClaim):
    meaning: str
    same_subject: bool
    confirmed_by: list[int]
    contradicted_by: list[int]


class ClaimVerdicts(Answers[_Verdict]):
    pass


class SecondOpinions(Answers[_Opinion]):
    pass


def check_each(claims: Sequence[Claim], research: Research, concern: str = "") -> list[Claim]:
    """Grades and searches, verifies, and checks a second time each claim that the student would be told is wrong."""
    gathered = gather_each([claim.claim for claim in claims], research)
    cases = {
        number: (claim, found.passages)
        for number, (claim, found) in enumerate(zip(claims, gathered, strict=True), 1)
        if isinstance(found, Found) and found.passages
    }
    judged = _judge_each(cases, research.session, concern)
    return [
        _concluded(claim, found, judged.get(number), research)
        for number, (claim, found) in enumerate(zip(claims, gathered, strict=True), 1)
    ]


def recheck(claim: Claim, concern: str, research: Research) -> Claim:
    """Check a claim again, with a reviewer's concern about its verdict in mind."""
    return check_each([claim], research, concern)[0]


def judge(claim: Claim, passages: Sequence[Passage], session: ModelSession, concern: str = "") -> Claim:
    """What these passages say about a claim. Raises `ModelError`."""
    if isinstance(judged := _judge_each({1: (claim, passages)}, session, concern)[1], ModelError):
        raise judged
    return judged


def _concluded(claim: Claim, found: Found | ModelError, judged: Claim | ModelError | None, research: Research) -> Claim:
    if isinstance(found, ModelError):
        return compare(claim, research, found.failure)
    if isinstance(judged, ModelError):
        return compare(claim, research, judged.failure)
    if judged is None:
        where = "the readings or on the web" if research.web else "the readings"
        near = near_sentences(claim.claim, found.set_aside)
        judged = _unsettled(claim, f"Nothing {'that settles' if near else 'about'} it was found in {where}.", near)
    if found.failure and judged.verdict == "unverified":
        reason = f"It could not be fully checked, because {found.failure}."
        return judged.model_copy(update={"reason": reason, "failure": found.failure})
    return judged


def _judge_each(
    cases: Mapping[int, tuple[Claim, Sequence[Passage]]], session: ModelSession, concern: str
) -> dict[int, Claim | ModelError]:
    """Each claim with its verdict, or why it has none.

    A verdict against a claim gets a second check, which is told nothing of the first answer or of the concern.
    """
    quotes = numbered_across(
        {n: [Quote(p, text) for p in found for text in p.sentences] for n, (_, found) in cases.items()}
    )
    material = {n: case(n, claim.claim, _lines(quotes[n])) for n, (claim, _) in cases.items()}
    doubt = prompt("graphs.facts", "concern", concern=tagged("concern", concern)) if concern else ""
    first = ask_each(session, ClaimVerdicts, prompt("graphs.facts", "verify", concern=doubt), material)
    doubted = {n: material[n] for n in cases if _verdict_of(quotes[n], first[n]) in ("refuted", "disputed")}
    second = ask_each(session, SecondOpinions, prompt("graphs.facts", "second_check"), doubted)
    return {n: _weighed(claim, quotes[n], first[n], second.get(n)) for n, (claim, _) in cases.items()}


def _lines(quotes: Mapping[int, Quote]) -> Iterator[str]:
    for passage, its in groupby(quotes, lambda number: quotes[number].passage):
        yield "\n".join([f"From “{passage.source}”:", *(f"[{number}] {quotes[number].text}" for number in its)])


def _weighed(
    claim: Claim, quotes: Mapping[int, Quote], reply: _Verdict | ModelError, opinion: _Opinion | ModelError | None
) -> Claim | ModelError:
    """The claim with the verdict, reason and evidence that the two checks give it.

    A verdict against a claim stands only on the sentences whose passages the second check reads the same way.
    """
    if isinstance(reply, ModelError):
        return reply
    if isinstance(opinion, ModelError):
        return opinion
    (pro, contra), verdict = _sides(quotes, reply.supporting, reply.contradicting), _verdict_of(quotes, reply)
    if verdict == "unverified":
        near = (pro + contra or by_shared_words(claim.claim, [*quotes.values()]))[:1]
        return _unsettled(claim, _reason(claim, reply, verdict, near), near)
    held = pro[:QUOTES]
    if opinion:
        confirming, contradicting = _sides(quotes, opinion.confirmed_by, opinion.contradicted_by)
        against = [quote for quote in contra if any(quote.passage == other.passage for other in contradicting)]
        if not against or not opinion.same_subject or (confirming and verdict == "refuted"):
            doubt = "A source seemed to say otherwise, but a second check did not bear that out."
            return _unsettled(claim, doubt, contra)
        held = [*against[:QUOTES], *reversed(held)]  # so that each end is the best of its side
    update = {"verdict": verdict, "evidence": [quote.evidence for quote in held]}
    return claim.unverified(_reason(claim, reply, verdict, held)).model_copy(update=update)


def _sides(quotes: Mapping[int, Quote], pro: Sequence[int], contra: Sequence[int]) -> Iterator[list[Quote]]:
    """Yields the quotations for a claim, then those against it, less another claim's and any put on both sides."""
    for side, other in ((pro, contra), (contra, pro)):
        yield [quotes[number] for number in dict.fromkeys(side) if number in quotes and number not in other]


def _verdict_of(quotes: Mapping[int, Quote], reply: _Verdict | ModelError) -> Verdict:
    """The model's verdict, as far as the sentences that it points at bear it out.

    No claim is called false while a source supports it.
    """
    if isinstance(reply, ModelError):
        return "unverified"
    (supported, contradicted), verdict = _sides(quotes, reply.supporting, reply.contradicting), reply.verdict
    if verdict == "supported":
        return verdict if supported else "unverified"
    if verdict == "unverified" or not contradicted:
        return "unverified"
    if supported:
        return "disputed"
    return "refuted" if verdict == "refuted" else "unverified"


def _reason(claim: Claim, reply: _Verdict, verdict: Verdict, shown: Sequence[Quote]) -> str:
    """The reason to give the student: the model's, or else a stock one.

    The model's must argue for this verdict, with no number or quotation beyond what the student will see.
    """
    grounds = " ".join([claim.claim, *(f"{quote.passage.source} {quote.text}" for quote in shown)])
    reason = reply.reason.strip()
    grounded = verdict == reply.verdict and 0 < len(reason) <= LONGEST_REASON and not invented(reason, grounds)
    return reason if grounded else REASONS[verdict]


def _unsettled(claim: Claim, reason: str, near: Sequence[Quote]) -> Claim:
    return claim.unverified(reason).model_copy(update={"evidence": [quote.evidence for quote in near[:1]]})
