"""A stored review, prepared for the student or for a teacher."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

from bot.classroom.cases import open_on
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.work import StudentWork
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.views import approved_by, marks_message
from bot.jobs.names import Job
from bot.reports.shown import HELD, Shown
from bot.reports.word import word_file
from bot.slack.context import Bot, place_of
from bot.slack.markup import Markup, joined, md
from bot.slack.posting import Place
from graphs.essay.changes import compare
from graphs.essay.state import Earlier
from graphs.review import Review
from storage.records import Database
from storage.records.classwork import Draft, work_with
from storage.records.files import load_document
from storage.records.runs import CaseKind, Run, RunState

# A case about the pass mark is not mentioned, since it would give a held mark away.
_KNOWN_TO_THE_STUDENT = (CaseKind.QUALITY, CaseKind.SUSPICION, CaseKind.QUESTION, CaseKind.DECLINED)
_NOT_YET = (
    "Your marks will come once I have learned how your teacher marks, or they have approved them. "
    "The comments are yours to use now."
)


def draft_of(db: Database, run: Run) -> Draft | None:
    """A teacher's sample has no draft."""
    return db.get(Draft, run.draft_id) if run.draft_id else None


def work_of(db: Database, run: Run) -> StudentWork | None:
    return StudentWork.of(db, work_with(db, run.draft_id)) if run.draft_id else None


def previous(db: Database, draft: Draft | None) -> tuple[Draft, Earlier] | None:
    """The last draft before this one whose review the student was given."""
    before = draft and draft.number > 1 and _before(db, StudentWork.holding(db, draft), draft)
    return (before[0].draft, before[1]) if before else None


def shown(
    db: Database, run: Run, *, for_teacher: bool = False, on_paper: bool = False, work: StudentWork | None = None
) -> Shown:
    """Paper cannot name a person as Slack does, nor be corrected once a case is closed."""
    work, essay = work or work_of(db, run), load_document(db, run.document_id)
    if work is None:
        sample = md("A sample: it counts for nothing.")
        return Shown(Review.model_validate(run.result), essay, "Sample review", standing=sample, for_teacher=True)
    draft_grade = work[run.draft_id]
    draft, review, changes = draft_grade.draft, draft_grade.review(run), None
    if before := _before(db, work, draft):
        changes = compare(before[1], essay, review)
        if not for_teacher and not before[0].shows_marks:
            changes = changes.model_copy(update={"movement": []})
    return Shown(
        review,
        essay,
        title=f"Review of draft {draft.number}" if draft.number > 1 or draft.assignment_id else "Your review",
        marks=for_teacher or draft_grade.shows_marks,
        standing=joined(
            " ", [_on_paper(draft_grade) if on_paper else _in_slack(db, draft_grade), *_terms(work, draft_grade)]
        ),
        teacher_comment=draft_grade.comment,
        changes=changes,
        for_teacher=for_teacher,
        held=HELD if draft_grade.settings.hold or not draft_grade.unearned else _NOT_YET,
    )


def announce(bot: Bot, job: Job, lead: str) -> list[Job]:
    """Tell a student their marks as they now stand, with a Word file that agrees."""
    run = bot.db.get(Run, job.id)
    bot.poster.post(job.key, place_of(run), marks_message(shown(bot.db, run), run.id, lead))
    return [Job(ReviewJob.REVIEW_FILE, run.id, job.lane, tag=job.tag or "released")]


def upload_marked_up(bot: Bot, key: str, place: Place, run: Run, *, for_teacher: bool = False) -> None:
    stem = "essay" if run.title.startswith("“") else PurePath(run.title).stem[:60]
    bot.poster.upload(key, place, {f"{stem} - review.docx": partial(marked_up, bot.db, run, for_teacher)})


def marked_up(db: Database, run: Run, for_teacher: bool = False) -> bytes:
    return word_file(replace(shown(db, run, for_teacher=for_teacher, on_paper=True), title=run.title))


def _before(db: Database, work: StudentWork, draft: Draft) -> tuple[DraftGrade, Earlier] | None:
    for before in reversed([s for s in work.live if s.draft.created < draft.created]):
        if (run := db.get(Run, before.draft.run_id)).state == RunState.DONE:
            return before, Earlier(load_document(db, run.document_id), before.review(run))
    return None


def _on_paper(draft_grade: DraftGrade) -> str:
    return "Approved by a teacher." if draft_grade.approved_by else "Provisional until a teacher approves."


def _in_slack(db: Database, draft_grade: DraftGrade) -> Markup:
    looking = any(case.kind in _KNOWN_TO_THE_STUDENT for case in open_on(db, draft_grade.draft.id))
    if draft_grade.approved_by:
        return joined(" ", [approved_by(draft_grade.approved_by), looking and "A teacher is looking again."])
    return md("Not final: a teacher is looking." if looking else "Provisional: no teacher has approved these marks.")


def _terms(work: StudentWork, draft_grade: DraftGrade) -> list[object]:
    """What the assignment's terms make of these marks."""
    pass_mark, counting = (
        f"the pass mark of {draft_grade.settings.pass_percent:g}%",
        work.instead_of(draft_grade.draft.id),
    )
    passes = {True: f"This meets {pass_mark}.", False: f"This is under {pass_mark}.", None: ""}[draft_grade.passes]
    penalty = draft_grade.penalty and f"Late penalty: −{draft_grade.penalty:g}, which leaves {draft_grade.final:g}."
    # Which of two drafts is the best would say something of a held mark.
    instead = (
        counting and (counting.chosen or not counting.held) and f"Draft {counting.draft.number} is the one that counts."
    )
    raw = not (draft_grade.on_scale or draft_grade.approved_by) and draft_grade.summary.subtotal_max
    return [
        raw and "These marks are not on a teacher's scale.",
        work.assignment and passes,
        draft_grade.late and "Handed in late.",
        penalty,
        instead,
    ]
