"""What a review is. These shapes are stored, so a new field needs a default."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from graphs.claims import Claim, FactReport
from graphs.gate import Issue, Round
from graphs.rubrics.schema import Rubric
from storage.documents import Span

Source = Literal["model", "measured", "calibrated", "teacher"]
Status = Literal["passed", "degraded", "escalated"]

STRONGEST = "By the measures, you are strongest in"
_OF_MARKS = re.compile(r"\b(?:level|band|marks?|scores?|grade|\d points?)\b", re.IGNORECASE)
_NUMBER = re.compile(r"(?<!paragraph )(?<!sentence )\b\d+(?:\.\d+)?\b", re.IGNORECASE)


def excerpt(text: str, length: int) -> str:
    """The start of a text, on one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length + 1].rsplit(' ', 1)[0][:length]}…"


class Comment(Span, frozen=True):
    kind: Literal["language", "logic", "fact", "source"]
    topic: str  # a short plain name that a class's faults are counted by, such as "Comma splice"
    quote: str
    message: str
    repeats: list[Span] = []  # the other places with the same fault
    source: Literal["model", "measured", "teacher"] = "measured"

    def excerpt(self, length: int) -> str:
        return excerpt(self.quote, length)


class Disclosure(Span, frozen=True):
    """A sentence in which the writer says that they are being harmed, or may harm themselves."""

    quote: str
    source: Literal["model", "measured"]
    may_be_fiction: bool = False


class Mark(BaseModel, frozen=True):
    name: str
    score: float | None
    max: float
    weight: float
    source: Source | None = None
    low: float | None = None  # an 80% range
    high: float | None = None
    reason: str = ""  # why this mark, or why none
    sentences: list[int] = []
    flag: str = ""  # why a teacher should look; for teachers only
    model_score: float | None = None  # before calibration
    on_scale: bool = False  # calibrated, and by enough of the teacher's own marks to be trusted


class Point(BaseModel, frozen=True):
    """A strength or a next step, with the sentences that it is about."""

    text: str
    sentences: list[int] = []


class Review(BaseModel, frozen=True):
    status: Status
    marks: list[Mark]
    max: float  # what the total is out of
    strengths: list[Point] = []
    next_steps: list[Point] = []
    comments: list[Comment] = []
    claims: list[Claim] = []
    doubts: list[Comment] = []  # the claims that the evidence goes against, as comments
    notes: list[str] = []  # what went unchecked, and why
    rounds: list[Round] = []
    open_issues: list[Issue] = []
    can_retry: bool = False  # the model failed, so another try could give more
    suspicion: str = ""  # for teachers only
    concern: list[Disclosure] = []  # for the course's contact only
    rubric: Rubric | None = None  # the version that marked it
    read_by_model: bool = False
    mended: list[Comment] = []  # the last draft's comments that the model says this one has dealt with
    fact_search: FactReport = FactReport()  # what was searched for `claims`, so that the next draft need not repeat it
    marker: str = ""  # the model and prompts behind each `model_score`
    measures: dict[str, Any] | None = None  # with those scores, all that moving the marks to a teacher's scale needs

    @property
    def all_comments(self) -> list[Comment]:
        """The comments and the claims in doubt, in the essay's order."""
        return sorted([*self.comments, *self.doubts], key=lambda comment: comment.start)

    @property
    def marked(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.score is not None]

    @property
    def on_scale(self) -> bool:
        return bool(self.marked) and all(mark.on_scale for mark in self.marked)

    @property
    def subtotal(self) -> float:
        """The points earned on the criteria that have a mark. Never scaled up to cover the others."""
        return self._points(sum(mark.weight * (mark.score or 0) / mark.max for mark in self.marked if mark.max))

    @property
    def subtotal_max(self) -> float:
        return self._points(sum(mark.weight for mark in self.marked))

    @property
    def total(self) -> float | None:
        return self.subtotal if len(self.marked) == len(self.marks) else None

    def praise(self, with_marks: bool) -> list[Point]:
        """The strengths. With no model they are read off the marks, and so are held with them."""
        return [point for point in self.strengths if with_marks or not self._tells_a_mark(point.text)]

    def advice(self, with_marks: bool) -> list[Point]:
        """The next steps. One that names a level is held with the marks."""
        return [point for point in self.next_steps if with_marks or not self._tells_a_mark(point.text)]

    def _tells_a_mark(self, text: str) -> bool:
        """A name's capital tells it from the same word in prose, though a level's not at the start of a sentence."""
        criteria = self.rubric.criteria if self.rubric else []
        levels = [level for criterion in criteria for level in criterion.levels]
        names = (re.escape(level.name) for level in levels if level.name[:1].isupper())
        if text.startswith(STRONGEST) or any(re.search(rf"(?:[\w,:] |[(“\"‘]){name}\b", text) for name in names):
            return True
        of_marks = any(c.name in text for c in criteria) or bool(_OF_MARKS.search(text))
        return of_marks and any(level.points in map(float, _NUMBER.findall(text)) for level in levels)

    def with_teachers_marks(self, scores: Mapping[str, float]) -> "Review":
        """Replace the marks that a teacher set. The bot's reason goes with any mark that they changed."""
        marks = []
        for mark in self.marks:
            if (score := scores.get(mark.name)) is not None:
                explained = {} if score == mark.score else {"reason": "", "sentences": []}
                settled = {"score": score, "source": "teacher", "low": score, "high": score, "flag": ""}
                mark = mark.model_copy(update=settled | explained)
            marks.append(mark)
        return self.model_copy(update={"marks": marks})

    def _points(self, weight: float) -> float:
        return round(self.max * weight / (sum(mark.weight for mark in self.marks) or 1), 2)
