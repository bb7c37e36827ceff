"""A stored review, prepared for the student or for a teacher."""

from functools import partial
from pathlib import PurePath

from bot.classroom.standing import Standing, marked_review, standing_of
from bot.reports.word import marked_up_essay
from bot.slack.posting import Place
from bot.turns.bot import Bot
from bot.views.markup import Markup, joined, md
from bot.views.review import Shown, approved_by
from graphs.essay.changes import compare
from graphs.essay.state import Earlier
from storage.records import Database
from storage.records.classwork import Draft, drafts_of
from storage.records.files import load_document
from storage.records.runs import Run, open_case_of


def draft_of(db: Database, run: Run) -> Draft | None:
    """A teacher's sample has no draft."""
    return db.get(Draft, run.draft_id) if run.draft_id else None


def previous(db: Database, draft: Draft | None) -> tuple[Draft, Earlier] | None:
    """The last draft before this one whose review the student was given."""
    drafts = drafts_of(db, work_id=draft.work_id) if draft else []
    for before in reversed([d for d in drafts if draft and d.created < draft.created and not d.withdrawn]):
        if (run := db.get(Run, before.run_id)).state == "done":
            return before, Earlier(load_document(db, before.document_id), marked_review(run, before))
    return None


def shown(db: Database, run: Run, *, for_teacher: bool = False) -> Shown:
    draft, essay = draft_of(db, run), load_document(db, run.document_id)
    review = marked_review(run, draft)
    if draft is None:
        return Shown(review, essay, "Sample review", standing=md("A sample: it counts for nothing."), for_teacher=True)
    standing, changes = standing_of(db, draft), None
    if before := previous(db, draft):
        changes = compare(before[1], essay, review)
        if not for_teacher and not standing_of(db, before[0]).shows_marks:
            changes = changes.model_copy(update={"movement": []})
    return Shown(
        review,
        essay,
        title=f"Review of draft {draft.number}" if draft.number > 1 or draft.assignment_id else "Your review",
        marks=for_teacher or standing.shows_marks,
        standing=_standing(standing, questioned=_questioned(db, run)),
        teacher_comment=draft.teacher_comment,
        changes=changes,
        for_teacher=for_teacher,
    )


def upload_marked_up(bot: Bot, key: str, place: Place, run: Run, *, for_teacher: bool = False) -> None:
    stem = "essay" if run.title.startswith("“") else PurePath(run.title).stem[:60]
    bot.poster.upload(key, place, {f"{stem} - review.docx": partial(_marked_up, bot.db, run, for_teacher)})


def _marked_up(db: Database, run: Run, for_teacher: bool) -> bytes:
    draft, seen = draft_of(db, run), shown(db, run, for_teacher=for_teacher)
    standing = "Approved by a teacher." if draft and draft.approved_by else "Provisional until a teacher approves."
    comment = f" From your teacher: {draft.teacher_comment}" if draft and draft.teacher_comment else ""
    return marked_up_essay(
        seen.essay,
        seen.review,
        title=run.title,
        show_marks=seen.marks,
        standing=standing + comment if seen.marks else "",
        changes=seen.changes,
    )


def _questioned(db: Database, run: Run) -> bool:
    """A case about the pass mark is not mentioned, since it would give a held mark away."""
    return (case := open_case_of(db, run.id)) is not None and case.kind != "drafts"


def _standing(standing: Standing, questioned: bool) -> Markup:
    draft, pass_mark = standing.draft, f"the pass mark of {standing.terms.pass_percent:g}%"
    passes = {True: f"This meets {pass_mark}.", False: f"This is under {pass_mark}.", None: ""}[standing.passes]
    final = approved_by(draft.approved_by) if draft.approved_by else "Provisional: no teacher has approved these marks."
    said = "Not final: a teacher is looking." if questioned else final
    return joined(" ", [said, draft.assignment_id and passes, standing.late and "Handed in late."])
