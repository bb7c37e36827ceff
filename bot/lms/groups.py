"""Canvas's groups. Its zip has a group's name and one member's id, and none of its files lists the others.

Such work is its sender's until a teacher says who else is in the group, which then gets a record of its own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from bot.classroom.gradebook import Gradebook
from bot.lms.identity import Identity, Scheme, folded
from bot.lms.last_import import members_of
from bot.lms.questions import Group
from bot.lms.sheet import SheetRow
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, Draft


@dataclass(frozen=True)
class Sent:
    """Work that Canvas's zip gave under a name that is not its sender's."""

    sender: str
    name: str
    group: str = ""  # its record, once it has one
    drafts: Sequence[Draft] = ()  # which are the sender's until then


@dataclass
class CanvasGroups:
    """The groups that one of Canvas's sheets may have in it. Each goes by the number of one member's row."""

    db: Database
    book: Gradebook
    students: Students
    lines: Sequence[SheetRow]

    @cached_property
    def sent(self) -> dict[str, Sent]:
        found = {number: sent for number, sent in self._senders.items() if number not in self.later_senders}
        for group in sorted(self.book.group_names):
            free = [number for number in self._members(group) if number not in self._senders]
            if free and (who := self.students.identity(group, Scheme.CANVAS_GROUP)):
                number = who.number if who.number in free else free[0]
                found[number] = Sent(self._student(number), who.name, group)
        return found

    @cached_property
    def later_senders(self) -> dict[str, Sent]:
        """Those who sent work under a name that someone else had used, oldest first. They may be in that group."""
        undecided = (each for each in self._senders.items() if self._answer(each[1]) is None)
        in_turn, first = sorted(undecided, key=lambda each: each[1].drafts[0].created), dict[str, str]()
        return {number: sent for number, sent in in_turn if first.setdefault(sent.name, number) != number}

    @cached_property
    def without_work(self) -> dict[str, SheetRow]:
        """The rows of those who may join a group: who have handed nothing in, or only under its name."""
        idle = (n for n in self._rows if n not in self.sent and self._student(n) not in self.book.drafts)
        return {number: self._rows[number] for number in (*self.later_senders, *idle)}

    def uploads_of(self, number: str, others: Sequence[str]) -> list[Sent]:
        """Return what a group's sender and its other members have sent under its name, in the turns that they took."""
        sent = self.sent[number]
        senders = [sent, *(each for n, each in self.later_senders.items() if n in others and each.name == sent.name)]
        drafts = sorted((draft for each in senders for draft in each.drafts), key=attrgetter("created"))
        return [Sent(owner, sent.name, drafts=list(theirs)) for owner, theirs in groupby(drafts, attrgetter("owner"))]

    def questions(self) -> dict[str, Group]:
        """Return the work that may be a group's. There is none if every row has work of its own."""
        return {
            number: Group(label=f"“{sent.name}”, from {self._rows[number].who}", members=self._answer(sent))
            for number, sent in self.sent.items()
            if self.without_work
        }

    def check(self, groups: Mapping[str, Sequence[str]]) -> None:
        """Refuse a teacher's answers unless every one can be stored."""
        if unknown := [number for number in groups if number not in self.sent]:
            raise Refused(f"No row of this sheet has the number {unknown[0]} and work under a group's name.")
        named = [number for members in groups.values() for number in members]
        for number in named:
            if number not in self.without_work:
                raise Refused(
                    f"{number} cannot join a group: they have work of their own, or no row in Canvas's sheet."
                )
            if named.count(number) > 1:
                raise Refused(f"{self._rows[number].who} is named twice. Put them in one group.")

    @cached_property
    def _rows(self) -> dict[str, SheetRow]:
        return {line.who.number: line for line in self.lines if line.who.scheme == Scheme.CANVAS}

    @cached_property
    def _senders(self) -> dict[str, Sent]:
        return {number: sent for number in self._rows if (sent := self._still_the_senders(number))}

    def _student(self, number: str) -> str:
        return self.students.of_row(self._rows[number]) or ""

    def _members(self, group: str) -> list[str]:
        return [number for number in self._rows if self.book.groups.get(self._student(number)) == group]

    def _answer(self, sent: Sent) -> list[str] | None:
        if sent.group:
            return [number for number in self._members(sent.group) if number in self.without_work]
        return [] if self.students.works_alone_as(sent.sender) == sent.name else None

    def _still_the_senders(self, number: str) -> Sent | None:
        """Return a row's imported work, unless its name in the zip has the letters of the row's own, in any order."""
        student, own = self._student(number), self._rows[number].who.name
        imported = [each.draft for each in self.book.drafts.get(student, ()) if each.draft.imported]
        names = [self._name_in_zip(draft, number) for draft in imported]
        if not (names and (name := names[-1])) or "?" in own or sorted(folded(name)) == sorted(folded(own)):
            return None
        return Sent(student, name, drafts=[d for d, its in zip(imported, names, strict=True) if its in (name, "")])

    def _name_in_zip(self, draft: Draft, number: str) -> str:
        """Return the name that a draft came under. It had none in anonymous marking."""
        senders = (member.who for member in members_of(self.db, draft))
        return next((who.name for who in senders if (who.scheme, who.number) == (Scheme.CANVAS, number)), "")


def authors_of(
    db: Database, assignment: Assignment, students: Students, zipped: Iterable[Identity]
) -> dict[Identity, str]:
    """Return whose work each submission is. It is a group's if it has the group's name and any member's id."""
    book, authors = Gradebook.of(db, assignment), {who: students.enrol(who) for who in zipped}
    for who, sender in authors.items():
        group = book.groups.get(sender, "")
        known = students.identity(group, Scheme.CANVAS_GROUP)
        if known and (who.scheme, who.name) == (Scheme.CANVAS, known.name) and group not in authors.values():
            authors[who] = group
    return authors


def is_sent_for(book: Gradebook, students: Students, who: Identity, author: str) -> bool:
    """Say whether this id is that of a student or a group, or of a member of a Canvas group."""
    if (known := students.identity(author, who.scheme)) and known.number == who.number:
        return True
    return who.scheme == Scheme.CANVAS and book.groups.get(students.find(who) or "") == author
