"""Holding a channel's talk briefly, as Slack can deliver the rest of a paste before the piece with the mention."""

import threading
from collections import deque

from storage import clock
from storage.records.messages import Request

_KEPT_FOR, _MOST = 10, 200  # seconds, and messages


class PasteBuffer:
    """The last few seconds of the channels' talk, in memory."""

    def __init__(self) -> None:
        self._held: deque[Request] = deque(maxlen=_MOST)
        self.lock = threading.Lock()

    def hold(self, message: Request) -> None:
        while self._held and self._held[0].created < clock.now() - _KEPT_FOR:
            self._held.popleft()
        self._held.append(message)

    def take_after(self, first: Request, within: float) -> list[Request]:
        """Remove and return what a message's sender wrote in the same place in the seconds after it."""
        where = (first.owner, first.channel, first.thread_ts)
        there = [held for held in self._held if (held.owner, held.channel, held.thread_ts) == where]
        following = [held for held in there if 0 < held.sent_at - first.sent_at <= within]
        for message in following:
            self._held.remove(message)
        return following
