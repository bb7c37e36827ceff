"""Grades, and what else a teacher did to a student's work. Rows are added and never changed."""

from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy.orm import Mapped, mapped_column

from storage.records.columns import OneOf, Shaped
from storage.records.database import Dated, Row


class Origin(StrEnum):
    MEASURED = "measured"
    MODEL = "model"
    CALIBRATED = "calibrated"
    RELEASED = "released"
    APPROVED = "approved"
    EDITED = "edited"


TEACHERS = (Origin.RELEASED, Origin.APPROVED, Origin.EDITED)


class GivenMark(BaseModel, frozen=True):
    """A share of a criterion, with the name, scale and weight that the criterion had at the time."""

    criterion: str
    name: str
    score: float | None
    max: float
    weight: float
    source: Literal["model", "measured", "calibrated", "teacher"] | None = None


class OwnComment(BaseModel, frozen=True):
    start: int
    end: int
    quote: str
    message: str


class Margin(BaseModel, frozen=True):
    """What a teacher changed in a review's words: its comments, its letter and its reasons."""

    dropped: list[str] = []  # the keys of comments
    added: list[OwnComment] = []
    reasons: dict[str, str] = {}  # by criterion id. An empty one takes the bot's away.
    words: dict[str, Any] = {}  # the letter and the comments, whole, as they saved them. No later run changes these.


class Gist(BaseModel, frozen=True):
    """What lists of a whole class need to know of the review behind a grade."""

    rubric_version: str = ""
    guidance_version: str = ""
    question_version: str = ""  # if a model read the essay against it
    faults: list[str] = []
    flagged: bool = False
    waiting: bool = False  # for a teacher, before the student sees it
    failed: bool = False  # a service let it down


class Grade(Dated, Row):
    __tablename__ = "grades"

    draft_id: Mapped[str] = mapped_column(index=True)
    run_id: Mapped[str]
    origin: Mapped[Origin] = mapped_column(OneOf(Origin))
    marks: Mapped[list[GivenMark]] = mapped_column(Shaped(list[GivenMark]))
    out_of: Mapped[float]  # at the time
    by: Mapped[str] = mapped_column(default="")
    comment: Mapped[str] = mapped_column(default="")
    margin: Mapped[Margin] = mapped_column(Shaped(Margin), default_factory=Margin)
    gist: Mapped[Gist] = mapped_column(Shaped(Gist), default_factory=Gist)
    blind: Mapped[bool] = mapped_column(default=False)  # given with the bot's marks hidden


class Adjusting(StrEnum):
    EXTEND = "extend"
    EXCUSE = "excuse"
    STOP_EXCUSING = "stop_excusing"
    CHOOSE = "choose"
    ALLOW = "allow"
    WITHDRAW = "withdraw"
    RELEASE_FEEDBACK = "release_feedback"
    DAYS_LATE = "days_late"
    KEEP = "keep"
    PREFER = "prefer"
    SEND_BACK = "send_back"
    CHANGE_TERMS = "change_terms"


class Adjustment(Dated, Row):
    __tablename__ = "adjustments"

    work_id: Mapped[str] = mapped_column(index=True)
    kind: Mapped[Adjusting] = mapped_column(OneOf(Adjusting))
    by: Mapped[str]
    draft_id: Mapped[str] = mapped_column(default="")  # that it is about
    due: Mapped[float | None] = mapped_column(default=None)  # of an extension; none takes it away
    detail: Mapped[str] = mapped_column(default="")  # what changed, or came of it, as History says it
