"""Storing what an import's files say of how late each draft was."""

from dataclasses import dataclass, field, replace

from bot.actions.read_submission import NEW, Outcome
from bot.classroom import adjustments
from bot.classroom.assignment_settings import settings_of
from bot.classroom.draft_grade import DraftGrade, draft_grade_of
from bot.classroom.lateness import how_late
from bot.lms.deadline import lateness_of
from bot.lms.last_import import Reported
from bot.lms.report import Report
from bot.lms.students import Students
from storage.records import Database
from storage.records.classwork import Assignment, Draft, drafts_of

_CHANGED = "Lateness has changed"
_SENT_AGAIN = "Late in the LMS, but I had the same text earlier, and go by that"
_SENT_UNDATED = "Late in the LMS, but I had the same text earlier, and cannot tell if that was late"


@dataclass
class ImportedLateness:
    """Gathers each draft's lateness, and stores them together, since one can show where another's deadline is."""

    db: Database
    students: Students
    report: Report  # in which it lists what a teacher should know
    _said: dict[str, Reported] = field(default_factory=dict, init=False)  # by draft

    def note(self, draft: Draft, said: Reported, may_rise: bool) -> None:
        """An LMS dates the latest upload. So a text gets later only when a worksheet first says when it came."""
        if said.days <= (draft.days_late or 0) or may_rise or draft.lateness.unknown:
            self._said[draft.id] = said
        else:
            why = _SENT_UNDATED if draft_grade_of(self.db, draft).undated else _SENT_AGAIN
            self.report.add(why, self.students.name(draft.owner))

    def store(self, assignment: Assignment, outcomes: list[Outcome], by: str, cause: str) -> None:
        """Store what was noted. A change to work that was here before goes in the report and in its history."""
        db = self.db
        known = lateness_of(self._said, drafts_of(db, assignment_id=assignment.id), settings_of(assignment))
        for outcome in outcomes:
            draft, said = outcome.draft, self._said.get(outcome.draft.id) if outcome.draft else None
            if not (draft and said) or (said.days, known[draft.id]) == (draft.days_late, draft.lateness):
                continue
            before = draft_grade_of(db, draft)
            was, total = before.days_late, before.summary.total if before.undated else before.final
            said_before = "not known" if before.undated else how_late(was)
            draft.days_late, draft.lateness = said.days, known[draft.id]
            now = replace(before)
            if was == now.days_late or outcome.status == NEW:
                db.change(draft, days_late=draft.days_late, lateness=draft.lateness)
            else:
                adjustments.note_new_lateness(db, now, by, cause)
                self.report.add(_CHANGED, f"{self.students.name(draft.owner)}: {said_before} → {_as_it_is(now, total)}")


def _as_it_is(now: DraftGrade, total: float | None) -> str:
    """Say how late a draft now is, and what that has done to its earlier total."""
    moved = f", so {total:g} → {now.final:g}" if None not in (total, now.final) and total != now.final else ""
    return f"{how_late(now.days_late)}{moved}"
