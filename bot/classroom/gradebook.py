"""An assignment across the whole class."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select

from bot.classroom.standing import Standing, counted
from bot.classroom.terms import rubric_of, terms_of
from storage.records import Database
from storage.records.classwork import Assignment, Draft, drafts_of
from storage.records.messages import Person
from storage.records.runs import Case

BANDS = 5

Cell = str | float | int | None


@dataclass(frozen=True)
class Gradebook:
    assignment: Assignment
    drafts: dict[str, list[Standing]]  # by student
    under_question: frozenset[str]  # the drafts that have an open case

    @classmethod
    def of(cls, db: Database, assignment: Assignment) -> "Gradebook":
        terms = terms_of(assignment)
        drafts: dict[str, list[Standing]] = {}
        for draft in drafts_of(db, assignment_id=assignment.id):
            drafts.setdefault(draft.owner, []).append(Standing(draft, terms))
        questioned = db.all(select(Draft.id).join(Case, Case.run_id == Draft.run_id).where(Case.state == "open"))
        return cls(assignment, drafts, frozenset(questioned))

    @cached_property
    def counting(self) -> dict[str, Standing]:
        return {student: counted(drafts) for student, drafts in self.drafts.items()}

    @property
    def missing(self) -> list[str]:
        return [student for student in self.assignment.roster if student not in self.drafts]

    @property
    def unapproved(self) -> list[Standing]:
        """The marks that count and that no teacher has looked at, the flagged ones first."""
        waiting = (s for s in self.counting.values() if s.reviewed and not s.draft.approved_by)
        return sorted(
            (s for s in waiting if s.draft.id not in self.under_question), key=lambda s: not s.summary.flagged
        )

    @property
    def releasable(self) -> list[Standing]:
        return [standing for standing in self.unapproved if standing.held]

    @property
    def out_of_date(self) -> list[Standing]:
        """Work that counts and was marked by an older version of the rubric."""
        version = rubric_of(self.assignment).version
        return [s for s in self.counting.values() if s.reviewed and s.summary.rubric_version != version]

    @property
    def spread(self) -> list[int]:
        """How many whole totals fall in each fifth of the scale."""
        shares = (s.share for s in self.counting.values() if s.share is not None)
        bands = Counter(min(int(round(share * BANDS, 6)), BANDS - 1) for share in shares)
        return [bands[band] for band in range(BANDS)]

    @property
    def faults(self) -> Counter[str]:
        """How many students have each fault."""
        return Counter(topic for standing in self.counting.values() for topic in standing.summary.faults)

    def rows(self, db: Database) -> list[list[Cell]]:
        """The exported sheet. A total is left empty unless every criterion has a mark."""
        people = {person.id: person for person in db.all(select(Person))}
        names = {person.id: person.name for person in people.values()}
        current = [criterion.name for criterion in rubric_of(self.assignment).criteria]
        criteria = list(dict.fromkeys([*current, *(name for s in self.counting.values() for name in s.summary.scores)]))
        rows: list[list[Cell]] = [
            ["Name", "Email", *criteria, "Total", "Out of", "Drafts", "Late", "Status", "Comment"]
        ]
        for student in sorted([*self.drafts, *self.missing], key=lambda s: (names.get(s) or s).casefold()):
            who: list[Cell] = [names.get(student, student), people[student].email if student in people else ""]
            if (standing := self.counting.get(student)) is None:
                rows.append([*who, *[None] * (len(criteria) + 2), 0, "", "Not handed in", ""])
                continue
            summary = standing.summary
            marks = [*map(summary.scores.get, criteria), summary.total, summary.max]
            rows.append(
                [
                    *who,
                    *(marks if standing.reviewed else [None] * len(marks)),
                    len(self.drafts[student]),
                    "yes" if standing.late else "no",
                    self._status(standing, names),
                    standing.draft.teacher_comment,
                ]
            )
        return rows

    def _status(self, standing: Standing, names: dict[str, str]) -> str:
        draft = standing.draft
        if not standing.reviewed:
            return "Review withdrawn" if draft.withdrawn else "Being reviewed"
        if standing.summary.total is None:
            return "Incomplete: a criterion has no mark"
        if draft.id in self.under_question:
            return "Provisional: waiting for a teacher"
        if draft.approved_by:
            return f"Approved by {names.get(draft.approved_by, draft.approved_by)}"
        return "Provisional: estimated" if standing.summary.estimated else "Provisional"
