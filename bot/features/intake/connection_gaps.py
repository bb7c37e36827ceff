"""Knowing when the app was listening to Slack, and when it was not."""

from bot.slack.connection import IsConnected
from storage import clock
from storage.records import Database
from storage.records.gaps import SLACK, Hearing, note_hearing

NOTE = 30  # seconds between notes that the connection is up


class ConnectionGaps:
    """Notes that the app is connected, so that a stretch with no notes shows as a gap."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.started = self._noted = clock.now()
        self.in_a_gap = False  # a gap has begun, and its end has not been noted
        self._was_connected = False

    @property
    def hearing(self) -> Hearing:
        return self._db.get(Hearing, SLACK)

    def begin(self, first: float, last: float) -> None:
        """Start keeping notes. The times are when the app ran before it kept any, if it ever did."""
        self._db.add(Hearing(id=SLACK, owner="", first=first, last=last))
        self.in_a_gap = self.hearing.first < self.started

    def check(self, is_connected: IsConnected) -> bool:
        """Note the connection's state, and say whether a gap has just ended."""
        now = clock.now()
        if not is_connected():
            self.in_a_gap |= self._was_connected
            return False
        self._was_connected = True
        # A process that was frozen, or could store nothing, has not heard Slack either.
        after_a_gap = self.in_a_gap = self.in_a_gap or now - self._noted > 2 * NOTE
        if after_a_gap or now - self._noted > NOTE:
            note_hearing(self._db, now, after_a_gap=after_a_gap)
            self.in_a_gap, self._noted = False, now
        return after_a_gap
