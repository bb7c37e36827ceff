"""Checked claims and their evidence. They are part of a stored review, so a new field needs a default."""

from typing import Literal

from pydantic import BaseModel

from storage.documents import Span
from storage.library import Passage

Verdict = Literal["supported", "refuted", "disputed", "unverified"]


class Evidence(BaseModel, frozen=True):
    id: str  # of the passage
    quote: str  # the source's own words
    source: str  # its title
    page: int | None = None
    url: str = ""

    @classmethod
    def of(cls, passage: Passage, quote: str) -> "Evidence":
        return cls(id=passage.id, quote=quote, source=passage.source, page=passage.page, url=passage.url)


class Claim(Span, frozen=True):
    """A checked claim. The span is the essay's sentence that makes it."""

    claim: str
    sentence: int
    verdict: Verdict
    reason: str = ""  # in plain words, for the student
    evidence: list[Evidence] = []  # of a disputed claim, the first is against it and the last for it
    differs: bool = False  # with no model: a number or date differs from the evidence's
    matches: bool = False  # with no model: the evidence has the same words, and figures that agree
    same_figures: bool = False  # with no model: the evidence has its figures, in other words that may not agree
    failure: str = ""  # why the model, the library or the web could not be used, so that another try could give more

    @property
    def in_doubt(self) -> bool:
        """Whether a source goes against it. A student is told of no other claim."""
        return self.differs or self.verdict in ("refuted", "disputed")

    @property
    def best_evidence(self) -> list[Evidence]:
        """The best quotation or, where sources disagree, the best on each side."""
        return self.evidence[:1] + (self.evidence[1:][-1:] if self.verdict == "disputed" else [])

    def unverified(self, reason: str, failure: str = "") -> "Claim":
        """The same claim with no verdict and no evidence."""
        kept = self.model_dump(include={"start", "end", "claim", "sentence"})
        return Claim(**kept, verdict="unverified", reason=reason, failure=failure)


class FactReport(BaseModel, frozen=True):
    claims: list[Claim] = []
    left: int = 0  # claims past the cap
    failure: str = ""  # why a model that is set up could not be used
    basis: str = ""  # the state of the library and the web that the claims were checked against
    seen: list[str] = []  # a digest for each sentence, in order; empty where it was not searched for claims
    waiting: list[Claim] = []  # the claims past the cap, for a later draft that has room
    notes: list[str] = []  # what went unchecked and why, in plain sentences
