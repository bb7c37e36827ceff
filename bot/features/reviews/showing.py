"""A stored review, prepared for the student or for a teacher."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

from bot.actions.review_draft import draft_before
from bot.actions.runs import work_of
from bot.classroom.cases import open_on
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.letter_bands import with_letter
from bot.classroom.work import StudentWork
from bot.features.reviews.views import approved_by
from bot.reports.shown import FEEDBACK_HELD, HELD, Shown
from bot.reports.word import word_file
from bot.slack.context import Bot
from bot.slack.markup import Markup, joined, md
from bot.slack.posting import Place
from graphs.review import Review
from graphs.revisions.changes import compare
from storage.errors import Refused
from storage.records import Database
from storage.records.files import load_document
from storage.records.runs import CaseKind, Run

# A case about the pass mark is not mentioned, since it would give a held mark away.
_KNOWN_TO_THE_STUDENT = (CaseKind.QUALITY, CaseKind.SUSPICION, CaseKind.QUESTION, CaseKind.DECLINED)
_NOT_YET = (
    "Your marks will come once I have learned how your teacher marks, or they have approved them. "
    "The comments are yours to use now."
)


def is_held(db: Database, run: Run) -> bool:
    """Say whether a run's review waits for a teacher to read it, so that its student may be shown no part of it."""
    work = work_of(db, run)
    return work is not None and work[run.draft_id].feedback_held


def what_counts(work: StudentWork) -> str:
    """Return what a student is told of the draft that counts, once another has been withdrawn or repeated."""
    if work.assignment and not work.live:
        return "Your group's work counts for you." if work.joins_a_group else "You now have nothing handed in."
    return f"Draft {work.counting_as_told.draft.number} is the one that counts." if work.counting_as_told else ""


def shown(
    db: Database, run: Run, *, for_teacher: bool = False, on_paper: bool = False, work: StudentWork | None = None
) -> Shown:
    """Return a run's review as it now stands, for the student or for a teacher.

    Paper cannot name a person as Slack does, nor be corrected once a case is closed.
    """
    work, essay = work or work_of(db, run), load_document(db, run.document_id)
    if work is None:
        sample = md("A sample: it counts for nothing.")
        return Shown(Review.model_validate(run.result), essay, "Sample review", standing=sample, for_teacher=True)
    draft_grade = work[run.draft_id]
    if draft_grade.feedback_held and not for_teacher:  # callers ask first; this is for one that forgets
        raise Refused(FEEDBACK_HELD)
    draft, review, changes = draft_grade.draft, draft_grade.review(run), None
    if before := draft_before(db, work, draft):
        changes = compare(before[1], essay, review)
        if not for_teacher and not before[0].shows_marks:
            changes = changes.model_copy(update={"movement": []})
    return Shown(
        review,
        essay,
        title=f"Review of draft {draft.number}" if work.place_of(draft) > 1 or draft.assignment_id else "Your review",
        marks=for_teacher or draft_grade.shows_marks,
        standing=joined(" ", [_standing(db, draft_grade, on_paper), *_terms(work, draft_grade)]),
        letter="" if draft_grade.penalty else draft_grade.letter,
        teacher_comment=draft_grade.comment,
        changes=changes,
        for_teacher=for_teacher,
        held=HELD if draft_grade.settings.hold or not draft_grade.unearned else _NOT_YET,
    )


def upload_marked_up(bot: Bot, key: str, place: Place, run: Run, *, for_teacher: bool = False) -> None:
    """Upload a review's Word file, once for each key."""
    stem = "essay" if run.title.startswith("“") else PurePath(run.title).stem[:60]
    bot.poster.upload(key, place, {f"{stem} - review.docx": partial(marked_up, bot.db, run, for_teacher)})


def marked_up(db: Database, run: Run, for_teacher: bool = False) -> bytes:
    """Return the essay as a Word file, with its review's comments in the margin."""
    return word_file(replace(shown(db, run, for_teacher=for_teacher, on_paper=True), title=run.title))


def _standing(db: Database, draft_grade: DraftGrade, on_paper: bool) -> object:
    if draft_grade.settings.feedback_only and not draft_grade.approved_by:
        return "This assignment is for feedback only."
    if draft_grade.grade and not (draft_grade.draft.assignment_id or draft_grade.marks):
        return "This practice has no marks, since the essay's marks for its assignment were held."
    if draft_grade.approved_by and not (draft_grade.settings.feedback_only or draft_grade.is_marked_by_a_teacher):
        return "A teacher has still to give the marks."  # they approved it while it was for feedback only
    return _on_paper(draft_grade) if on_paper else _in_slack(db, draft_grade)


def _on_paper(draft_grade: DraftGrade) -> str:
    return "Approved by a teacher." if draft_grade.approved_by else "Provisional until a teacher approves."


def _in_slack(db: Database, draft_grade: DraftGrade) -> Markup:
    looking = any(case.kind in _KNOWN_TO_THE_STUDENT for case in open_on(db, draft_grade.draft.id))
    if draft_grade.approved_by:
        return joined(" ", [approved_by(draft_grade.approved_by), looking and "A teacher is looking again."])
    return md("Not final: a teacher is looking." if looking else "Provisional: no teacher has approved these marks.")


def _terms(work: StudentWork, draft_grade: DraftGrade) -> list[object]:
    """Return what the assignment's terms make of these marks."""
    pass_mark = f"the pass mark of {draft_grade.settings.pass_percent:g}%"
    passes = {True: f"This meets {pass_mark}.", False: f"This is under {pass_mark}.", None: ""}[draft_grade.verdict]
    left = with_letter(f"{draft_grade.final or 0:g}", draft_grade.letter)
    penalty = draft_grade.penalty and f"Late penalty: −{draft_grade.penalty:g}, which leaves {left}."
    late = draft_grade.late and "Handed in late."
    if work.work.is_group and late:
        late = "Handed in after the group's due date, which is late for each member who has no extension."
        passes, penalty = ("", "The penalty comes off each member's own total.") if penalty else (passes, penalty)
    instead = work.instead_of(draft_grade.draft.id) and what_counts(work)
    raw = not (draft_grade.on_scale or draft_grade.approved_by) and draft_grade.summary.subtotal_max
    return [
        raw and "These marks are not on a teacher's scale.",
        work.assignment and passes,
        late,
        penalty,
        draft_grade.awaits_days and "Any late penalty is still to come off: a teacher has to give the days.",
        instead,
    ]
