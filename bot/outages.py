"""The failures that only a person can end: any thread reports one, and every surface reads them here."""

import logging
import threading
import time
from typing import Any

from sqlalchemy import select

from storage.errors import NeedsPerson, Service
from storage.records import Database, digest
from storage.records.troubles import Trouble

log = logging.getLogger("rubricate.troubles")


def trouble_id(fault: NeedsPerson) -> str:
    return digest(fault.service, fault.about or fault.cause)


class Troubles:
    """A report is kept in memory first, since the trouble may be that nothing can be stored."""

    def __init__(self, db: Database, worker: str) -> None:
        self._db, self.worker = db, worker
        self.changed = threading.Event()
        self._stored: dict[str, Trouble] = {}
        self._unstored: dict[str, Trouble] = {}

    @property
    def known(self) -> list[Trouble]:
        """Oldest first, without asking the database."""
        return sorted((self._unstored | self._stored).values(), key=lambda trouble: trouble.created)

    def read(self) -> list[Trouble]:
        """With those that other workers have found."""
        self._stored = {trouble.id: trouble for trouble in self._db.all(select(Trouble))}
        return self.known

    def report(self, fault: NeedsPerson) -> None:
        said = {name: getattr(fault, name) for name in ("service", "cause", "cure", "about")}
        new = Trouble(id=trouble_id(fault), owner="", worker=self.worker, tried=time.time(), **said)
        if new.id not in self._stored and self._unstored.setdefault(new.id, new) is new:
            log.error("This needs a person. %s", fault.advice)
            self.changed.set()

    def store(self) -> None:
        for trouble in list(self._unstored.values()):
            if trouble.service != Service.DISK:
                self._db.add(trouble)
                self._stored = {trouble.id: trouble} | self._stored
                self._unstored.pop(trouble.id, None)

    def note(self, trouble: Trouble, **values: Any) -> None:
        if trouble.id in self._unstored:
            for name, value in values.items():
                setattr(trouble, name, value)
        else:
            self._db.change(trouble, **values)

    def close(self, trouble: Trouble) -> None:
        self._db.delete(Trouble, trouble.id)
        self._unstored.pop(trouble.id, None)
        self._stored = {key: other for key, other in self._stored.items() if key != trouble.id}
        log.info("It is no longer so that %s.", trouble.cause)
        self.changed.set()
