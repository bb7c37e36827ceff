"""What goes into a review, and what the graph keeps while it works."""

from dataclasses import dataclass
from typing import Any, TypedDict

from pydantic import BaseModel

from graphs.claims import Claim
from graphs.clients.model import ModelSession
from graphs.facts import Research
from graphs.gate import GateState, Policy
from graphs.language import Spelling
from graphs.marking.stored_examples import standard_of
from graphs.review import Comment, Letter
from graphs.revisions.changes import Earlier
from graphs.rubrics import Rubric, read_rubrics
from graphs.rubrics.builtin import DEFAULT
from storage.documents import Document
from storage.errors import Refused
from storage.records import digest
from storage.records.courses import FIRST
from storage.records.files import File, load_document
from storage.records.guidance import voice_comments


class Guidance(BaseModel, frozen=True):
    """How a teacher wants all of a class's feedback written, in their own words."""

    course: str = ""
    assignment: str = ""
    voice_ids: list[str] = []  # of comments to sound like, whose words must go with the work that they were written on

    @property
    def has_orders(self) -> bool:
        return bool(self.course or self.assignment)

    @property
    def version(self) -> str:
        """A text that changes with the guidance, and is empty when there is none."""
        parts = self.course, self.assignment, *self.voice_ids
        return digest(*parts)[:12] if any(parts) else ""


class Submission(BaseModel, frozen=True):
    """An essay, and the terms that it is marked on. With no rubric and no rubric file, the default one is used."""

    document_id: str
    question: str = ""
    rubric: Rubric | None = None
    rubric_file: str | None = None
    assignment_id: str | None = None
    out_of: float | None = None
    spelling: Spelling = "any"
    min_words: int | None = None
    max_words: int | None = None
    cleared: bool = False  # a teacher has already decided on a suspicion about this text
    course_id: str = FIRST  # of practice
    check_facts: bool = True
    feedback_only: bool = False  # so no marks are asked for
    feedback_language: str = ""  # the one that the student chose, by its English name
    guidance: Guidance = Guidance()
    draft_number: int = 1  # among those that the student has not had taken back
    last_faults: list[str] = []  # from the student's letter on an earlier assignment of the course

    @property
    def standard(self) -> str:
        """What the teacher's marks that it is calibrated by are kept under."""
        return standard_of(self.assignment_id, self.course_id)


class EssayInput(TypedDict, total=False):
    submission: dict[str, Any]
    guidance: str  # for this review alone, from a teacher who sent it back


class Findings(BaseModel, frozen=True):
    """What one analyst found."""

    comments: list[Comment] = []
    summary: str = ""
    instructions: list[int] = []  # sentences that the model took for instructions to the grader
    disclosures: list[int] = []  # in a run that 0.2.0 began, those that it took for a disclosure of harm
    read_by_model: bool = False
    skipped: bool = False  # neither the model nor the measures could do this analyst's job
    failure: str = ""


class ProposedMark(BaseModel, frozen=True):
    criterion: int
    reason: str
    sentences: list[int]
    score: float | None


class Draft(Letter, frozen=True):
    """One attempt at the review."""

    marks: list[ProposedMark] = []
    comments: list[Comment] = []  # the analysts'
    dropped: list[Comment] = []  # those of them, and of the comments on sources, that the writer left out
    claims: list[Claim] = []
    by_model: bool = False


class EssayState(GateState, total=False):
    submission: dict[str, Any]
    screened_id: str  # the essay with any instructions to the grader blanked out
    suspicion: str
    concern: list[dict[str, Any]]  # what discloses harm
    disclosures: list[int]  # the sentences that it is in
    searchable_id: str  # the screened essay less those, since a claim goes to a search engine
    readings: list[dict[str, Any]]  # the passages of the library that bear on the essay
    language: dict[str, Any]
    logic: dict[str, Any]
    rubric: dict[str, Any]
    measures: dict[str, Any] | None
    facts: dict[str, Any]
    sources: list[dict[str, Any]]
    draft: dict[str, Any]
    failure: str  # why the model dropped out of the loop


@dataclass(frozen=True)
class EssayContext:
    research: Research
    policy: Policy
    earlier: Earlier | None = None
    looks_up: bool = False  # sources, at Crossref

    @property
    def session(self) -> ModelSession:
        return self.research.session

    def essay(self, state: EssayState) -> Document:
        return load_document(self.session.db, state["screened_id"])

    def voice(self, state: EssayState) -> list[str]:
        """The teacher's comments that this review began with, less any that may no longer be used."""
        submission = submission_of(state)
        ids = submission.guidance.voice_ids
        usable = voice_comments(self.session.db, submission.assignment_id or "") if ids else []
        return [comment.text for comment in usable if comment.id in ids]

    def rubric(self, state: EssayState) -> Rubric:
        """The run's rubric. In a run that 0.2.0 began, `screen` has not put it in the state."""
        return rubric_of(state) if "rubric" in state else rubric_for(submission_of(state), self.session)


def submission_of(state: EssayState) -> Submission:
    return Submission.model_validate(state["submission"])


def rubric_of(state: EssayState) -> Rubric:
    return Rubric.model_validate(state["rubric"])


def rubric_for(submission: Submission, session: ModelSession) -> Rubric:
    """The rubric to mark on: the assignment's, the one in the student's own file, or the default."""
    if submission.rubric or not submission.rubric_file:
        return submission.rubric or DEFAULT
    file = session.db.get(File, submission.rubric_file)
    first, *others = read_rubrics(file.name, file.data, session)
    if others:
        raise Refused(f"{file.name} holds {len(others) + 1} rubrics. Save the one you want as its own file.")
    return first


def findings_of(state: EssayState) -> tuple[Findings, Findings]:
    return Findings.model_validate(state["language"]), Findings.model_validate(state["logic"])
