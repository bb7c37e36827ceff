"""What a teacher changed in the feedback on a draft, set beside what the bot had written."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from graphs.guidance.learn import Edit, EditedReview
from graphs.review import Review
from storage.records import Database
from storage.records.concerns import shielded_among
from storage.records.files import load_document
from storage.records.runs import Run

_PASSAGES = {"progress": "opening", "summary": "summary", "closing": "closing"}
_POINTS = {"strengths": "thing to keep", "next_steps": "change to make", "proofreading": "pattern to proofread"}


class _Said(NamedTuple):
    part: str
    quote: str
    text: str


def is_edited(draft_grade: DraftGrade) -> bool:
    """Say whether a teacher has changed the letter or the comments, or written a comment of their own."""
    margin = draft_grade.margin
    return bool(margin.words or margin.dropped or margin.added or draft_grade.comment)


def may_be_rewritten(draft_grade: DraftGrade) -> bool:
    """Say whether a draft's letter is still the bot's alone: its student has not seen it, nor a teacher edited it."""
    return draft_grade.reviewed and draft_grade.feedback_held and not is_edited(draft_grade)


def edited_drafts(book: Gradebook) -> list[DraftGrade]:
    """Return the drafts whose feedback a teacher has edited, the last to be edited first."""
    edited = (each for drafts in book.drafts.values() for each in drafts if each.reviewed and is_edited(each))
    return sorted(edited, key=lambda each: -each.grade.created if each.grade else 0)


def edits_to(db: Database, draft_grade: DraftGrade) -> EditedReview | None:
    """Return what a teacher changed in a draft's feedback. A writer who disclosed harm is never learned from."""
    draft = draft_grade.draft
    if shielded_among(db, [draft.owner]):  # wherever they said it, the teacher's words may answer it
        return None
    first_edited = next((grade.run_id for grade in draft.grades if grade.margin.words), draft.run_id)
    run = db.get(Run, first_edited)  # a later run has a letter that the teacher never saw
    bots, saved = draft_grade.bots_review(run), draft_grade.review(run)
    overall = [Edit("overall comment", after=draft_grade.comment)] if draft_grade.comment else []
    edits = [*overall, *_reordering(bots, saved), *_differences(list(_all_said(bots)), list(_all_said(saved)))]
    if bots.concern or not edits:
        return None
    return EditedReview(draft.id, draft.number, load_document(db, draft.document_id), edits)


def _all_said(review: Review) -> Iterator[_Said]:
    for name, part in _PASSAGES.items():
        if text := getattr(review, name):
            yield _Said(part, "", text)
    for name, part in _POINTS.items():
        for point in getattr(review, name):
            yield _Said(part, point.quote, f"{point.title}: {point.text}" if point.title else point.text)
    for comment in review.all_comments:
        yield _Said("margin comment", comment.quote, comment.message)


def _differences(before: list[_Said], after: list[_Said]) -> Iterator[Edit]:
    """Yield what was added, reworded and dropped. A new text is a rewording of one that has gone from its place."""
    gone = [said for said in before if said not in after]
    for new in (said for said in after if said not in before):
        if old := next((said for said in gone if (said.part, said.quote) == (new.part, new.quote)), None):
            gone.remove(old)
        yield Edit(new.part, old.text if old else "", new.text, new.quote)
    yield from (Edit(old.part, before=old.text, quote=old.quote) for old in gone)


def _reordering(bots: Review, saved: Review) -> Iterator[Edit]:
    old, new = ([step.title for step in review.next_steps if step.title] for review in (bots, saved))
    if [title for title in old if title in new] != [title for title in new if title in old]:
        yield Edit("order of the changes", "; ".join(old), "; ".join(new))
