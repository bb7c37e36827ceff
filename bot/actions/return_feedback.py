"""A zip of the marked-up Word files, named so that the LMS returns each to its student."""

import io
import zipfile
from collections.abc import Callable

from bot.actions.fill_sheet import Filled, ready_to_leave
from bot.classroom.gradebook import Gradebook
from bot.lms.columns import LeftOut
from bot.lms.groups import is_sent_for
from bot.lms.identity import Scheme, folded
from bot.lms.last_import import LastImport, members_of
from bot.lms.report import Report
from bot.lms.students import Students
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.runs import Run

_NAME = "review.docx"
_BY_HAND = "To attach yourself, from the folder “by hand”"
_ONLY_WORD = ": Canvas returns a Word file only in place of another"
_UNMARKED = "The file has no marks, since those are held until you approve them"
_ANOTHER = "The file is of other work than the LMS has"


def feedback_zip(
    db: Database, assignment: Assignment, word_file: Callable[[Run], bytes], *, provisional: bool
) -> Filled:
    book, students, out = Gradebook.of(db, assignment), Students(db, assignment), io.BytesIO()
    report = Report()
    with zipfile.ZipFile(out, "w") as archive:  # a Word file is compressed already
        for number, student in enumerate(sorted(book.counting, key=students.name), 1):
            try:
                draft_grade = ready_to_leave(book, book.counting[student], provisional)
                if (held := students.held(student, book.drafts[student])) is None:
                    raise LeftOut("they handed in through Slack, and have their file there")
            except LeftOut as why:
                report.add(f"Left out: {why}", students.name(student))
                continue
            if draft_grade.held:
                report.add(_UNMARKED, students.name(student))
            if unlike := held.unlike(db, draft_grade.draft):
                report.add(_ANOTHER, f"{students.name(student)}: {unlike}")
            if not (path := _path(db, book, students, student, held)):
                report.add(_BY_HAND + _ONLY_WORD * bool(held.draft), students.name(student))
                path = f"by hand/{folded(students.name(student))[:80]}-{number}.docx"
            archive.writestr(path, word_file(db.get(Run, draft_grade.draft.run_id)))
        count = len(archive.namelist())
    report.headline = f"Marked-up Word files in the zip: {count}."
    return Filled(out.getvalue(), count, report)


def _path(db: Database, book: Gradebook, students: Students, student: str, held: LastImport) -> str:
    """Return the name that the LMS gives a file back by, or nothing where Canvas would drop it or change its type."""
    for member in members_of(db, held.draft) if held.draft else []:
        returns = member.who.scheme == Scheme.MOODLE or member.name.casefold().endswith(".docx")
        if returns and is_sent_for(book, students, member.who, student):
            return member.prefix + _NAME
    return ""
