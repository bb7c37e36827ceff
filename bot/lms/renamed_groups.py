"""Knowing a group under a new name. Only its own upload shows that: a worksheet cannot tell a rename from a move."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from bot.classroom.gradebook import Gradebook
from bot.lms.archive import Download, Member
from bot.lms.groups import is_sent_for
from bot.lms.identity import Scheme
from bot.lms.last_import import members_of
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, Draft
from storage.records.files import File


def follow_renamed_groups(db: Database, assignment: Assignment, students: Students, download: Download) -> None:
    """Rename each group whose upload is in the zip, under its id and another name.

    In Canvas the id is a sender's, who may have changed group, so it must be the same upload.
    """
    book, zipped = Gradebook.of(db, assignment), {(who.number, who.name) for who in download.submissions}
    for group in book.group_names & book.drafts.keys():
        known = students.identity(group, Scheme.CANVAS_GROUP) or students.identity(group, Scheme.MOODLE)
        for who, members in download.submissions.items():
            if known is None or not who.name or (known.number, known.name) in zipped:
                continue
            if who.name == known.name or not is_sent_for(book, students, who, group):
                continue
            if who.scheme == Scheme.MOODLE or _is_among(db, book.drafts[group][-1].draft, download, members):
                students.identify(group, replace(known, name=who.name))
                students.call(group, who.name)


def _is_among(db: Database, draft: Draft, download: Download, members: Sequence[Member]) -> bool:
    """Say whether a draft's upload is one of these: by Canvas's id of the file, or else by its bytes."""
    if file_ids := {member.file_id for member in members if member.file_id}:
        return any(member.file_id in file_ids for member in members_of(db, draft))
    with suppress(Refused):  # the import reports it
        return not set(map(download.read, members)).isdisjoint(
            db.all(select(File.data).where(File.id.in_(draft.file_ids)))
        )
    return False
