"""Canvas's groups. Its zip has a group's name and one member's id, and none of its files lists the others."""

from collections.abc import Iterable, Mapping, Sequence

from bot.classroom.gradebook import Gradebook
from bot.classroom.groups import set_group
from bot.lms.identity import Identity, Scheme, folded
from bot.lms.last_import import members_of
from bot.lms.questions import Group
from bot.lms.sheet import SheetRow
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment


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
        has_work = line.who.scheme == Scheme.CANVAS and author in book.drafts
        if has_work and (name := _other_name(db, book, students, author, line)):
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


def authors_of(
    db: Database, assignment: Assignment, students: Students, zipped: Iterable[Identity]
) -> dict[Identity, str]:
    """Return whose work each submission is. Canvas may give a group's under another member's id than it did before."""
    book, authors = Gradebook.of(db, assignment), {who: students.enrol(who) for who in zipped}
    for who, sender in authors.items():
        author = book.groups.get(sender) if who.scheme == Scheme.CANVAS else None
        if author and author not in authors.values() and who.name == _name_in_zip(db, book, students, author) != "":
            authors[who] = author
    return authors


def is_sent_for(book: Gradebook, students: Students, who: Identity, author: str) -> bool:
    """Say whether this id is that of a student, or of a member of the Canvas group whose work they have."""
    if (known := students.identity(author, who.scheme)) and known.number == who.number:
        return True
    return who.scheme == Scheme.CANVAS and book.groups.get(students.find(who) or "") == author


def _other_name(db: Database, book: Gradebook, students: Students, author: str, line: SheetRow) -> str:
    """Return the name that the zip gave this work, unless it has the letters of the row's own, in any order."""
    name = _name_in_zip(db, book, students, author)
    return "" if "?" in line.who.name or sorted(folded(name)) == sorted(folded(line.who.name)) else name


def _name_in_zip(db: Database, book: Gradebook, students: Students, author: str) -> str:
    """Return the name that Canvas's zip gave a student's latest imported work."""
    imported = [draft_grade.draft for draft_grade in book.drafts[author] if draft_grade.draft.imported]
    senders = (member.who for draft in imported[-1:] for member in members_of(db, draft))
    return next((w.name for w in senders if w.scheme == Scheme.CANVAS and is_sent_for(book, students, w, author)), "")
