"""Pure functions from rounds and a policy to the next step."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

Step = Literal["finish", "revise", "escalate"]
Stop = Literal["passed", "cap", "guard", "no_change", "unchecked"]


class Issue(BaseModel, frozen=True):
    """A fault in the bot's own draft. `part` names where it is, so that it can be patched or left out."""

    kind: str
    part: str = ""
    message: str
    blocking: bool = False
    subject: str = ""  # the part, in a reader's words


class Round(BaseModel, frozen=True):
    """One draft, and what its check found."""

    number: int
    loop: int = 0  # a teacher's "send back" starts the next loop
    stage: str = ""  # for a workflow with more than one gate
    score: float | None  # None when nothing could judge the draft
    bar: float
    issues: list[Issue] = []
    fixed: list[Issue] = []
    changed: list[str] = []  # what the revision before this round did, such as "withdrew 1 comment"
    draft: dict[str, Any] = {}
    seconds: float = 0
    tokens: int = 0
    calls: int = 0

    @property
    def blocked(self) -> bool:
        return any(issue.blocking for issue in self.issues)

    @property
    def passed(self) -> bool:
        return self.meets(self.bar)

    @property
    def merit(self) -> tuple[bool, float]:
        return not self.blocked, -1 if self.score is None else self.score

    def meets(self, bar: float) -> bool:
        return not self.blocked and self.score is not None and self.score >= bar


class Policy(BaseModel, frozen=True):
    """How good a draft must be, and how much may be spent on getting there."""

    revisions: int = 3
    bar: float = 0.9
    fall: float = 0.1
    teacher: bool = True
    max_attempts: int = 10
    max_seconds: float = 900
    max_tokens: int = 1_000_000

    def bar_after(self, revisions: int) -> float:
        return round(max(self.bar - self.fall * revisions, 0), 6)


PROFILES = {
    "quick": Policy(revisions=1, bar=0.6, teacher=False),
    "standard": Policy(revisions=2, bar=0.7, teacher=False),
    "critical": Policy(revisions=3, bar=0.8, teacher=False),
    "default": Policy(),
}


class Decision(BaseModel, frozen=True):
    """A teacher's answer to the pause that ended one loop."""

    action: Literal["approve", "edit", "send_back", "reject", "allow_draft", "reply", "accept_draft", "keep_grade"]
    by: str
    loop: int = 0
    note: str = ""
    marks: dict[str, float] = {}


def best(rounds: Sequence[Round]) -> Round:
    """Returns the round to keep from the latest loop and stage: the last to pass, or else the one that came nearest."""
    current = _current(rounds)
    return next((r for r in reversed(current) if r.passed), max(current, key=lambda r: r.merit))


def exhausted(rounds: Sequence[Round], policy: Policy) -> bool:
    """Says whether a run has used up its attempts, time or tokens, through every loop.

    Time between loops is in no round, so it does not count.
    """
    return (
        len(rounds) >= policy.max_attempts
        or sum(r.seconds for r in rounds) >= policy.max_seconds
        or sum(r.tokens for r in rounds) >= policy.max_tokens
    )


def next_step(
    rounds: Sequence[Round], policy: Policy, can_differ: bool, mend_minor: bool = False
) -> tuple[Step, Stop | None]:
    """Returns what to do after the last round and, if the loop ends, why.

    With `mend_minor`, a first round that passes with issues is still revised, if there is room.
    """
    current = _current(rounds)
    last = current[-1]
    limits: dict[Stop, bool] = {
        "cap": len(current) > policy.revisions,
        "guard": exhausted(rounds, policy),
        "no_change": not can_differ,
    }
    limit = next((name for name, reached in limits.items() if reached), None)
    if last.passed and (limit or not (mend_minor and len(current) == 1 and last.issues)):
        return "finish", "passed"
    if last.score is None and not last.blocked:
        return "finish", "unchecked"
    if limit is None:
        return "revise", None
    return "escalate" if policy.teacher and not best(rounds).passed else "finish", limit


def _current(rounds: Sequence[Round]) -> list[Round]:
    return [r for r in rounds if (r.loop, r.stage) == (rounds[-1].loop, rounds[-1].stage)]
