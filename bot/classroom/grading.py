"""Every write to a grade. Each can be repeated: its row's id names its cause."""

from collections.abc import Mapping, Sequence

from sqlalchemy import update

from bot.classroom.adjustments import Change, adjust, hold_fast
from bot.classroom.assignment_settings import version_of_question
from bot.classroom.counting import settling_on
from bot.classroom.draft_grade import DraftGrade, Summary
from bot.classroom.marks import as_given, laid_over
from bot.classroom.work import StudentWork
from graphs.gate import Decision
from graphs.marking import Origin as HowSet
from graphs.marking.examples import learn
from graphs.marking.stored_examples import standard_of
from graphs.marking.stored_reviews import recalibrated
from graphs.review import Review
from graphs.rubrics.builtin import DEFAULT
from storage.records import Database
from storage.records.classwork import Draft, Work
from storage.records.grades import Adjusting, Adjustment, Gist, GivenMark, Grade, Margin, Origin
from storage.records.runs import Run, RunState

_SLIGHT = 0.02  # of the total: too little to move a calibrated grade for, and to tell its student of


class Marking(Decision, frozen=True):
    """A teacher's decision on a draft. Its marks go by criterion id."""

    margin: Margin | None = None
    counts: bool = False  # make this the draft that counts
    was_asked_which_counts: bool = False
    blind: bool = False  # the bot's marks were hidden
    read_before: bool = False  # but the teacher had read them in an export


def hand_in(db: Database, work: StudentWork, draft: Draft, run: Run) -> None:
    hold_fast(db, work)
    with db.write() as session:
        session.add_all([draft, run])
        session.execute(update(Work).filter_by(id=draft.work_id).values(last_number=draft.number))


def record(db: Database, work: StudentWork, run: Run) -> bool:
    """The bot's grade from a run. Says no, and changes nothing, if that would leave the draft worse marked.

    A review that a teacher has approved never gives way to one that has failed its checks.
    """
    draft_grade, review = work[run.draft_id], Review.model_validate(run.result)
    before, marks = draft_grade.provisional, as_given(review)
    first_of_its_run = all(grade.run_id != run.id for grade in draft_grade.draft.grades)
    reopens = run.state == RunState.PAUSED and bool(draft_grade.approved_by)
    is_worse = before and (reopens or _loses_marks(before, marks) or review.can_retry > before.gist.failed)
    if first_of_its_run and is_worse:
        return False
    hold_fast(db, work)
    grade = _bots_grade(draft_grade, f"{run.id}:{run.loop}:{run.state}", run, review)
    hold = draft_grade.settings.hold_feedback
    holding = {} if before and hold else {"feedback_held": hold}  # what has gone out cannot be held again
    db.add_and_change(grade, draft_grade.draft, run_id=run.id, **holding)
    return True


def recalibrate(db: Database, draft_grade: DraftGrade, cause: str) -> bool:
    """Move a provisional grade, and its review's marks, to the teacher's scale. Says whether `cause` has."""
    draft, grade_id = draft_grade.draft, f"{cause}:{draft_grade.draft.id}"
    if draft_grade.approved_by or not draft_grade.reviewed or any(grade.id == grade_id for grade in draft.grades):
        return not draft_grade.approved_by and any(grade.id == grade_id for grade in draft.grades)
    run = db.get(Run, draft.run_id)
    before = Review.model_validate(run.result)
    review = recalibrated(db, before, run.document_id, draft.assignment_id)
    slight = len(review.marked) == len(before.marked) and abs(review.subtotal - before.subtotal) < _SLIGHT * review.max
    if not review.on_scale or (draft_grade.on_scale and slight):
        return False
    result = run.result | review.model_dump(mode="json", include={"marks", "measures"})
    with db.write() as session:  # a run that has moved on meanwhile makes its own grade
        unchanged = (
            update(Draft).filter_by(id=draft.id, run_id=run.id).values(run_id=run.id).returning(Draft.id),
            update(Run).filter_by(id=run.id, state=run.state, loop=run.loop).values(result=result).returning(Run.id),
        )
        if moved := all(session.scalar(statement) for statement in unchanged):
            session.add(_bots_grade(draft_grade, grade_id, run, review))
    return moved


def approve(db: Database, work: StudentWork, run: Run, marking: Marking, cause: str) -> bool:
    """The marks become the teacher's, and an example to learn from. Says no if an assignment's are incomplete."""
    draft_grade, edited = work[run.draft_id], marking.action == "edit"
    marks = [_teachers(mark, marking.marks) for mark in draft_grade.marks_to_approve]
    if work.assignment and any(mark.score is None for mark in marks):
        return False
    grade = _teachers_grade(draft_grade, cause, Origin.EDITED if edited else Origin.APPROVED, marking.by, marks)
    grade.comment, grade.margin = marking.note if edited else grade.comment, marking.margin or grade.margin
    grade.blind = marking.blind and not marking.read_before
    saved = laid_over(Review.model_validate(run.result), marks, grade.margin, grade.out_of, None)
    grade.gist = Gist(faults=saved.faults)
    if marking.counts and work.instead_of(run.draft_id):
        adjust(db, work, Change(kind=Adjusting.CHOOSE, by=marking.by, draft_id=run.draft_id), cause)
    settles = bool(marks or draft_grade.is_marked_by_a_teacher) and work.counting is draft_grade
    db.add_and_change(grade, work.work, **(settling_on(work.work, run.draft_id) if settles else {}))
    if not marks:
        return True
    hold_fast(db, StudentWork.of(db, db.get(Work, work.work.id)))  # as these marks may have made it the best
    review = draft_grade.review(run, marks)
    learn(
        db,
        example_id=draft_grade.draft.id,
        owner=draft_grade.draft.owner,
        teacher=marking.by,
        assignment_id=standard_of(draft_grade.draft.assignment_id, work.work.course_id),
        rubric=review.rubric or DEFAULT,
        document_id=draft_grade.draft.document_id,
        marks={mark.name: mark.score for mark in marks if mark.score is not None},
        origin="unseen" if grade.blind else _how_set(draft_grade, marks),
        marker=review.marker,
        model_marks={mark.name: mark.model_score for mark in review.marks if mark.model_score is not None},
    )
    return True


