"""One student's work on one assignment, or one series of practice drafts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select

from bot.classroom.assignment_settings import LAST_MINUTE, AssignmentSettings, rubric_of, settings_of
from bot.classroom.counting import count_tells_a_held_mark, counted
from bot.classroom.draft_grade import DraftGrade, drafts_allowed, drafts_used
from bot.classroom.letter_bands import bands_for
from storage.records import Database, digest
from storage.records.classwork import Assignment, AssignmentState, Draft, Work, assignments, drafts_of


def work_on(assignment: Assignment, student: str) -> Work:
    """Return a student's work on an assignment as it is before anything has been handed in."""
    return Work(
        id=digest(assignment.id, student), owner=student, assignment_id=assignment.id, course_id=assignment.course_id
    )


@dataclass(frozen=True)
class StudentWork:
    assignment: Assignment | None
    work: Work
    drafts: Sequence[DraftGrade]
    group_is_excused: bool = False

    @classmethod
    def of(cls, db: Database, work: Work) -> "StudentWork":
        assignment = db.get(Assignment, work.assignment_id) if work.assignment_id else None
        settings, rubric = settings_of(assignment), rubric_of(assignment) if assignment else None
        bands, drafts = bands_for(db, assignment), drafts_of(db, work_id=work.id)
        group = db.find(Work, work_on(assignment, work.group_of).id) if assignment and work.group_of else None
        graded = [DraftGrade(draft, settings, rubric, work, bands) for draft in drafts]
        return cls(assignment, work, graded, group is not None and group.excused)

    @classmethod
    def holding(cls, db: Database, draft: Draft) -> "StudentWork":
        return cls.of(db, db.get(Work, draft.work_id))

    @classmethod
    def on(cls, db: Database, assignment: Assignment, student: str) -> "StudentWork":
        new = work_on(assignment, student)
        return cls.of(db, db.find(Work, new.id) or new)

    def __getitem__(self, draft_id: str) -> DraftGrade:
        return next(draft_grade for draft_grade in self.drafts if draft_grade.draft.id == draft_id)

    @cached_property
    def settings(self) -> AssignmentSettings:
        """The assignment's settings, with the student's extension."""
        return settings_of(self.assignment).extended(self.work.extension)

    @property
    def extended_until(self) -> float | None:
        """When their extension ends, if they have one. With no due date, it only keeps a closed assignment open."""
        return self.work.extension and (self.settings.due or self.work.extension)

    @property
    def live(self) -> list[DraftGrade]:
        return [draft_grade for draft_grade in self.drafts if not draft_grade.draft.withdrawn]

    @property
    def excused(self) -> bool:
        """Whether they are excused, themselves or with the group whose work would count for them."""
        return self.work.excused or (self.group_is_excused and not self.live)

    @property
    def joins_a_group(self) -> bool:
        """Whether a group's work counts for them while they have none of their own."""
        return bool(self.work.group_of)

    @property
    def counting(self) -> DraftGrade | None:
        """The draft that counts. There is none in practice, or when nothing stands."""
        return counted(self.drafts) if self.assignment and self.live else None

    @property
    def counting_as_told(self) -> DraftGrade | None:
        """The draft that counts, unless naming it to the student would give a held mark away."""
        return self.counting if self.counting and not count_tells_a_held_mark(self.drafts) else None

    @property
    def next_number(self) -> int:
        """The next draft's number. One that was withdrawn or deleted keeps its own."""
        return 1 + max([self.work.last_number, *(each.draft.number for each in self.drafts)])

    @property
    def version(self) -> str:
        """A short digest of the drafts, their teachers' grades and which counts. A button carries it."""
        drafts = [(each.draft.id, each.teachers_grade and each.teachers_grade.id) for each in self.live]
        counting = self.counting_as_told
        return digest(repr((drafts, counting and (counting.draft.id, counting.chosen))))[:8]

    def place_of(self, draft: Draft) -> int:
        """Return which draft this is, from 1, among those that use one up."""
        return 1 + sum(each.draft.created < draft.created for each in self.live)

    def instead_of(self, draft_id: str) -> DraftGrade | None:
        """The draft that counts, when it is another."""
        return self.counting if self.counting and self.counting.draft.id != draft_id else None

    @property
    def used(self) -> int:
        return drafts_used([draft_grade.draft for draft_grade in self.drafts])

    @property
    def allowed(self) -> int:
        return drafts_allowed(self.work, self.settings)

    @property
    def out_of_drafts(self) -> bool:
        return self.assignment is not None and self.used >= self.allowed

    def closed_at(self, moment: float) -> bool:
        """Say whether the assignment was closed to this student then.

        Closing shuts out neither a draft that a teacher allowed, nor one within an extension.
        """
        extended = self.extended_until is not None and moment < self.extended_until + LAST_MINUTE
        closed = self.assignment is not None and _is_closed_at(self.assignment, moment)
        return closed and not extended and self.used >= self.work.let_in

    def takes_a_draft_at(self, moment: float) -> bool:
        return not self.out_of_drafts and not self.closed_at(moment)


def open_to(db: Database, student: str, moment: float) -> list[Assignment]:
    """The assignments that were open then, and any closed one that this student has been let into."""
    adjusted = select(Work).filter_by(owner=student).where(Work.extension.is_not(None) | (Work.let_in > 0))
    works = (StudentWork.of(db, row) for row in db.all(adjusted))
    closed = [w for w in works if w.assignment and _is_closed_at(w.assignment, moment)]
    let_in = (work.assignment for work in closed if work.assignment and work.takes_a_draft_at(moment))
    announced = (a for a in assignments(db, state=AssignmentState.OPEN) if a.state_since <= moment)
    shut_later = select(Assignment).filter_by(state=AssignmentState.CLOSED).where(Assignment.state_since > moment)
    return [*announced, *db.all(shut_later), *let_in]


def _is_closed_at(assignment: Assignment, moment: float) -> bool:
    return assignment.state == AssignmentState.CLOSED and assignment.state_since <= moment
