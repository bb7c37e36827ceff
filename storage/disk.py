"""Whether there is room to store anything."""

import os
import tempfile
from pathlib import Path

from sqlalchemy.exc import OperationalError

from storage.errors import NeedsPerson, needs_person
from storage.records import Database
from storage.records.replies import Reply

_ROOM = 2**20  # bytes, so that a disk with a few blocks left does not pass


def probe_disk(db: Database, folder: Path) -> NeedsPerson | None:
    """Returns an error if the folder or the database has no room.

    It finds out by writing, since neither a quota nor a database on another machine shows in the folder's free space.
    """
    filler = os.urandom(_ROOM // 2).hex()  # which nothing can compress away
    try:
        with tempfile.TemporaryFile("w", dir=folder) as file:
            file.write(filler)
        db.put(Reply(id="room", owner="", body={"filler": filler}))
        db.delete(Reply, "room")
    except (OSError, OperationalError) as error:
        if full := needs_person(error):
            return full
        raise
    return None
