"""The failures that only a person can end: any thread reports one, and every surface reads them here."""

import logging
import threading
from typing import Any

from sqlalchemy import select

from storage import clock
from storage.errors import NeedsPerson, Service
from storage.records import Database, digest
from storage.records.outages import Outage

log = logging.getLogger("rubricate.troubles")


def outage_id(fault: NeedsPerson) -> str:
    return digest(fault.service, fault.about or fault.cause)


class Outages:
    """A report is kept in memory first, since the outage may be that nothing can be stored."""

    def __init__(self, db: Database, worker: str) -> None:
        self._db, self.worker = db, worker
        self.changed = threading.Event()
        self._stored: dict[str, Outage] = {}
        self._unstored: dict[str, Outage] = {}

    @property
    def known(self) -> list[Outage]:
        """The outages that this process knows of, oldest first, without asking the database."""
        return sorted((self._unstored | self._stored).values(), key=lambda outage: outage.created)

    def read(self) -> list[Outage]:
        """Return every outage, with those that other workers have found."""
        self._stored = {outage.id: outage for outage in self._db.all(select(Outage))}
        return self.known

    def report(self, fault: NeedsPerson) -> None:
        said = {name: getattr(fault, name) for name in ("service", "cause", "cure", "about")}
        new = Outage(id=outage_id(fault), owner="", worker=self.worker, tried=clock.now(), **said)
        if new.id not in self._stored and self._unstored.setdefault(new.id, new) is new:
            log.error("This needs a person. %s", fault.advice)
            self.changed.set()

    def store(self) -> None:
        for outage in list(self._unstored.values()):
            if outage.service != Service.DISK:
                self._db.add(outage)
                self._stored = {outage.id: outage} | self._stored
                self._unstored.pop(outage.id, None)

    def note(self, outage: Outage, **values: Any) -> None:
        if outage.id in self._unstored:
            for name, value in values.items():
                setattr(outage, name, value)
        else:
            self._db.change(outage, **values)

    def close(self, outage: Outage) -> None:
        self._db.delete(Outage, outage.id)
        self._unstored.pop(outage.id, None)
        self._stored = {key: other for key, other in self._stored.items() if key != outage.id}
        log.info("It is no longer so that %s.", outage.cause)
        self.changed.set()