def release(db: Database, work: StudentWork, draft_id: str, by: str, cause: str) -> bool:
    """Approve a held grade as it is. It is no example, since nobody looked at it."""
    draft_grade, grade_id = work[draft_id], f"{cause}:{draft_id}"
    if draft_grade.approved_by or draft_grade.share is None or work.counting is not draft_grade:
        return any(grade.id == grade_id for grade in draft_grade.draft.grades)
    grade = _teachers_grade(draft_grade, grade_id, Origin.RELEASED, by, draft_grade.marks)
    db.add_and_change(grade, work.work, **settling_on(work.work, draft_id))
    return True


def release_feedback(db: Database, work: StudentWork, draft_id: str, by: str, cause: str) -> bool:
    """Let a held review reach its student, and say whether `cause` is what did, on any try. It approves no mark."""
    draft, noted_id = work[draft_id].draft, f"{cause}:{draft_id}:released"
    noted = Adjustment(
        id=noted_id, owner=draft.owner, work_id=draft.work_id, kind=Adjusting.RELEASE_FEEDBACK, by=by, draft_id=draft_id
    )
    with db.write() as session:
        held = update(Draft).filter_by(id=draft_id, feedback_held=True).values(feedback_held=False)
        if session.scalar(held.returning(Draft.id)):
            session.add(noted)
    return db.find(Adjustment, noted_id) is not None


def _bots_grade(draft_grade: DraftGrade, grade_id: str, run: Run, review: Review) -> Grade:
    before, summary = draft_grade.provisional, Summary.of(review, waiting=run.state == RunState.PAUSED)
    asked = run.inputs.get("submission", {}).get("question")
    # Only a grade from 0.1.0 can hold a teacher's marks or comment without their approval.
    teachers = {mark.criterion: mark for mark in (before.marks if before else []) if mark.source == "teacher"}
    return Grade(
        id=grade_id,
        owner=run.owner,
        draft_id=run.draft_id,
        run_id=run.id,
        origin=_origin(review),
        marks=[teachers.get(mark.criterion, mark) for mark in as_given(review)],
        out_of=review.max,
        comment=before.comment if before else "",
        gist=Gist(
            failed=review.can_retry,
            guidance_version=review.guidance_version,
            question_version=version_of_question(asked) if review.read_by_model and asked is not None else "",
            **summary.model_dump(include=set(Gist.model_fields)),
        ),
    )


def _teachers_grade(draft_grade: DraftGrade, grade_id: str, origin: Origin, by: str, marks: list[GivenMark]) -> Grade:
    draft = draft_grade.draft
    return Grade(
        id=grade_id,
        owner=draft.owner,
        draft_id=draft.id,
        run_id=draft.run_id,
        origin=origin,
        marks=marks,
        out_of=draft_grade.out_of,
        by=by,
        comment=draft_grade.comment,
        margin=draft_grade.margin,
    )


def _teachers(mark: GivenMark, scores: Mapping[str, float]) -> GivenMark:
    score = scores.get(mark.criterion, mark.score)
    return mark if score is None else mark.model_copy(update={"score": score, "source": "teacher"})


def _loses_marks(before: Grade, marks: Sequence[GivenMark]) -> bool:
    had = {mark.criterion for mark in before.marks if mark.score is not None and mark.source != "teacher"}
    return any(mark.score is None and mark.criterion in had for mark in marks)


def _origin(review: Review) -> Origin:
    """Return the origin of a review's least settled mark."""
    if review.on_scale:
        return Origin.CALIBRATED
    judged = review.marked and all(mark.source == "model" or mark.model_score is not None for mark in review.marked)
    return Origin.MODEL if judged else Origin.MEASURED


def _how_set(draft_grade: DraftGrade, marks: Sequence[GivenMark]) -> HowSet:
    """Return how a teacher's marks were set.

    Blind marks stay blind until one is changed, and any are blind where the bot gave none to see. The bot's own, let
    stand, say nothing of how the teacher marks.
    """

    def same(grade: Grade) -> list[bool]:
        shares = {m.criterion: m.score / m.max for m in grade.marks if m.score is not None and m.max}
        known = (m for m in marks if m.criterion in shares and m.score is not None and m.max)
        return [abs((m.score or 0) / m.max - shares[m.criterion]) < 1e-3 for m in known]

    grades = draft_grade.draft.grades
    had_marks = any(m.score is not None and m.source != "teacher" for grade in grades for m in grade.marks)
    if not had_marks or any(all(same(grade)) for grade in grades if grade.blind):
        return "unseen"
    unchanged = same(draft_grade.provisional) if draft_grade.provisional else []
    return "approved" if sum(unchanged) == sum(bool(m.score is not None and m.max) for m in marks) else "seen"
