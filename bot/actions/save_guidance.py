"""Changing an assignment's guidance, and which of a teacher's comments show the writer their voice."""

from collections.abc import Collection, Sequence

from bot.classroom.assignment_settings import settings_of
from bot.classroom.guidance import checked_guidance
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.guidance import VoiceComment, voice_comments


def with_lines(assignment: Assignment, lines: Sequence[str]) -> str:
    """Return the assignment's guidance with those of these lines that it lacks, or refuse if that is too long."""
    return checked_guidance("\n".join([settings_of(assignment).guidance, *lines_lacking(assignment, lines)]))


def lines_lacking(assignment: Assignment, lines: Sequence[str]) -> list[str]:
    """Return those of these lines that the assignment's guidance does not have, each once."""
    text = settings_of(assignment).guidance
    return [line for line in dict.fromkeys(lines) if f"\n{line}\n" not in f"\n{text}\n"]


def set_guidance(db: Database, assignment: Assignment, text: str) -> None:
    """Store an assignment's guidance. Every review that starts from now on follows it."""
    db.change(assignment, settings=assignment.settings | {"guidance": text})


def drop_voice_comments(db: Database, assignment: Assignment, comment_ids: Collection[str]) -> None:
    """Stop showing the writer these comments. They stay on the essays that they were written on."""
    for comment in voice_comments(db, assignment.id):
        if comment.id in comment_ids:
            db.delete(VoiceComment, comment.id)
