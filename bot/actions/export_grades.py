"""The grades of an assignment, or of a whole course, as a sheet."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial

from bot.classroom.blind import note_export
from bot.classroom.course_totals import announced_in, course_rows
from bot.classroom.gradebook import Cell, Gradebook
from bot.lms.scale_warning import off_scale
from bot.reports.sheets import csv_bytes, xlsx_bytes
from bot.reports.terminal import edited_feedback
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.courses import Course


@dataclass(frozen=True)
class GradeSheet:
    title: str
    rows: list[list[Cell]]
    warnings: list[str] = field(default_factory=list)

    def csv(self) -> bytes:
        return csv_bytes(self.rows)

    @property
    def files(self) -> dict[str, Callable[[], bytes]]:
        """The names of its CSV and XLSX files, each with the function that makes it."""
        name = self.title.replace("/", "-")
        return {f"{name}.csv": self.csv, f"{name}.xlsx": partial(xlsx_bytes, self.rows, self.title)}


def assignment_grades(db: Database, assignment: Assignment) -> GradeSheet:
    book = Gradebook.of(db, assignment)
    note_export(db, assignment)
    feedback = {student: edited_feedback(db, each) for student in book.handed_in if (each := book.grade_of(student))}
    return GradeSheet(assignment.name, book.rows(db, feedback), off_scale(book.counting.values()))


def course_grades(db: Database, course: Course, without: Collection[str] = ()) -> GradeSheet:
    rows = course_rows(db, course, without)
    for assignment in announced_in(db, course):
        if assignment.id not in without:
            note_export(db, assignment)
    return GradeSheet(course.title, rows)
