"""What the fact checker returns."""

from typing import Literal

from pydantic import BaseModel

from storage.documents import Span

Verdict = Literal["supported", "refuted", "disputed", "unverified"]


class Evidence(BaseModel, frozen=True):
    id: str  # of the passage
    quote: str  # the source's own words
    source: str  # its title
    page: int | None = None
    url: str = ""


class Claim(Span, frozen=True):
    """A checked claim. The span is the essay's sentence that makes it."""

    claim: str
    sentence: int
    verdict: Verdict
    reason: str = ""  # in plain words, for the student
    evidence: list[Evidence] = []
    differs: bool = False  # with no model: a number or date differs from the evidence's


class FactReport(BaseModel, frozen=True):
    claims: list[Claim] = []
    left: int = 0  # claims past the cap
    failure: str = ""  # why a model that is set up could not be used
    basis: str = ""  # the state of the library and the web that the claims were checked against
    seen: list[str] = []  # digests of the sentences that were searched for claims
