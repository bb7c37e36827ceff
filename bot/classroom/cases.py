"""When a student's work needs a teacher, and when it no longer does."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import aliased

from bot.classroom.counting import in_the_running
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.work import StudentWork
from storage.records import Database, digest
from storage.records.classwork import Draft, Work
from storage.records.courses import Course
from storage.records.files import load_document
from storage.records.grades import Adjusting, Adjustment
from storage.records.runs import Case, CaseKind, CaseState, Run, RunState, Setback, cases_on

PAUSES = (CaseKind.QUALITY, CaseKind.SUSPICION)
BESIDE_THE_REVIEW = (CaseKind.QUESTION, CaseKind.NEWER)  # no decision on the marks answers these
UNDER_THE_PASS_MARK = "By my provisional marks, the last draft allowed is under the pass mark."
_DECLINED = "The model, or its content filter, would not handle this text. Please read it yourself."


def cases_in(db: Database, work: StudentWork) -> list[Case]:
    return cases_on(db, *(draft_grade.draft.id for draft_grade in work.drafts))


def open_on(db: Database, draft_id: str) -> list[Case]:
    return [case for case in cases_on(db, draft_id) if case.state == CaseState.OPEN]


def still_waiting() -> ColumnElement[bool]:
    """Return the condition, on cases joined to their runs, for those that wait for a teacher.

    Archiving a course sets its drafts' cases aside, and excusing a student sets aside those that they had.
    """
    draft, work = aliased(Draft), aliased(Work)
    excusing = (Adjustment.work_id == work.id, Adjustment.kind == Adjusting.EXCUSE, Adjustment.created > Case.created)
    excused = exists().where(draft.id == Run.draft_id, work.id == draft.work_id, work.excused, *excusing)
    archived = (Run.draft_id != "") & Run.course_id.in_(select(Course.id).where(Course.archived))
    return (Case.state == CaseState.OPEN) & ~excused & ~archived


def raised_by(db: Database, work: StudentWork, run: Run) -> list[Case]:
    """What a finished review asks of a teacher. What they have decided about a draft stays decided."""
    declined = [_case(run, CaseKind.DECLINED, _DECLINED)] if run.setback == Setback.DECLINED else []
    return [*declined, *_about_the_grade(db, work, run)]


def _about_the_grade(db: Database, work: StudentWork, run: Run) -> list[Case]:
    draft_grade, counting = work[run.draft_id], work.counting
    if counting and counting.chosen and counting.draft.created < draft_grade.draft.created and run.id == run.draft_id:
        if are_the_same_essay(db, counting.draft, draft_grade.draft):  # as when it is also brought in from an LMS
            return []
        return [_newer(run, counting)]
    return failed_for_good(db, work, run)


def left_undecided(db: Database, work: StudentWork) -> list[Case]:
    """Return a case for the latest draft, if a draft that has now been withdrawn took its case away unanswered."""
    counting, latest = work.counting, work.live[-1] if work.live else None
    if not (counting and counting.chosen and latest) or latest.chosen:
        return []
    asked = [case for case in cases_on(db, latest.draft.id) if case.kind == CaseKind.NEWER]
    if not asked or any(case.state != CaseState.REPLACED for case in asked):
        return []
    return [_newer(db.get(Run, latest.draft.run_id), counting, again=len(asked))]


def newer_than_its_grade(db: Database, work: StudentWork) -> list[Case]:
    """Return the case for a later draft whose review did not raise one, as it was paused or on another record."""
    counting, latest = work.counting, work.live[-1] if work.live else None
    if not (counting and counting.chosen and latest and latest.reviewed) or latest is counting:
        return []
    if any(case.kind == CaseKind.NEWER for case in cases_on(db, latest.draft.id)):
        return []
    return (
        []
        if are_the_same_essay(db, counting.draft, latest.draft)
        else [_newer(db.get(Run, latest.draft.run_id), counting)]
    )


def _newer(run: Run, counting: DraftGrade, again: int = 0) -> Case:
    why = "with its approved grade" if counting.is_marked_by_a_teacher else "as a teacher chose"
    return _case(run, CaseKind.NEWER, f"Draft {counting.draft.number} still counts, {why}.", again)


def are_the_same_essay(db: Database, one: Draft, other: Draft) -> bool:
    return load_document(db, one.document_id).text.split() == load_document(db, other.document_id).text.split()


def failed_for_good(db: Database, work: StudentWork, run: Run) -> list[Case]:
    """The case of a last draft under the pass mark, unless a teacher has had it."""
    if _fails_for_good(work, work[run.draft_id]):
        earlier = [case for case in cases_on(db, run.draft_id) if case.kind == CaseKind.DRAFTS]
        if all(case.state == CaseState.REPLACED for case in earlier):
            return [_case(run, CaseKind.DRAFTS, UNDER_THE_PASS_MARK, again=len(earlier))]
    return []


def ask_about_a_failed_last_draft(db: Database, work: StudentWork) -> None:
    """Open that case, if new terms have left a reviewed last draft under the pass mark."""
    if work.live and (run := db.get(Run, work.live[-1].draft.run_id)).state == RunState.DONE:
        for case in failed_for_good(db, work, run):
            db.add(case)


def is_moot(work: StudentWork, case: Case, run: Run) -> bool:
    """Whether what the case is about has gone. A question and a suspicion wait for their own answers."""
    draft_grade = work[run.draft_id]
    superseded = draft_grade.draft.withdrawn or any(
        later.reviewed and later.draft.created > draft_grade.draft.created for later in work.drafts
    )
    match case.kind:
        case CaseKind.QUALITY:
            could_count = not draft_grade.draft.withdrawn and draft_grade in in_the_running(work.drafts)
            return (superseded and not could_count) or draft_grade.draft.run_id != run.id
        case CaseKind.DRAFTS:
            return not _fails_for_good(work, draft_grade) or draft_grade.draft.run_id != run.id
        case CaseKind.DECLINED:
            return draft_grade.draft.run_id != run.id
        case CaseKind.NEWER:
            return superseded or work.counting is draft_grade or not (work.counting and work.counting.chosen)
    return False


def suspicion_decided(db: Database, work: StudentWork, document_id: str) -> bool:
    same_text = [s.draft.id for s in work.live if s.draft.document_id == document_id]
    return any(c.kind == CaseKind.SUSPICION and c.state == CaseState.DECIDED for c in cases_on(db, *same_text))


def stamp(work: StudentWork, cases: Sequence[Case]) -> str:
    """Return a short digest that changes with anything a teacher would want to know before marking this work."""
    drafts = [
        (s.draft.id, s.draft.run_id, s.draft.withdrawn, s.teachers_grade and s.teachers_grade.id) for s in work.drafts
    ]
    rubric = work.assignment and (work.assignment.rubric, work.settings.total)
    return digest(repr((drafts, rubric, work.work, [(case.id, case.state) for case in cases])))[:12]


def review_case(work: StudentWork, draft_grade: DraftGrade, cases: Sequence[Case]) -> Case:
    """The case that a decision on this draft's review closes: the open one, or else one that is not stored yet.

    Two teachers who see the same thing get the same id, and so share one decision. A later look gets another.
    """
    draft = draft_grade.draft
    for case in cases:
        if case.state == CaseState.OPEN and case.run_id == draft.run_id and case.kind not in BESIDE_THE_REVIEW:
            return case
    return desk_case(work, draft_grade, cases)


def desk_case(work: StudentWork, draft_grade: DraftGrade, cases: Sequence[Case]) -> Case:
    """Return a case that is not stored yet, for a decision that closes no other."""
    draft = draft_grade.draft
    seen = digest(stamp(work, cases), draft_grade.grade.id if draft_grade.grade else "")[:12]
    return Case(id=f"{draft.run_id}/desk{seen}", owner=draft.owner, run_id=draft.run_id, kind=CaseKind.DESK)


def _case(run: Run, kind: CaseKind, reason: str, again: int = 0) -> Case:
    return Case(id=f"{run.id}/{kind}{again or ''}", owner=run.owner, run_id=run.id, kind=kind, reason=reason)


def _fails_for_good(work: StudentWork, draft_grade: DraftGrade) -> bool:
    """Say whether the last draft allowed is known to be under the pass mark. An estimate decides nothing."""
    last = work.out_of_drafts and work.live[-1] is draft_grade
    settled = draft_grade.excused or draft_grade.approved_by or (work.counting and work.counting.approved_by)
    return last and draft_grade.passes is False and not settled
