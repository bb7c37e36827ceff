"""Where a draft stands: its grade as it reads today, and who may see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from pydantic import BaseModel

from bot.classroom.assignment_settings import AssignmentSettings, rubric_of, settings_of
from bot.classroom.lateness import days_late
from bot.classroom.letter_bands import NO_BANDS, LetterBands, bands_for
from bot.classroom.marks import as_given, laid_over, under
from graphs.review import Mark, Review
from graphs.rubrics import Rubric
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work
from storage.records.grades import TEACHERS, Gist, GivenMark, Grade, Margin, Origin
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
        return cls(
            scores={mark.name: mark.score for mark in review.marks},
            total=review.total,
            subtotal=review.subtotal,
            subtotal_max=review.subtotal_max,
            max=review.max,
            estimated=any(mark.source == "measured" for mark in review.marked),
            flagged=any(mark.flag for mark in review.marks) or review.off_question,
            waiting=waiting,
            faults=review.faults,
            rubric_version=review.rubric.version if review.rubric else "",
        )


@dataclass(frozen=True)
class DraftGrade:
    draft: Draft
    settings: AssignmentSettings
    rubric: Rubric | None = None  # the assignment's, today
    work: Work | None = None
    bands: LetterBands = NO_BANDS  # its course's
    as_of: int | None = None  # read the grade as it was when the draft had only this many

    @cached_property
    def provisional(self) -> Grade | None:
        """The bot's latest grade."""
        return next(
            (grade for grade in reversed(self.draft.grades[: self.as_of]) if grade.origin not in TEACHERS), None
        )

    @cached_property
    def teachers_grade(self) -> Grade | None:
        """The latest. A release that crossed with a colleague's own marking gives way to it.

        One that was made while the assignment had no marks keeps the marks from before, and whose they were.
        """
        given = [grade for grade in reversed(self.draft.grades[: self.as_of]) if grade.origin in TEACHERS]
        given.sort(key=lambda grade: grade.origin == Origin.RELEASED)
        marked = next((grade for grade in given if grade.marks), None)
        if marked is None or marked is given[0]:
            return given[0] if given else None
        return replace(given[0], marks=marked.marks, by=given[0].by if self.settings.feedback_only else marked.by)

    @property
    def grade(self) -> Grade | None:
        return self.teachers_grade or self.provisional

    @property
    def approved_by(self) -> str:
        return self.teachers_grade.by if self.teachers_grade else ""

    @property
    def is_marked_by_a_teacher(self) -> bool:
        """Whether a teacher has given it marks. To approve feedback alone leaves no grade to protect."""
        return bool(self.teachers_grade and self.teachers_grade.marks)

    @property
    def comment(self) -> str:
        return self.grade.comment if self.grade else ""

    @property
    def margin(self) -> Margin:
        return self.grade.margin if self.grade else Margin()

    @property
    def rewordings(self) -> int:
        """How often a teacher has changed the review's words."""
        margins = [Margin(), *(grade.margin for grade in self.draft.grades if grade.origin in TEACHERS)]
        return sum(old != new for old, new in pairwise(margins))

    @cached_property
    def by_an_older_rubric(self) -> bool:
        """Say whether the rubric has gained a criterion since. The grade then stays whole, under its own criteria."""
        known = {mark.criterion for mark in self.grade.marks} if self.grade else set()
        if self.settings.feedback_only or (self.grade and not known):
            return False
        return self.rubric is not None and not known >= {criterion.key for criterion in self.rubric.criteria}

    @cached_property
    def marks(self) -> list[GivenMark]:
        if self.settings.feedback_only:
            return []
        given = self.grade.marks if self.grade else []
        if self.rubric and self.by_an_older_rubric:
            names = {criterion.key: criterion.name for criterion in self.rubric.criteria}
            return [mark.model_copy(update={"name": names.get(mark.criterion, mark.name)}) for mark in given]
        return under(self.rubric, given) if self.rubric else given

    @property
    def scores_on_todays_scale(self) -> dict[str, float | None]:
        """Each criterion's score by its name, as a column that the whole class shares needs it."""
        rescaled = under(self.rubric, self.marks) if self.rubric and self.by_an_older_rubric else []
        return self.summary.scores | {mark.name: mark.score for mark in rescaled}

    @property
    def marks_to_approve(self) -> list[GivenMark]:
        """Return a mark for each of today's criteria: the teacher's own where there is one, and otherwise the bot's."""
        given = [mark for grade in (self.provisional, self.teachers_grade) if grade for mark in grade.marks]
        return under(self.rubric, given) if self.rubric and not self.settings.feedback_only else self.marks

    @property
    def out_of(self) -> float:
        if self.rubric is None and self.grade:
            return self.settings.total or self.grade.out_of
        return self.settings.total or (self.rubric.max if self.rubric else 0)

    @cached_property
    def summary(self) -> Summary:
        if self.grade is None:
            return Summary()
        marks = [Mark(name=m.name, score=m.score, max=m.max, weight=m.weight, source=m.source) for m in self.marks]
        gist = self.provisional.gist if self.provisional else Gist()
        faults = self.grade.gist.faults if self.margin.words else gist.faults
        of_the_review = {"faults": faults, "rubric_version": gist.rubric_version, "flagged": gist.flagged}
        totals = Summary.of(
            Review(status="passed", marks=marks, max=self.out_of), gist.waiting and not self.approved_by
        )
        return totals.model_copy(update=of_the_review)

    def review(self, run: Run, marks: Sequence[GivenMark] | None = None) -> Review:
        """Return a run's review as a teacher last saved it, if one has, with this grade's marks or with others."""
        review = Review.model_validate(run.result)
        if self.grade is None:
            return review
        rubric = review.rubric if marks is None and self.by_an_older_rubric else self.rubric
        return laid_over(review, marks or self.marks, self.margin, self.out_of, rubric)

    def bots_review(self, run: Run) -> Review:
        """Return the run's review on today's criteria, with nothing of a teacher's."""
        review = Review.model_validate(run.result)
        marks = under(self.rubric, as_given(review)) if self.rubric else as_given(review)
        return laid_over(review, [] if self.settings.feedback_only else marks, Margin(), self.out_of, self.rubric)

    def for_member(self, extension: float | None) -> "DraftGrade":
        """Return a group's grade as it stands for a member, whose own extension comes off any days that are known."""
        if not (self.work and extension and extension > (self.work.extension or 0)):
            return self
        theirs = replace(self, work=replace(self.work, extension=extension))
        return self if theirs.days_late is None and self.settings.late_penalty else theirs

    @cached_property
    def days_late(self) -> int | None:
        """The days by which it was late, or None until a teacher says."""
        return days_late(self.draft, self.settings, self.work.extension if self.work else None)

    @property
    def late(self) -> bool:
        """Whether it was late. An extension has the benefit of any doubt."""
        return self.days_late > 0 if self.days_late is not None else not (self.work and self.work.extension)

    @property
    def undated(self) -> bool:
        """Whether neither its LMS nor a teacher has said if it was late."""
        return self.draft.lateness.undated and self.draft.lateness.given is None

    @property
    def awaits_days(self) -> bool:
        """Whether its penalty cannot be worked out until a teacher says how late it was."""
        is_unknown = self.days_late is None or self.undated
        return is_unknown and bool(self.settings.late_penalty) and not self.settings.feedback_only

    @property
    def penalty(self) -> float:
        """The points lost for lateness. They come off the total, and off no mark."""
        lost = self.out_of * self.settings.late_penalty * (self.days_late or 0) / 100
        return round(min(lost, self.summary.total or 0), 2)

    @property
    def final(self) -> float | None:
        total = self.summary.total
        return None if total is None or self.awaits_days else round(total - self.penalty, 2)

    @property
    def letter(self) -> str:
        """The course's letter for the total after any penalty, if it has letters."""
        return self.bands.letter(self.final, self.summary.max)

    @property
    def reviewed(self) -> bool:
        return bool(self.draft.grades) and not self.draft.withdrawn

    @property
    def on_scale(self) -> bool:
        """Whether the bot's marks have been moved to the teacher's scale."""
        return self.provisional is not None and self.provisional.origin == Origin.CALIBRATED

    @property
    def unearned(self) -> bool:
        """Whether the marks still wait to be put on the teacher's scale.

        Until then they reach no student and decide nothing.
        """
        return self.settings.until_calibrated and not (
            self.on_scale or self.is_marked_by_a_teacher or self.settings.feedback_only
        )

    @property
    def held(self) -> bool:
        return self.unearned or (
            self.settings.hold and not (self.is_marked_by_a_teacher or self.settings.feedback_only)
        )

    @property
    def feedback_held(self) -> bool:
        """Whether the whole review waits for a teacher, so that no part of it has reached the student.

        The assignment's setting decides that when the first review is recorded: what was sent cannot be held later.
        """
        return self.draft.feedback_held if self.draft.grades else self.settings.hold_feedback

    @property
    def shows_feedback(self) -> bool:
        """Whether it has a review that stands, and that the student may see."""
        return self.reviewed and not self.feedback_held and not self.summary.waiting

    @property
    def shows_marks(self) -> bool:
        """Whether the student may see the marks. Every student surface asks this."""
        return self.shows_feedback and not self.held

    @property
    def chosen(self) -> bool:
        """Whether a teacher has settled on it, though they may have settled on another since."""
        return self.work is not None and self.draft.id in self.work.settled_on and not self.draft.withdrawn

    @property
    def excused(self) -> bool:
        return self.work is not None and self.work.excused

    @property
    def share(self) -> float | None:
        total = self.summary.total
        return total / self.summary.max if self.reviewed and total is not None and self.summary.max else None

    @property
    def passes(self) -> bool | None:
        """Whether it reaches the pass mark after any penalty.

        That is unknown with no total, on an estimate, or on held marks that are not on the teacher's scale.
        """
        if self.share is None or self.final is None or self.summary.estimated or (self.held and not self.on_scale):
            return None
        return round(100 * self.final / self.summary.max, 6) >= self.settings.pass_percent

    @property
    def verdict(self) -> bool | None:
        """The pass or fail that its student is told. There is none on marks that no teacher has approved."""
        return self.passes if self.approved_by else None

    @property
    def as_seen(self) -> str:
        """A text that changes whenever its student needs telling again."""
        if self.settings.feedback_only:
            return "no marks"
        return repr((self.shows_marks, self.draft.id, self.summary.max, self.final, self.verdict))


def drafts_used(drafts: Sequence[Draft]) -> int:
    return sum(not draft.withdrawn for draft in drafts)


def drafts_allowed(work: Work, settings: AssignmentSettings) -> int:
    return settings.drafts + len(work.extra_drafts)


def assignment_of(db: Database, draft: Draft) -> Assignment | None:
    return db.get(Assignment, draft.assignment_id) if draft.assignment_id else None


def draft_grade_of(db: Database, draft: Draft) -> DraftGrade:
    assignment = assignment_of(db, draft)
    rubric, work = rubric_of(assignment) if assignment else None, db.find(Work, draft.work_id)
    return DraftGrade(draft, settings_of(assignment), rubric, work, bands_for(db, assignment))
