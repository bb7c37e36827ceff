"""Edits that show progress. Slack allows about 50 a minute in all, so they are merged, or dropped for want of room."""

import threading
from collections import deque
from contextlib import suppress

from bot.slack.blocks import Message
from bot.slack.posting import Posted, Poster
from storage import clock
from storage.errors import RubricateError

A_MINUTE = 30  # the rest is left for teachers' cards
GAP = 0.4


class Progress:
    def __init__(self, poster: Poster) -> None:
        self._poster = poster
        self._pending: dict[Posted, Message] = {}
        self._begun: set[Posted] = set()
        self._sent: deque[float] = deque(maxlen=A_MINUTE)
        self._changed = threading.Condition()
        self._editing = threading.Lock()  # so that no edit overtakes a later one
        threading.Thread(target=self._work, name="progress", daemon=True).start()

    def show(self, posted: Posted, message: Message, *, last: bool = False) -> None:
        """Queues an edit of a posted message, in place of any that is waiting. Only its `last` is sure of room."""
        with self._changed:
            if last or self._has_room_for(posted):
                self._pending[posted] = message
                self._begun.add(posted)
                self._changed.notify()
            if last:
                self._begun.discard(posted)

    def finish(self, posted: Posted, message: Message) -> bool:
        """Makes a message's last edit now, and says whether it did. One that has begun always has room for it."""
        with self._editing:
            with self._changed:
                if not self._has_room_for(posted):
                    return False
                self._begun.discard(posted)
                self._pending.pop(posted, None)
            return self._edit(posted, message)

    def _has_room_for(self, posted: Posted) -> bool:
        recent = sum(clock.monotonic() - sent < 60 for sent in self._sent)
        return posted in self._begun or recent + 2 * len({*self._begun, *self._pending}) < A_MINUTE - 1

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._pending)
                full = len(self._sent) == A_MINUTE
                wait = max(GAP, self._sent[0] + 60 - clock.monotonic() if full else 0)
            clock.sleep(wait)
            with self._editing:
                with self._changed:
                    posted = next(iter(self._pending), None)
                    message = posted and self._pending.pop(posted)
                if posted and message:
                    self._edit(posted, message)

    def _edit(self, posted: Posted, message: Message) -> bool:
        with self._changed:
            self._sent.append(clock.monotonic())
        with suppress(RubricateError):
            self._poster.edit(posted, message)
            return True
        return False
