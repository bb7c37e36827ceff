"""Edits that show progress. Slack allows about 50 a minute in all, so they are merged or dropped, and nobody waits."""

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
        threading.Thread(target=self._work, name="progress", daemon=True).start()

    def show(self, posted: Posted, message: Message, *, last: bool = False) -> None:
        """Queues an edit of a posted message, in place of any that is waiting.

        A message that has begun to show progress always gets its last edit. Others begin only if there is room.
        """
        with self._changed:
            recent = sum(clock.monotonic() - sent < 60 for sent in self._sent)
            if posted in self._begun or recent + 2 * len({*self._begun, *self._pending}) < A_MINUTE - 1:
                self._pending[posted] = message
                self._begun.add(posted)
                self._changed.notify()
            if last:
                self._begun.discard(posted)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._pending)
            full = len(self._sent) == A_MINUTE
            clock.sleep(max(GAP, self._sent[0] + 60 - clock.monotonic() if full else 0))
            with self._changed:
                posted = next(iter(self._pending))
                message = self._pending.pop(posted)
                self._sent.append(clock.monotonic())
            with suppress(RubricateError):
                self._poster.edit(posted, message)
