"""The list of deletions. It is a file outside the data folder, so that restoring a backup undoes none of them."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import select, union

from storage.checkpoints import Saver
from storage.erasure import erase, overwrite
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import Draft, Work
from storage.records.database import schema
from storage.records.deletions import Deletion, Part, Scope

log = logging.getLogger("rubricate.deletions")

_NOTE_IN_A_BACKUP = "where-deletions-are-listed"


@dataclass(frozen=True)
class DeletionList:
    file: Path
    data_dir: Path

    def carry_out(self, db: Database, saver: Saver, scopes: Mapping[str, Scope]) -> None:
        """List a deletion for each of these people, and make it. One that is cut short is finished by `catch_up`."""
        deletions = {person: _deletion(db, person, scope) for person, scope in scopes.items()}
        try:
            self._append("".join(f"\n{json.dumps(asdict(deletion))}" for deletion in deletions.values()))
        except OSError as error:
            log.warning(
                "%s could not be written to (%s), so a restore would undo a deletion.", self.file, error.strerror
            )
        for person, deletion in deletions.items():
            erase(db, saver, person, deletion.scope)
            db.add(deletion)
        overwrite(db, saver)

    def catch_up(self, db: Database, saver: Saver) -> None:
        """Make each listed deletion that these records have not had."""
        listed = {deletion.id: deletion for file in self._files() for deletion in _read(file)}
        made = set(db.all(select(Deletion.id))) if listed else set()
        if not (missing := [deletion for deletion in listed.values() if deletion.id not in made]):
            return
        owners = union(*(select(table.c.owner) for table in schema().tables.values())).subquery()
        people = {digest(person): person for person in db.all(select(owners))}
        for deletion in missing:
            if person := people.get(deletion.owner):
                erase(db, saver, person, deletion.scope)
            deletion.repeated = True
            db.add(deletion)
        overwrite(db, saver)

    def note_in(self, backup: Path) -> None:
        """Tell a backup where the list is, so that it finds it wherever it is restored, or knows that it is lost."""
        with suppress(OSError):
            self._append("")
        (backup / _NOTE_IN_A_BACKUP).write_bytes(bytes(self.file))

    def require_after_a_restore(self) -> None:
        """Refuse to serve from a backup with no list, since catching up would fetch deleted work from Slack again."""
        if len(files := self._files()) > 1 and not any(file.exists() for file in files):
            raise Refused(
                f"{self.data_dir} is a backup, and its list of deletions is not at {files[1]}. Without it, work that "
                f"students have had deleted since would come back. Copy the list to {self.file}. If it is lost, make "
                "an empty file there, and repeat those deletions with `rubricate student delete`."
            )

    def _files(self) -> list[Path]:
        note = self.data_dir / _NOTE_IN_A_BACKUP
        return [self.file, Path(os.fsdecode(note.read_bytes().strip()))] if note.exists() else [self.file]

    def _append(self, text: str) -> None:
        with open(self.file, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())


def _deletion(db: Database, person: str, scope: Scope) -> Deletion:
    with db.read() as session:
        columns = (Draft.created, Work.course_id, Draft.assignment_id, Draft.sent_at)
        drafts = session.execute(
            select(*columns).join(Work, Work.id == Draft.work_id).where(Draft.owner == person)
        ).all()
    spared = [
        f"{each.sent_at:.6f}" for each in drafts if not scope.holds(each.created, each.course_id, each.assignment_id)
    ]
    key = digest(person, repr(scope.before), scope.part, scope.of)
    return Deletion(id=key, owner=digest(person), spared=spared, **asdict(scope))


def _read(file: Path) -> Iterator[Deletion]:
    try:
        lines = file.read_bytes().splitlines()
    except FileNotFoundError:
        return
    except OSError as error:
        raise Refused(f"The list of deletions, {file}, could not be read: {error.strerror}.") from None
    for line in lines:
        with suppress(ValueError):  # an empty line, or one that a crash cut short before anything was deleted
            entry = json.loads(line)
            yield Deletion(**entry | {"part": Part(entry["part"])})
