"""Where a draft stands: its marks, who may see them, and whether it counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel

from bot.classroom.terms import Terms, terms_of
from graphs.essay.measured.logic import OFF_THE_QUESTION
from graphs.essay.review import Review
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work, drafts_of
from storage.records.runs import Run


class Summary(BaseModel, frozen=True):
    """As much of a review as a list of the whole class needs."""

    scores: dict[str, float | None] = {}
    total: float | None = None
    subtotal: float = 0
    subtotal_max: float = 0
    max: float = 0
    estimated: bool = False  # a mark is an uncalibrated estimate
    flagged: bool = False
    waiting: bool = False  # for a teacher, before the student sees it
    faults: list[str] = []
    rubric_version: str = ""

    @classmethod
    def of(cls, review: Review, waiting: bool) -> "Summary":
        faults = sorted({comment.topic for comment in review.all_comments})
        return cls(
            scores={mark.name: mark.score for mark in review.marks},
            total=review.total,
            subtotal=review.subtotal,
            subtotal_max=review.subtotal_max,
            max=review.max,
            estimated=any(mark.source == "measured" for mark in review.marked),
            flagged=any(mark.flag for mark in review.marks) or OFF_THE_QUESTION in faults,
            waiting=waiting,
            faults=faults,
            rubric_version=review.rubric.version if review.rubric else "",
        )


@dataclass(frozen=True)
class Standing:
    draft: Draft
    terms: Terms

    @cached_property
    def summary(self) -> Summary:
        return Summary.model_validate(self.draft.summary)

    @property
    def late(self) -> bool:
        return self.terms.is_late(self.draft.sent_at)

    @property
    def reviewed(self) -> bool:
        return bool(self.draft.summary) and not self.draft.withdrawn

    @property
    def held(self) -> bool:
        return self.terms.hold and not self.draft.approved_by

    @property
    def shows_marks(self) -> bool:
        """To the student. Every student surface asks this."""
        return self.reviewed and not self.held and not self.summary.waiting

    @property
    def share(self) -> float | None:
        total = self.summary.total
        return total / self.summary.max if self.reviewed and total is not None and self.summary.max else None

    @property
    def passes(self) -> bool | None:
        """Unknown without a whole total, or while it rests on an uncalibrated estimate."""
        if self.share is None or self.summary.estimated:
            return None
        return round(100 * self.share, 6) >= self.terms.pass_percent


def counted(drafts: Sequence[Standing]) -> Standing:
    """The draft that counts: the latest or best of those on time, or of all when none was."""
    live = [standing for standing in drafts if not standing.draft.withdrawn] or list(drafts)
    eligible = [standing for standing in live if not standing.late] or live
    if eligible[0].terms.counts == "best":
        return max(reversed(eligible), key=lambda s: (s.share is not None, s.share or s.summary.subtotal))
    return eligible[-1]


def drafts_used(drafts: Sequence[Draft]) -> int:
    return sum(not draft.withdrawn for draft in drafts)


def drafts_allowed(work: Work, terms: Terms) -> int:
    return terms.drafts + len(work.extra_drafts)


def out_of_drafts(db: Database, draft: Draft) -> bool:
    """Practice never runs out."""
    if not draft.assignment_id:
        return False
    allowed = drafts_allowed(db.get(Work, draft.work_id), standing_of(db, draft).terms)
    return drafts_used(drafts_of(db, work_id=draft.work_id)) >= allowed


def assignment_of(db: Database, draft: Draft) -> Assignment | None:
    return db.get(Assignment, draft.assignment_id) if draft.assignment_id else None


def standing_of(db: Database, draft: Draft) -> Standing:
    return Standing(draft, terms_of(assignment_of(db, draft)))


def marked_review(run: Run, draft: Draft | None) -> Review:
    """A run's review with the teacher's own marks, which stand through any re-marking."""
    review = Review.model_validate(run.result)
    own = draft.teacher_marks if draft else {}
    scores = {m.name: round(own[m.name][0] * m.max / (own[m.name][1] or 1), 2) for m in review.marks if m.name in own}
    return review.with_teachers_marks(scores)


def summarise(db: Database, draft: Draft, run: Run) -> None:
    summary = Summary.of(marked_review(run, draft), waiting=run.state == "paused")
    db.change(draft, run_id=run.id, summary=summary.model_dump())
