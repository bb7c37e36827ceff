"""Finding an essay's claims, and carrying them from one draft to the next."""

from collections.abc import Sequence

from pydantic import BaseModel

from graphs.claims import Claim, FactReport
from graphs.clients.model import ModelSession
from graphs.facts.figures import invented
from graphs.facts.rules import checkable
from graphs.prompts import essay_material, prompt
from storage.documents import Document, Sentence
from storage.records import digest
from storage.text.negation import is_negated
from storage.text.stems import stems

OWN_WORDS = 0.6  # the least share of a claim's words that must be the essay's


class StatedClaim(BaseModel):
    sentence: int
    words: str = ""
    claim: str


class EssayClaims(BaseModel):
    claims: list[StatedClaim]


def fingerprints(document: Document) -> list[str]:
    return [digest(*document.quote(sentence).split())[:12] for sentence in document.sentences]


def carried_over(earlier: FactReport, document: Document) -> list[Claim]:
    """The last draft's claims whose sentences are still there, at their new places."""
    places = dict(reversed(list(zip(fingerprints(document), document.sentences, strict=True))))
    was = dict(enumerate(earlier.seen, 1))
    return [
        claim.model_copy(update={"start": sentence.start, "end": sentence.end, "sentence": sentence.number})
        for claim in earlier.claims + earlier.waiting
        if (sentence := places.get(was.get(claim.sentence, "")))
    ]


def by_rule(document: Document, sentences: Sequence[Sentence]) -> list[Claim]:
    return [_claim(sentence, document.quote(sentence)) for sentence in checkable(document, sentences)]


def by_model(document: Document, sentences: Sequence[Sentence], session: ModelSession) -> list[Claim]:
    """The claims in these sentences, the most important first. One that the model reworded too far is dropped.

    Raises `ModelError`.
    """
    if not sentences:
        return []
    wanted = {sentence.number: sentence for sentence in sentences}
    whole = len(sentences) == len(document.body_sentences)
    scope = "the essay" if whole else f"these sentences of the essay only: {', '.join(map(str, wanted))}"
    reply = session.ask(EssayClaims, "", essay_material(document), shared=prompt("graphs.facts", "claims", scope=scope))
    essay_words = set(stems(document.text))
    claims = []
    for stated in reply.claims:
        sentence, words = wanted.get(stated.sentence), set(stems(stated.claim))
        if sentence is None or words.isdisjoint(stems(own := document.quote(sentence))):
            continue
        # A student must never be told that something is false which they did not write.
        paragraph = document.quote(document.paragraphs[sentence.paragraph - 1])
        written = stated.words if stated.words.strip() and stated.words in own else own
        faithful = len(words & essay_words) >= OWN_WORDS * len(words) and not invented(stated.claim, paragraph)
        if faithful and is_negated(stated.claim) == is_negated(written):
            claims.append(_claim(sentence, stated.claim))
    return claims


def distinct(claims: Sequence[Claim]) -> list[Claim]:
    first: dict[str, Claim] = {}
    for claim in claims:
        first.setdefault(claim.claim.casefold().rstrip("."), claim)
    return list(first.values())


def _claim(sentence: Sentence, text: str) -> Claim:
    words = " ".join(text.split())
    return Claim(start=sentence.start, end=sentence.end, sentence=sentence.number, claim=words, verdict="unverified")
