"""What a review is. These shapes are stored, so a new field needs a default."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel

from graphs.claims import Claim, Evidence, FactReport
from graphs.gate import Issue, Round
from graphs.rubrics.schema import Rubric
from storage.documents import Document, Span

Source = Literal["model", "measured", "calibrated", "teacher"]
Status = Literal["passed", "degraded", "escalated"]

TEACHERS_SIGN = "✎"
UNJUDGED = "Nobody has judged your argument."  # ends a stored note, and is untrue once a teacher has marked the work
MOST_KEPT, MOST_CHANGES, MOST_PATTERNS = 2, 3, 2  # in a letter


class Heading(StrEnum):
    """A letter's fixed words. The writer gives them in the student's language."""

    KEEP = "Keep"
    CHANGE = "Change next, in this order"
    SOURCES = "Check your sources"
    PROOFREAD = "When you proofread"
    IN_THE_FILE = "Every comment is in the Word file."
    BY_AI = "Written by AI."
    WHO_MARKS = "Your teacher gives the marks."
    WITH_A_TEACHER = f"Written by AI, except where {TEACHERS_SIGN} shows what your teacher wrote or reworded."


def excerpt(text: str, length: int) -> str:
    """The start of a text, on one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length + 1].rsplit(' ', 1)[0][:length]}…"


class Comment(Span, frozen=True):
    kind: Literal["language", "logic", "fact", "source", "praise"]
    topic: str  # a short plain name, such as "Comma splice"
    quote: str
    message: str
    repeats: list[Span] = []  # the other places with the same fault
    source: Literal["model", "measured", "teacher"] = "measured"
    criterion: str = ""  # the name of the one that it bears on

    @property
    def places(self) -> list[Span]:
        return [Span(start=self.start, end=self.end), *self.repeats]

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
    """One entry of a letter: something to keep, a change, or a pattern to proofread."""

    text: str
    sentences: list[int] = []
    title: str = ""
    criterion: str = ""  # the name of the one that it bears on
    quote: str = ""  # the essay's words at `place`
    place: Span | None = None
    count: int = 1  # how many places a pattern has
    repeats: list[Span] = []  # those after the first
    evidence: list[Evidence] = []  # of a change about a claim: what the sources say

    @classmethod
    def of(cls, comments: Sequence[Comment], essay: Document) -> "Point":
        """An entry that says what the first of these comments does, and counts the places of them all."""
        first, places = comments[0], [place for comment in comments for place in comment.places]
        return cls(
            text=first.message,
            sentences=list(dict.fromkeys(essay.sentence_at(place.start).number for place in places)),
            title=first.topic,
            criterion=first.criterion,
            quote=first.quote,
            place=places[0],
            count=len(places),
            repeats=places[1:],
        )


class Letter(BaseModel, frozen=True):
    """What the student reads first. 0.2.0 and earlier stored only `strengths` and `next_steps`."""

    progress: str = ""  # what got better since the last draft
    summary: str | None = None  # what the essay says, and what most holds it back. None if no model wrote the letter.
    strengths: list[Point] = []
    next_steps: list[Point] = []  # the changes, the greatest gain first
    proofreading: list[Point] = []
    closing: str = ""  # what the assignment still requires, if anything, and a word of encouragement
    headings: dict[str, str] = {}  # the letter's fixed words, where it is in another language, by their English


class Review(Letter, frozen=True):
    status: Status
    marks: list[Mark]
    max: float  # what the total is out of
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
    off_question: bool = False  # a rule's guess where no model read the essay; for teachers only
    fact_search: FactReport = FactReport()  # what was searched for `claims`, so that the next draft need not repeat it
    marker: str = ""  # the model and prompts behind each `model_score`
    guidance_version: str = ""  # of the teacher's standing guidance that it was written under
    measures: dict[str, Any] | None = None  # with those scores, all that moving the marks to a teacher's scale needs
    findings: list[Point] | None = None  # the entries on sources, once a teacher has saved them; until then, worked out
    teachers_words: list[str] = []  # the texts in the letter, and the reasons, that a teacher wrote or reworded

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
        return self.subtotal if self.marks and len(self.marked) == len(self.marks) else None

    @property
    def faults(self) -> list[str]:
        """The names that a class's faults are counted by: a criterion where one is known, or else a topic."""
        of_comments = (c.criterion or c.topic for c in self.all_comments if c.kind != "praise" and c.topic)
        return sorted({*of_comments, *(step.criterion for step in self.next_steps if step.criterion)})

    @property
    def points(self) -> list[Point]:
        """The entries of all the letter's lists."""
        return [*self.strengths, *self.next_steps, *(self.findings or ()), *self.proofreading]

    def rests_on(self, point: Point, comment: Comment) -> bool:
        """Say whether an entry of the letter cannot stand without this comment. A teacher's own words stand alone."""
        is_its_fault = comment.kind == "fact" if point.evidence else point in self.proofreading
        is_the_bots = point.text not in self.teachers_words
        return is_the_bots and point.place == comment.places[0] and (is_its_fault or point.text == comment.message)

    def without(self, dropped: Sequence[Comment]) -> "Review":
        """The review without these comments, and without the claims and the entries of its letter that rest on them."""
        gone = [place for comment in dropped for place in comment.places]

        def recounted(point: Point) -> Point:
            left = [place for place in point.repeats if place not in gone]
            return point.model_copy(update={"repeats": left, "count": point.count - len(point.repeats) + len(left)})

        letter = {
            name: [recounted(point) for point in points if not any(self.rests_on(point, c) for c in dropped)]
            for name in ("strengths", "next_steps", "findings", "proofreading")
            if (points := getattr(self, name))
        }
        withdrawn = {(doubt.start, doubt.end) for doubt in self.doubts if doubt in dropped}
        kept = {
            "comments": [comment for comment in self.comments if comment not in dropped],
            "doubts": [doubt for doubt in self.doubts if doubt not in dropped],
            "claims": [claim for claim in self.claims if (claim.start, claim.end) not in withdrawn],
        }
        return self.model_copy(update=letter | kept)

    def _points(self, weight: float) -> float:
        return round(self.max * weight / (sum(mark.weight for mark in self.marks) or 1), 2)
