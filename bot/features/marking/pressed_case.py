"""What a button on a case stands for, now that it has been pressed."""

from dataclasses import dataclass

from bot.actions.cases import OUT_OF_DATE, decides_on, run_id_of
from bot.actions.runs import work_of
from bot.classroom.cases import PAUSES, cases_in, desk_case, review_case
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.grading import Marking
from bot.classroom.work import StudentWork
from bot.features.marking.ids import MarkingJob
from bot.features.marking.payloads import Deciding
from bot.features.marking.views import why_closed
from bot.slack.context import place_of
from bot.slack.people import ONLY_A_TEACHER
from bot.slack.router import Act
from storage.errors import Refused
from storage.records import Database
from storage.records.runs import Case, CaseKind, CaseState, Run, RunKind, RunState

CHANGED = "That is out of date: the work has changed since you opened it."
_ANSWERS = ("reply", "accept_draft", "keep_grade")


@dataclass(frozen=True)
class Pressed:
    """A case as it stands when its button is pressed, which anyone who sees it can do, days later and twice.

    The job's conditional write has the last word.
    """

    run: Run  # for a draft, its review of today
    case: Case
    work: StudentWork | None
    cases: list[Case]  # of all that work

    @classmethod
    def by(cls, act: Act) -> "Pressed":
        """Return the case that a button names, or refuse if it is closed or out of date."""
        db, case_id = act.bot.db, act.values[0]
        run, case = run_of(act), db.find(Case, case_id)
        if case and case.state != CaseState.OPEN:
            raise Refused(why_closed(case))
        if work := work_of(db, run):
            now = cls.on(db, work, run.draft_id, case)
            if now.case.id != case_id:
                raise Refused(CHANGED)
            return now
        if case is None:
            raise Refused(OUT_OF_DATE)
        return cls(run, case, None, [])

    @classmethod
    def on(cls, db: Database, work: StudentWork, draft_id: str, case: Case | None = None) -> "Pressed":
        """Return a case on a draft: by default, the one about its review."""
        draft_grade, cases = work[draft_id], cases_in(db, work)
        return cls(db.get(Run, draft_grade.draft.run_id), case or review_case(work, draft_grade, cases), work, cases)

    @property
    def students_work(self) -> StudentWork:
        if self.work is None:
            raise Refused("A sample counts for nothing, so it has no marks to change.")
        return self.work

    @property
    def draft_grade(self) -> DraftGrade:
        return self.students_work[self.run.draft_id]

    @property
    def lacks_marks(self) -> bool:
        return bool(self.work and self.work.assignment) and any(
            m.score is None for m in self.draft_grade.marks_to_approve
        )

    @property
    def question(self) -> str:
        """The question that an edit's comment is to answer. On imported work a group may read that, so Reply does."""
        return self.case.reason if self.case.kind == CaseKind.QUESTION and not self.draft_grade.draft.imported else ""

    def is_unseen(self, on_a_card: bool) -> bool:
        """Say whether approving would approve marks or a letter that the teacher was not shown.

        A card keeps the review that it was posted with, and a teacher's grade is shown without later marks.
        """
        if self.work is None:
            return False
        draft_grade = self.draft_grade
        if draft_grade.approved_by:
            has_marks_since = bool(draft_grade.marks_to_approve) and not draft_grade.is_marked_by_a_teacher
            return draft_grade.by_an_older_rubric or has_marks_since
        if on_a_card and self.case.run_id != self.run.id:
            return True
        then = [grade for grade in draft_grade.draft.grades if grade.created <= self.case.created]
        return on_a_card and bool(then) and draft_grade.grade is not None and then[-1].marks != draft_grade.grade.marks

    def is_out_of_date(self, act: Act) -> bool:
        """Say whether a draft, a teacher's grade or the count has changed since the button was drawn.

        One from before buttons carried the work's version goes by when its case was opened.
        """
        if self.work is None:
            return False
        if act.values[1:]:
            return act.values[1] != self.work.version
        return any(each.draft.created > self.case.created for each in self.work.live)

    @property
    def about_the_review(self) -> Case:
        if self.work is None:
            return self.case
        case = review_case(self.work, self.draft_grade, self.cases)
        if not self.draft_grade.reviewed or (self.run.state == RunState.PAUSED and case.kind not in PAUSES):
            raise Refused("That draft has no review at the moment.")
        return case

    def decide(self, act: Act, decision: Marking) -> None:
        """Queue a decision. One on the review leaves a question open, unless it is an edit, which has an answer."""
        answers = decision.action == "edit" and (self.case.kind == CaseKind.NEWER or self.question)
        asked = Deciding(
            case=self._closed_by(decision).id,
            decision=decision.model_copy(update={"loop": self.run.loop}),
            answers=self.case.id if answers else "",
        )
        act.enqueue(MarkingJob.DECIDE, asked, about=self.run.id)

    def _closed_by(self, decision: Marking) -> Case:
        """Return the case that a decision closes. One whose review is to be done again stays open until it has been."""
        if decision.action in _ANSWERS:
            return self.case
        case = self.about_the_review
        if self.work and decision.action == "send_back" and case.kind not in PAUSES:
            return desk_case(self.work, self.draft_grade, self.cases)
        return case


def run_of(act: Act) -> Run:
    """Return the run whose case the button names, if this person may decide on it."""
    run = act.bot.db.get(Run, run_id_of(act.values[0]))
    own_paper = run.kind == RunKind.PAPER and act.user == run.owner and place_of(run).private
    if not own_paper and not decides_on(act.bot.services, act.user, run):
        raise Refused(ONLY_A_TEACHER)
    return run
