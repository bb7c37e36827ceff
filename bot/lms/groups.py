"""Canvas's groups. Its zip has a group's name and one member's id, and none of its files lists the others."""

from collections.abc import Mapping, Sequence

from bot.classroom.gradebook import Gradebook
from bot.classroom.groups import set_group
from bot.lms.identity import Scheme, folded
from bot.lms.last_import import members_of
from bot.lms.questions import Group
from bot.lms.sheet import SheetRow
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database


def without_work(book: Gradebook, students: Students, lines: Sequence[SheetRow]) -> dict[str, SheetRow]:
    """Return Canvas's rows, by number, of those who have handed nothing in themselves."""
    canvas = (line for line in lines if line.who.scheme == Scheme.CANVAS)
    return {line.who.number: line for line in canvas if students.of_row(line) not in book.drafts}


def groups_in(db: Database, book: Gradebook, students: Students, lines: Sequence[SheetRow]) -> dict[str, Group]:
    """Return the work that may be a group's, by its row's number. There is none if every row has work of its own."""
    if not (others := without_work(book, students, lines)):
        return {}
    author_of = {number: book.groups.get(students.of_row(line) or "") for number, line in others.items()}
    groups = {}
    for line in lines:
        author = students.of_row(line) or ""
        if line.who.scheme == Scheme.CANVAS and author in book.drafts and (name := _other_name(db, book, author, line)):
            members = [number for number in others if author_of[number] == author] if author in book.groups else None
            groups[line.who.number] = Group(label=f"“{name}”, from {line.who}", members=members)
    return groups


def save_groups(
    db: Database, book: Gradebook, students: Students, lines: Sequence[SheetRow], groups: Mapping[str, Sequence[str]]
) -> None:
    """Store who is in each group, or refuse them all."""
    authors = {line.who.number: author for line in lines if (author := students.of_row(line) or "") in book.drafts}
    others, named = without_work(book, students, lines), [number for members in groups.values() for number in members]
    if unknown := [number for number in groups if number not in authors]:
        raise Refused(f"No row of this sheet has the number {unknown[0]} and work of its own.")
    for number in named:
        if number not in others:
            raise Refused(f"{number} cannot join a group: they have work of their own, or no row in Canvas's sheet.")
        if named.count(number) > 1:
            raise Refused(f"{others[number].who} is named twice. Put them in one group.")
    for number, members in groups.items():
        set_group(db, book.assignment, authors[number], [students.enrol(others[member].who) for member in members])


def _other_name(db: Database, book: Gradebook, author: str, line: SheetRow) -> str:
    """Return the name that the zip gave this work, unless it has the letters of the row's own, in any order."""
    imported = [draft_grade.draft for draft_grade in book.drafts[author] if draft_grade.draft.imported]
    names = (m.who.name for draft in imported[-1:] for m in members_of(db, draft) if m.who.number == line.who.number)
    name = next(names, "")
    return "" if "?" in line.who.name or sorted(folded(name)) == sorted(folded(line.who.name)) else name
