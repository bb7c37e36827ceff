"""Who changed what in one student's work, and when."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import select

from bot.classroom.assignment_settings import AssignmentSettings
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.groups import groups_work
from bot.classroom.work import StudentWork
from graphs.review import Mark, Review
from storage.records import Database
from storage.records.grades import TEACHERS, Adjusting, Adjustment, Grade, Origin

_GRADED = {
    Origin.MEASURED: "estimated",
    Origin.MODEL: "marked",
    Origin.CALIBRATED: "marked, on the teacher's scale,",
    Origin.RELEASED: "released",
    Origin.APPROVED: "approved",
    Origin.EDITED: "marked",
}
_ADJUSTED = {
    Adjusting.EXTEND: "gave an extension to {due}",
    Adjusting.EXCUSE: "excused the student",
    Adjusting.STOP_EXCUSING: "stopped excusing the student",
    Adjusting.CHOOSE: "made {draft} count",
    Adjusting.DAYS_LATE: "said when {draft} came",
    Adjusting.ALLOW: "allowed another draft",
    Adjusting.WITHDRAW: "withdrew {draft}",
    Adjusting.RELEASE_FEEDBACK: "released the feedback on {draft}",
    Adjusting.KEEP: "kept the grade, so {draft} does not count",
    Adjusting.PREFER: "went back to {draft}, which counts",
    Adjusting.SEND_BACK: "sent the review of {draft} back",
    Adjusting.CHANGE_TERMS: "changed the assignment",
}
_TERMS = {
    "total": "total",
    "pass_percent": "pass mark (%)",
    "late_penalty": "late penalty (%)",
    "deadline": "due date",
    "counts": "draft that counts",
    "drafts": "drafts",
    "feedback_only": "feedback only",
}


@dataclass(frozen=True)
class Entry:
    at: float  # 0 if it was before times were kept
    by: str  # none for the bot
    what: str


def history_of(db: Database, work: StudentWork) -> list[Entry]:
    """Return what happened to a student's work and their group's, oldest first, with the marks as they were given."""
    entries = _entries(db, work)
    if group := groups_work(db, work):
        entries += [replace(each, what=f"{each.what} (the group's work)") for each in _entries(db, group)]
    return sorted(entries, key=lambda entry: entry.at)


def last_spoken_of(db: Database, work: StudentWork) -> DraftGrade:
    """Return the live draft that its student last heard of: their latest, unless another was marked or chosen since."""
    counting_now = (Adjusting.CHOOSE, Adjusting.PREFER)
    choices = db.all(select(Adjustment).filter_by(work_id=work.work.id).where(Adjustment.kind.in_(counting_now)))

    def last_news(each: DraftGrade) -> float:
        chosen = [row.created for row in choices if row.draft_id == each.draft.id]
        marked = each.teachers_grade.created if each.teachers_grade else 0
        return max(each.draft.created, marked, *chosen) if each.shows_feedback else each.draft.created

    return max(work.live, key=last_news)


def _entries(db: Database, work: StudentWork) -> list[Entry]:
    entries = [entry for draft_grade in work.drafts for entry in _graded(draft_grade)]
    numbers = {draft_grade.draft.id: draft_grade.draft.number for draft_grade in work.drafts}
    deleted = (number for number in range(1, work.next_number) if number not in numbers.values())
    entries += [Entry(0, "", f"deleted draft {number}, with its marks") for number in deleted]
    for row in db.all(select(Adjustment).filter_by(work_id=work.work.id)):
        taken_away = row.kind == Adjusting.EXTEND and row.due is None
        what = "took the extension away" if taken_away else _ADJUSTED[row.kind]
        due = work.settings.moment(row.due) if row.due else ""
        draft = f"draft {numbers[row.draft_id]}" if row.draft_id in numbers else "a deleted draft"
        detail = f" ({row.detail})" if row.detail else ""
        entries.append(Entry(row.created, row.by, what.format(due=due, draft=draft) + detail))
    return entries


def changes_of_terms(old: AssignmentSettings, new: AssignmentSettings) -> str:
    """Say which of the settings that a grade is worked out from have changed, or nothing if none has."""

    def said(value: float | str | None) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return f"{value:g}" if value and not isinstance(value, str) else str(value or "none")

    pairs = ((label, said(getattr(old, name)), said(getattr(new, name))) for name, label in _TERMS.items())
    return ", ".join(f"{label} {was} → {now}" for label, was, now in pairs if was != now)


def _graded(draft_grade: DraftGrade) -> Iterator[Entry]:
    draft = draft_grade.draft
    yield Entry(draft.created, draft.owner, f"handed in draft {draft.number}{', late' * draft_grade.late}")
    stood: Grade | None = None
    marked = not draft_grade.settings.feedback_only
    for grade in draft_grade.draft.grades:
        keeps_marks = stood is not None and stood.origin in TEACHERS and grade.origin in TEACHERS and not grade.marks
        changes = ", ".join(_changes(stood, grade, marked)) if stood else ""
        if grade.origin in TEACHERS or stood is None or changes:
            what = (
                f"{_GRADED[grade.origin]}{', blind,' * grade.blind} draft {draft_grade.draft.number}: {_total(grade)}"
            )
            if not (marked and grade.marks):
                what = f"{'approved the' if grade.by else 'wrote'} feedback on draft {draft_grade.draft.number}"
            overruled = (
                stood is not None and stood.origin in TEACHERS and bool(stood.marks) and grade.origin not in TEACHERS
            )
            after = " (the teacher's grade stands)" if overruled else f" ({changes})" * bool(changes)
            yield Entry(grade.created, grade.by, what + after)
            stood = stood if overruled else replace(grade, marks=stood.marks) if stood and keeps_marks else grade


def _changes(old: Grade, new: Grade, marked: bool) -> Iterator[str]:
    before = {mark.criterion: mark.score for mark in old.marks}
    for mark in new.marks if marked else ():
        if (was := before.get(mark.criterion)) != mark.score:
            yield f"{mark.name} {_figure(was)} → {_figure(mark.score)}"
    if new.comment != old.comment:
        yield f"comment “{new.comment}”" if new.comment else "comment removed"
    if new.margin.words != old.margin.words or new.margin.reasons != old.margin.reasons:
        yield "feedback edited"
    if (new.margin.dropped, new.margin.added) != (old.margin.dropped, old.margin.added):
        yield f"comments: {len(new.margin.dropped)} dropped, {len(new.margin.added)} added"


def _total(grade: Grade) -> str:
    marks = [Mark(**mark.model_dump(exclude={"criterion"})) for mark in grade.marks]
    total = Review(status="passed", marks=marks, max=grade.out_of).total
    return "no total" if total is None else f"{total:g} / {grade.out_of:g}"


def _figure(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
