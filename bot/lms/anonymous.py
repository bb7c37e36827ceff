"""Whose work is whose, once Canvas gives the names that anonymous marking hid."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import select

from bot.lms.archive import Download, readings_of
from bot.lms.identity import Identity, Scheme
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, drafts_of
from storage.records.courses import in_slack
from storage.records.files import File

HEADING = re.compile(rb"<h1[^>]*>(.{0,1000}?)</h1>", re.DOTALL | re.IGNORECASE)  # of a text entry, with its name

Clue = str | bytes  # Canvas's id of a file, or the words of a text entry, which has none


def now_named(db: Database, assignment: Assignment, students: Students, download: Download) -> dict[str, Identity]:
    """Return who each anonymous student is in this zip. A text that two students share shows nothing."""
    hidden: defaultdict[Clue, set[str]] = defaultdict(set)
    for draft in drafts_of(db, assignment_id=assignment.id):
        if students.identity(draft.owner, Scheme.ANONYMOUS) and not in_slack(draft.owner):
            for file in db.all(select(File).where(File.id.in_(draft.file_ids))):
                for member in readings_of(file.name):
                    if member.who.scheme == Scheme.ANONYMOUS:
                        hidden[member.file_id or _words_of(file.data)].add(draft.owner)
    named: defaultdict[Clue, set[Identity]] = defaultdict(set)
    for clue, who in _clues_in(download) if hidden else ():
        named[clue].add(who)
    return {hidden[clue].pop(): named[clue].pop() for clue in named if len(hidden[clue]) == len(named[clue]) == 1}


def _clues_in(download: Download) -> Iterator[tuple[Clue, Identity]]:
    for who, members in download.submissions.items():
        for member in members if who.scheme == Scheme.CANVAS else ():
            with suppress(Refused):  # the import reports it
                yield member.file_id or _words_of(download.read(member)), who


def _words_of(page: bytes) -> bytes:
    """Return what a student typed into a text entry, without the heading that names them, or any markup."""
    return re.sub(rb"<[^<>]*>|\s+", b"", HEADING.split(page, maxsplit=1)[-1])
