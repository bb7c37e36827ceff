"""A zip of the marked-up Word files, named so that the LMS returns each to its student."""

import io
import zipfile
from collections.abc import Callable

from bot.classroom.gradebook import Gradebook
from bot.classroom.standing import Standing
from bot.lms.columns import LeftOut
from bot.lms.filling import Filled, marked
from bot.lms.identity import Scheme, folded
from bot.lms.importing import members_of
from bot.lms.report import Report
from bot.lms.students import Students
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.runs import Run

_NAME = "review.docx"
_BY_HAND = "To attach yourself, from the folder “by hand”: Canvas returns a Word file only in place of another"


def feedback_zip(
    db: Database, assignment: Assignment, word_file: Callable[[Run], bytes], *, provisional: bool = False
) -> Filled:
    book, students, out = Gradebook.of(db, assignment), Students(db, assignment), io.BytesIO()
    report = Report()
    with zipfile.ZipFile(out, "w") as archive:  # a Word file is compressed already
        for number, student in enumerate(sorted(book.counting, key=students.name), 1):
            try:
                standing = marked(book, student, provisional)
                path = _path(db, students, standing)
            except LeftOut as why:
                report.add(f"Left out: {why}", students.name(student))
                continue
            if not path:
                report.add(_BY_HAND, students.name(student))
                path = f"by hand/{folded(students.name(student))[:80]}-{number}.docx"
            archive.writestr(path, word_file(db.get(Run, standing.draft.run_id)))
        count = len(archive.namelist())
    report.headline = f"Marked-up Word files in the zip: {count}."
    return Filled(out.getvalue(), count, report)


def _path(db: Database, students: Students, standing: Standing) -> str:
    """None where Canvas would drop the file, or give it the name of one of another type."""
    if not (members := members_of(db, standing.draft)):
        raise LeftOut("they handed in through Slack, and have their file there")
    for member in members:
        known = students.identity(standing.draft.owner, member.who.scheme)
        returns = member.who.scheme == Scheme.MOODLE or member.name.casefold().endswith(".docx")
        if returns and known and known.number == member.who.number:
            return member.prefix + _NAME
    return ""
