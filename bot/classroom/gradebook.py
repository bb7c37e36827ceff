"""An assignment across the whole class."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sqlalchemy import select

from bot.classroom.assignment_settings import AssignmentSettings, rubric_of, settings_of, version_of_question
from bot.classroom.counting import counted, in_the_running
from bot.classroom.courses import sections_of
from bot.classroom.criteria import succession
from bot.classroom.draft_grade import DraftGrade, drafts_used
from bot.classroom.letter_bands import bands_for
from graphs.rubrics import Rubric
from storage.records import Database
from storage.records.classwork import Assignment, Work, drafts_of
from storage.records.messages import Person
from storage.records.runs import Case, CaseState, Run

BANDS = 5

Cell = str | float | int | None


def last_graded(drafts: Iterable[DraftGrade]) -> float:
    """Return when the newest of these drafts' grades was made. A button that releases them carries it."""
    return max((grade.created for each in drafts for grade in each.draft.grades), default=0)


def graded_by(drafts: Iterable[DraftGrade], moment: float | None) -> list[DraftGrade]:
    """Return the drafts whose grades have not changed since that moment. With no moment, it is all of them."""
    return [each for each in drafts if moment is None or last_graded([each]) <= moment]


@dataclass(frozen=True)
class Gradebook:
    assignment: Assignment
    drafts: dict[str, list[DraftGrade]]  # by student
    under_question: frozenset[str]  # the drafts that have an open case
    excused: frozenset[str] = frozenset()
    only: frozenset[str] | None = None  # the students of one section
    groups: Mapping[str, str] = field(default_factory=dict)  # by member
    group_names: frozenset[str] = frozenset()  # the groups' own records, which have work and are no students
    section: str = ""
    extensions: Mapping[str, float | None] = field(default_factory=dict)  # of the groups' members
    whole_class: "Gradebook | None" = None  # if this is one section's

    @classmethod
    def of(cls, db: Database, assignment: Assignment, section: str = "") -> "Gradebook":
        settings, rubric, bands = settings_of(assignment), rubric_of(assignment), bands_for(db, assignment)
        works = {work.owner: work for work in db.all(select(Work).filter_by(assignment_id=assignment.id))}
        drafts: dict[str, list[DraftGrade]] = {}
        for draft in drafts_of(db, assignment_id=assignment.id):
            graded = DraftGrade(draft, settings, rubric, works.get(draft.owner), bands)
            drafts.setdefault(draft.owner, []).append(graded)
        questioned = db.all(select(Run.draft_id).join(Case, Case.run_id == Run.id).where(Case.state == CaseState.OPEN))
        groups = {student: work.group_of for student, work in works.items() if work.group_of}
        relying = (member for member in groups if all(each.draft.withdrawn for each in drafts.get(member, ())))
        excused = {student for student, work in works.items() if work.excused}
        excused |= {member for member in relying if groups[member] in excused}
        book = cls(
            assignment,
            drafts,
            frozenset(questioned),
            frozenset(excused),
            groups=groups,
            group_names=frozenset(owner for owner, work in works.items() if work.is_group),
            extensions={member: works[member].extension for member in groups},
        )
        return book._narrowed(section, sections_of(db, assignment.course_id)) if section else book

    def _narrowed(self, section: str, sections: Mapping[str, str]) -> "Gradebook":
        """Return one section's part. A group's own name is in no section, so its work goes with its members'."""
        only = {student for student, theirs in sections.items() if theirs == section}
        groups = {member: group for member, group in self.groups.items() if member in only}
        only |= set(groups.values())
        return replace(
            self,
            drafts={student: theirs for student, theirs in self.drafts.items() if student in only},
            excused=self.excused & only,
            only=frozenset(only),
            groups=groups,
            section=section,
            whole_class=self,
        )

    @cached_property
    def counting(self) -> dict[str, DraftGrade]:
        """The draft that counts, for each student or group that has handed in and is not excused."""
        every = ((student, counted(drafts)) for student, drafts in self.drafts.items() if student not in self.excused)
        return {student: draft_grade for student, draft_grade in every if not draft_grade.draft.withdrawn}

    def grade_of(self, student: str) -> DraftGrade | None:
        """Return the draft that counts for a student: their own or, if none of those stands, their group's."""
        if student in self.counting or student in self.excused or student not in self.groups:
            return self.counting.get(student)
        shared = self.counting.get(self.groups[student])
        return shared.for_member(self.extensions[student]) if shared else None

    def has_drafts(self, student: str) -> bool:
        """Say whether a student or their group has handed anything in, though it may have been withdrawn."""
        return student in self.drafts or self.groups.get(student) in self.drafts

    @cached_property
    def grades(self) -> dict[str, DraftGrade]:
        """Each student's grade, their group's included. A group's own name gives way to its members."""
        everyone = (student for student in (*self.counting, *self.groups) if student not in self.group_names)
        return {student: grade for student in everyone if (grade := self.grade_of(student))}

    def students_with(self, draft_ids: Collection[str]) -> int:
        """Count the students, in any section, whose grade is that of one of these drafts."""
        return sum(each.draft.id in draft_ids for each in (self.whole_class or self).grades.values())

    @property
    def missing(self) -> list[str]:
        everyone = dict.fromkeys([*self.assignment.roster, *self.drafts, *self.groups])
        due = (s for s in everyone if s not in self.excused and (self.only is None or s in self.only))
        return [student for student in due if student not in self.group_names and self.grade_of(student) is None]

    @cached_property
    def to_mark(self) -> list[DraftGrade]:
        """What counts, and still wants a teacher's mark on some criterion or to be read. The flagged come first."""
        reviewed = (s for s in self.counting.values() if s.reviewed)
        wanting = (s for s in reviewed if s.feedback_held or _wants_a_teacher(s))
        return sorted(wanting, key=lambda s: not s.summary.flagged)

    @cached_property
    def unapproved(self) -> list[DraftGrade]:
        """The marks that count, that no teacher has looked at, and that no case is about."""
        return [s for s in self.to_mark if not s.approved_by and s.draft.id not in self.under_question]

    @property
    def held(self) -> list[DraftGrade]:
        """The marks that are held, of reviews that have gone out. Marks never go before their feedback."""
        return [draft_grade for draft_grade in self.unapproved if draft_grade.held and not draft_grade.feedback_held]

    @property
    def held_feedback(self) -> list[DraftGrade]:
        """The held reviews that are ready to go: of each student's draft that counts, and of their latest.

        One that is paused for a teacher goes when they decide. One that a newer draft has overtaken would only confuse.
        """
        return [
            draft_grade
            for drafts in self.drafts.values()
            if any(each.feedback_held for each in drafts) and (reviewed := [each for each in drafts if each.reviewed])
            for draft_grade in reviewed
            if draft_grade.feedback_held and not draft_grade.summary.waiting
            if draft_grade is reviewed[-1] or draft_grade is counted(drafts)
        ]

    @property
    def releasable(self) -> list[DraftGrade]:
        return [draft_grade for draft_grade in self.held if draft_grade.share is not None]

    @property
    def out_of_date(self) -> list[DraftGrade]:
        """Work that counts, or could, and was marked by an older rubric or question, or while it had no marks."""
        version = rubric_of(self.assignment).version
        question = version_of_question(settings_of(self.assignment).question)
        running = (each for student in self.counting for each in in_the_running(self.drafts[student]))
        return [
            s
            for s in running
            if (grade := s.provisional)
            if grade.gist.rubric_version != version
            or grade.gist.question_version not in ("", question)
            or not (grade.marks or s.settings.feedback_only)
        ]

    def changed_since(self, earlier: AssignmentSettings) -> list[DraftGrade]:
        """What counts, and shows its student other marks than they had on those settings."""
        return [now for now, _ in self._differing(settings=earlier) if now.shows_marks]

    def changed_by(self, rubric: Rubric) -> list[DraftGrade]:
        """What would count under that rubric, and show its student other marks."""
        followed = succession(rubric_of(self.assignment), rubric).rubric
        return [then for _, then in self._differing(rubric=followed) if then.shows_marks]

    def _differing(self, **otherwise: Any) -> Iterable[tuple[DraftGrade, DraftGrade]]:
        """Return, once for each draft, a grade that some student would see differently, and what they would see."""
        drafts = {student: [replace(each, **otherwise) for each in theirs] for student, theirs in self.drafts.items()}
        book = replace(self, drafts=drafts)
        pairs = ((now, book.grades[student]) for student, now in self.grades.items())
        return {now.draft.id: (now, other) for now, other in pairs if other.as_seen != now.as_seen}.values()

    @property
    def spread(self) -> list[int]:
        """How many whole totals fall in each fifth of the scale."""
        shares = (s.share for s in self.grades.values() if s.share is not None)
        bands = Counter(min(int(round(share * BANDS, 6)), BANDS - 1) for share in shares)
        return [bands[band] for band in range(BANDS)]

    @property
    def faults(self) -> Counter[str]:
        """How many students have each fault."""
        return Counter(topic for draft_grade in self.grades.values() for topic in draft_grade.summary.faults)

    def rows(self, db: Database, feedback: Mapping[str, str] | None = None) -> list[list[Cell]]:
        """Return the exported sheet. A total is left empty until its marking is complete.

        `feedback` is each student's, if a teacher has edited it. It gets the last column, once there is any.
        """
        feedback = feedback or {}
        edited = any(feedback.values())
        people = {person.id: person for person in db.all(select(Person))}
        names = {person.id: person.name for person in people.values()}
        marked = not settings_of(self.assignment).feedback_only
        current = [criterion.name for criterion in rubric_of(self.assignment).criteria if marked]
        given = (name for each in self.counting.values() for name in each.summary.scores)
        criteria = list(dict.fromkeys([*current, *given]))
        penalised = marked and bool(settings_of(self.assignment).late_penalty)
        lettered = marked and bool(bands_for(db, self.assignment))
        rows: list[list[Cell]] = [
            ["Name", "Email", *criteria, *["Total", "Out of"] * marked, "Drafts", "Late", "Status", "Comment"]
        ]
        rows[0] += ["Late penalty", "After penalty"] * penalised + ["Letter"] * lettered + ["Edited feedback"] * edited
        for student in sorted(self.students, key=lambda s: (names.get(s) or s).casefold()):
            draft_grade = self.grade_of(student)
            marks: list[Cell] = [None] * (len(criteria) + 2)
            if draft_grade and draft_grade.reviewed:
                marks = [
                    *map(draft_grade.scores_on_todays_scale.get, criteria),
                    draft_grade.summary.total,
                    draft_grade.summary.max,
                ]
            whole = draft_grade and draft_grade.share is not None and not draft_grade.awaits_days
            penalty = [draft_grade.penalty, draft_grade.final] if draft_grade and whole else [None, None]
            rows.append(
                [
                    names.get(student, student),
                    people[student].email if student in people else "",
                    *marks * marked,
                    drafts_used([each.draft for each in self.drafts.get(student, [])]),
                    ("yes" if draft_grade.late else "no") if draft_grade and not draft_grade.undated else "",
                    self.status(student, names),
                    draft_grade.comment if draft_grade else "",
                    *penalty * penalised,
                    *[draft_grade.letter if draft_grade and whole else ""] * lettered,
                    *[feedback.get(student, "")] * edited,
                ]
            )
        return rows

    @property
    def handed_in(self) -> list[str]:
        """The students who have a draft that counts, their own or their group's."""
        return list(self.grades)

    @property
    def students(self) -> list[str]:
        return [*self.handed_in, *self.missing, *sorted(self.excused - self.group_names)]

    def status(self, student: str, names: dict[str, str]) -> str:
        if student in self.excused:
            return "Excused"
        if (draft_grade := self.grade_of(student)) is None:
            return "Review withdrawn" if self.has_drafts(student) else "Not handed in"
        if not draft_grade.reviewed:
            return "Being reviewed"
        if draft_grade.settings.feedback_only:
            waits = draft_grade.feedback_held or draft_grade.summary.waiting
            return "Feedback waiting for a teacher" if waits else "Feedback given"
        if draft_grade.summary.total is None:
            return "Incomplete: a criterion has no mark"
        if draft_grade.awaits_days:
            return "Incomplete: the days late are not known"
        if teacher := draft_grade.approved_by:
            return f"Approved by {names.get(teacher, teacher)}"
        if draft_grade.draft.id in self.under_question:
            return "Provisional: waiting for a teacher"
        return "Provisional: estimated" if draft_grade.summary.estimated else "Provisional"


def _wants_a_teacher(draft_grade: DraftGrade) -> bool:
    if draft_grade.settings.feedback_only:
        return not draft_grade.approved_by and (draft_grade.summary.flagged or draft_grade.summary.waiting)
    return not draft_grade.approved_by or draft_grade.by_an_older_rubric or draft_grade.share is None
