"""What the LMS holds for a student, as the latest import found it. Another draft may be the one that counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import select

from bot.classroom.assignment_settings import AssignmentSettings, days_begun
from bot.classroom.cases import are_the_same_essay
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.lateness import how_late
from bot.lms.archive import Member, readings_of
from storage.records import Database
from storage.records.classwork import Draft, Lateness
from storage.records.files import File


@dataclass(frozen=True)
class Reported:
    """What an LMS's file says of when work came."""

    days: int  # the fewest by which it can be late
    seconds: float | None = None  # after the LMS's deadline, if it says
    extension: datetime | None = None  # that deadline, by the class's clock, if it is the student's own

    @classmethod
    def by(cls, seconds: float, extension: datetime | None = None) -> "Reported":
        return cls(days_begun(seconds), seconds, extension)

    @property
    def unknown(self) -> bool:
        return bool(self.days) and self.seconds is None

    def extended_until(self, settings: AssignmentSettings) -> float | None:
        return self.extension.replace(tzinfo=ZoneInfo(settings.time_zone)).timestamp() if self.extension else None

    def laid_over(self, known: Lateness, settings: AssignmentSettings) -> Lateness:
        """Return what is stored of a draft's lateness with this in it. What a teacher said stays.

        Work does not come any sooner, so a smaller figure than before means that the LMS's deadline has moved by the
        difference.
        """
        extension, moved_to = self.extended_until(settings), known.moved_to
        then = moved_to or known.due or settings.due
        if then and self.seconds is not None and known.seconds is not None and self.seconds < known.seconds:
            moved_to = then + known.seconds - self.seconds
        said = {"seconds": self.seconds, "unknown": self.unknown, "undated": False}
        return known.model_copy(update=said | {"extension": extension, "moved_to": extension or moved_to})

    def __str__(self) -> str:
        return how_late(None if self.unknown else self.days)


ON_TIME, LATE = Reported(0), Reported(1)


@dataclass(frozen=True)
class LastImport:
    draft: Draft | None  # none if nothing in it could be read
    days_late: int | None = None  # none until a worksheet says, in Moodle

    @classmethod
    def of(cls, stored: tuple[str, int | None] | None, drafts: Sequence[DraftGrade]) -> "LastImport | None":
        """Return what the LMS holds, or none if nothing of theirs was imported.

        Where no note of it was stored, the latest draft stands in.
        """
        imported = {draft_grade.draft.id: draft_grade.draft for draft_grade in drafts if draft_grade.draft.imported}
        if stored and (not stored[0] or stored[0] in imported):
            return cls(imported.get(stored[0]), stored[1])
        return cls([*imported.values()][-1]) if imported else None

    def stored(self) -> list[str | int | None]:
        return [self.draft.id if self.draft else "", self.days_late]

    def unlike(self, db: Database, draft: Draft) -> str:
        """How a draft differs from it, if it does."""
        ours = f"draft {draft.number}{'' if draft.imported else ', from Slack'}"
        if self.draft is None:
            return f"{ours}, and I could not read the LMS's"
        same = self.draft.id == draft.id or are_the_same_essay(db, self.draft, draft)
        return "" if same else f"{ours}, and the LMS has draft {self.draft.number}"


def members_of(db: Database, draft: Draft) -> list[Member]:
    """Return the zip's entries behind an imported draft, read from its files' names in every way that they can be."""
    paths = db.all(select(File.name).where(File.id.in_(draft.file_ids)).order_by(File.name)) if draft.imported else []
    return [member for path in paths for member in readings_of(path)]
