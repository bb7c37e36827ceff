"""A stored review, prepared for the student or for a teacher."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

from bot.classroom.cases import open_on
from bot.classroom.standing import Standing
from bot.classroom.work import StudentWork
from bot.reports.shown import HELD, Shown
from bot.reports.word import word_file
from bot.slack.posting import Place
from bot.tasks import Job, Task
from bot.turns.bot import Bot, place_of
from bot.views.markup import Markup, joined, md
from bot.views.review import approved_by, marks_message
from graphs.essay.changes import compare
from graphs.essay.review import Review
from graphs.essay.state import Earlier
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
    standing = work[run.draft_id]
    draft, review, changes = standing.draft, standing.review(run), None
    if before := _before(db, work, draft):
        changes = compare(before[1], essay, review)
        if not for_teacher and not before[0].shows_marks:
            changes = changes.model_copy(update={"movement": []})
    return Shown(
        review,
        essay,
        title=f"Review of draft {draft.number}" if draft.number > 1 or draft.assignment_id else "Your review",
        marks=for_teacher or standing.shows_marks,
        standing=joined(" ", [_on_paper(standing) if on_paper else _in_slack(db, standing), *_terms(work, standing)]),
        teacher_comment=standing.comment,
        changes=changes,
        for_teacher=for_teacher,
        held=HELD if standing.terms.hold or not standing.unearned else _NOT_YET,
    )


def announce(bot: Bot, task: Task, lead: str) -> list[Task]:
    """Tell a student their marks as they now stand, with a Word file that agrees."""
    run = bot.db.get(Run, task.id)
    bot.poster.post(task.key, place_of(run), marks_message(shown(bot.db, run), run.id, lead))
    return [Task(Job.REVIEW_FILE, run.id, task.lane, tag=task.tag or "released")]


def upload_marked_up(bot: Bot, key: str, place: Place, run: Run, *, for_teacher: bool = False) -> None:
    stem = "essay" if run.title.startswith("“") else PurePath(run.title).stem[:60]
    bot.poster.upload(key, place, {f"{stem} - review.docx": partial(marked_up, bot.db, run, for_teacher)})


def marked_up(db: Database, run: Run, for_teacher: bool = False) -> bytes:
    return word_file(replace(shown(db, run, for_teacher=for_teacher, on_paper=True), title=run.title))


def _before(db: Database, work: StudentWork, draft: Draft) -> tuple[Standing, Earlier] | None:
    for before in reversed([s for s in work.live if s.draft.created < draft.created]):
        if (run := db.get(Run, before.draft.run_id)).state == RunState.DONE:
            return before, Earlier(load_document(db, run.document_id), before.review(run))
    return None


def _on_paper(standing: Standing) -> str:
    return "Approved by a teacher." if standing.approved_by else "Provisional until a teacher approves."


def _in_slack(db: Database, standing: Standing) -> Markup:
    looking = any(case.kind in _KNOWN_TO_THE_STUDENT for case in open_on(db, standing.draft.id))
    if standing.approved_by:
        return joined(" ", [approved_by(standing.approved_by), looking and "A teacher is looking again."])
    return md("Not final: a teacher is looking." if looking else "Provisional: no teacher has approved these marks.")


def _terms(work: StudentWork, standing: Standing) -> list[object]:
    """What the assignment's terms make of these marks."""
    pass_mark, counting = f"the pass mark of {standing.terms.pass_percent:g}%", work.instead_of(standing.draft.id)
    passes = {True: f"This meets {pass_mark}.", False: f"This is under {pass_mark}.", None: ""}[standing.passes]
    penalty = standing.penalty and f"Late penalty: −{standing.penalty:g}, which leaves {standing.final:g}."
    # Which of two drafts is the best would say something of a held mark.
    instead = (
        counting and (counting.chosen or not counting.held) and f"Draft {counting.draft.number} is the one that counts."
    )
    raw = not (standing.on_scale or standing.approved_by) and standing.summary.subtotal_max
    return [
        raw and "These marks are not on a teacher's scale.",
        work.assignment and passes,
        standing.late and "Handed in late.",
        penalty,
        instead,
    ]
