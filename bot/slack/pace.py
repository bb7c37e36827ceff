"""Keeping to Slack's rate limits.

Slack publishes the least that it allows, and often allows more. So a method's calls go freely until one is refused.
From then on they are spaced out at the published rate, until a minute passes in which none had to wait.
"""

import threading
from contextlib import ExitStack

from graphs.clients.pacing import Allowance
from storage import clock

_POST = "chat.postMessage"
_TIERS = {
    20: ("users.list",),
    100: (
        *("chat.postEphemeral", "conversations.members", "users.info"),
        *("files.info", "files.getUploadURLExternal", "files.completeUploadExternal"),
        *("views.open", "views.update", "views.publish"),
    ),
    300: (_POST, "auth.test", "chat.getPermalink"),  # "several hundred"
}
_A_MINUTE = {method: calls for calls, methods in _TIERS.items() for method in methods}
_OTHERS_A_MINUTE, _POSTS_IN_A_CHANNEL = 50, 60
_SAVED_UP, _SAVED_UP_IN_A_CHANNEL = 10, 2  # seconds of unused allowance that may be spent at once
_PACED_FOR = 60


class _Limit(Allowance):
    """One of Slack's limits, with the lock at which calls queue for it."""

    def __init__(self, a_minute: int, saved_up: float) -> None:
        super().__init__(a_minute, saved_up)
        self.queue = threading.Lock()


class Pace:
    """The limits of every method, and of posting in each channel."""

    def __init__(self) -> None:
        self._limits: dict[tuple[str, str], _Limit] = {}
        self._paced_until: dict[str, float] = {}
        self._lock = threading.Lock()

    def wait(self, method: str, channel: str, until: float) -> None:
        """Returns when it is this call's turn, or at `until` if that comes first."""
        limits = self._limits_on(method, channel)
        with ExitStack() as places:
            if clock.monotonic() < self._paced_until.get(method, 0):
                for limit in limits:
                    if not limit.queue.acquire(timeout=max(until - clock.monotonic(), 0)):
                        break
                    places.callback(limit.queue.release)
                    while (left := min(limit.seconds_to_wait(), until - clock.monotonic())) > 0:
                        self._keep_pacing(method, left)
                        clock.sleep(left)
            with self._lock:
                for limit in limits:
                    limit.spend()

    def refused(self, method: str, channel: str, seconds: float) -> None:
        """Holds back the calls that share a limit with one that Slack refused.

        Slack does not say whose limit a post met. It is taken for its channel's if that channel has been busy.
        """
        *own, shared = self._limits_on(method, channel)
        self._keep_pacing(method, seconds)
        with self._lock:
            for limit in own if own and own[0].seconds_to_wait() else (*own, shared):
                limit.hold(seconds)

    def _keep_pacing(self, method: str, after: float) -> None:
        with self._lock:
            self._paced_until[method] = max(self._paced_until.get(method, 0), clock.monotonic() + after + _PACED_FOR)

    def _limits_on(self, method: str, channel: str) -> list[_Limit]:
        """Returns a call's limits, its channel's first, so that a post which waits for that holds up no other."""
        rates = {channel: (_POSTS_IN_A_CHANNEL, _SAVED_UP_IN_A_CHANNEL)} if method == _POST else {}
        rates[""] = (_A_MINUTE.get(method, _OTHERS_A_MINUTE), _SAVED_UP)
        with self._lock:
            return [self._limits.setdefault((method, key), _Limit(*rate)) for key, rate in rates.items()]
