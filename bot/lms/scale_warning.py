"""The warning that goes with marks which leave before they are on a teacher's scale."""

from collections.abc import Iterable

from bot.classroom.draft_grade import DraftGrade


def off_scale(standings: Iterable[DraftGrade]) -> list[str]:
    count = sum(bool(s.summary.subtotal_max) and not (s.on_scale or s.approved_by) for s in standings)
    said = f"Provisional marks that are not on a teacher's scale: {count}."
    return [said] * bool(count)
