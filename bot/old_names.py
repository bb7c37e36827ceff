"""Thin adapters for the names in `storage.old_names` whose job is gone. Nothing in Rubricate itself calls them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from pydantic import BaseModel

from bot.classroom import grading
from bot.classroom.cases import UNDER_THE_PASS_MARK
from bot.classroom.standing import Standing, Summary
from bot.classroom.terms import Terms
from bot.classroom.work import StudentWork
from bot.views.blocks import Block
from bot.views.marking import Marker, marking_form
from graphs.essay.review import Review
from storage.records import Database
from storage.records.classwork import Draft
from storage.records.grades import Gist, GivenMark, Grade, Origin
from storage.records.runs import Run, cases_of

LAST_DRAFT = {False: UNDER_THE_PASS_MARK, None: "The last draft allowed has no mark that can decide a pass."}


class SecondOpinion(BaseModel):
    reason: str
    same_subject: bool
    claim_can_be_true: bool


def marked_review(run: Run, draft: Draft | None) -> Review:
    own = _teacher_marks(_standing(draft)) if draft else {}
    review = Review.model_validate(run.result)
    scores = {m.name: round(own[m.name][0] * m.max / (own[m.name][1] or 1), 2) for m in review.marks if m.name in own}
    return review.with_teachers_marks(scores)


def summarise(db: Database, draft: Draft, run: Run) -> None:
    run.draft_id = draft.id
    grading.record(db, StudentWork.holding(db, draft), run)
    stored = db.get(Draft, draft.id)
    draft.run_id, draft.grades = stored.run_id, list(stored.grades)


def next_case_id(db: Database, run: Run) -> str:
    return f"{run.id}/{len(cases_of(db, run.id))}"


def edit_form(review: Review, comment: str) -> Block:
    return marking_form(Marker(review, comment))


@dataclass(frozen=True)
class _OfItsGrade:
    """A former column of a draft. Setting it adds a grade, which `Database.add` or `change` then stores."""

    read: Callable[[Standing], Any]
    changes: Callable[[Standing, Any], dict[str, Any]]

    def __call__(self, draft: Draft) -> Any:
        return self.read(_standing(draft))

    def set(self, draft: Draft, value: Any) -> None:
        standing = _standing(draft)
        if value != self.read(standing):
            blank: dict[str, Any] = {"origin": Origin.MODEL, "marks": [], "out_of": 0}
            kept = {n: getattr(standing.grade, n) for n in (*blank, "by", "comment", "gist")} if standing.grade else {}
            fields = blank | kept | self.changes(standing, value)
            draft.grades.append(
                Grade(id=uuid4().hex, owner=draft.owner, draft_id=draft.id, run_id=draft.run_id, **fields)
            )


def _standing(draft: Draft) -> Standing:
    return Standing(draft, Terms())


def _teacher_marks(standing: Standing) -> dict[str, Any]:
    return {mark.name: [mark.score, mark.max] for mark in standing.marks if mark.source == "teacher"}


def _with_teacher_marks(standing: Standing, given: dict[str, Any]) -> dict[str, Any]:
    marks = {mark.name: mark for mark in standing.marks}
    for name, (score, top) in given.items():
        was = marks.get(name) or GivenMark(criterion=name, name=name, score=None, max=top, weight=top)
        marks[name] = was.model_copy(update={"score": score, "max": top, "source": "teacher"})
    return {"marks": list(marks.values())}


def _summarised(standing: Standing, given: dict[str, Any]) -> dict[str, Any]:
    """A summary has no scales, so its marks get the one that gives its total, and ids that no rubric rescales."""
    said = Summary.model_validate(given)
    scores = said.scores or {"Total": said.total}
    marked = [score for score in scores.values() if score is not None]
    earned, reached = (said.subtotal, said.subtotal_max) if said.total is None else (said.total, said.max)
    top = reached * sum(marked) / len(marked) / earned if earned and marked else 1
    weights = {True: reached / max(len(marked), 1), False: (said.max - reached) / max(len(scores) - len(marked), 1)}
    source = "measured" if said.estimated else "model"
    marks = [
        GivenMark(
            criterion=f"\n{name}", name=name, score=score, max=top, weight=weights[score is not None], source=source
        )
        for name, score in scores.items()
    ]
    gist = Gist(**said.model_dump(include=set(Gist.model_fields)))
    return {"origin": Origin(source), "by": "", "marks": marks, "out_of": said.max, "gist": gist}


summary = _OfItsGrade(lambda standing: standing.summary.model_dump() if standing.grade else {}, _summarised)
teacher_marks = _OfItsGrade(_teacher_marks, _with_teacher_marks)
teacher_comment = _OfItsGrade(lambda standing: standing.comment, lambda _, comment: {"comment": comment})
approved_by = _OfItsGrade(
    lambda standing: standing.approved_by,
    lambda _, teacher: {"origin": Origin.APPROVED, "by": teacher} if teacher else {},
)
