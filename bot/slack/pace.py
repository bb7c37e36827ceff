"""Keeping to Slack's rate limits.

Slack publishes the least that it allows, and often allows more. So a method's calls go freely until one is refused.
From then on they are spaced out at the published rate, until a minute passes in which none had to wait.
"""

import threading
import time
from contextlib import ExitStack

_POST = "chat.postMessage"
_TIERS = {
    20: ("users.list",),
    100: (
        *("chat.postEphemeral", "conversations.members", "users.info"),
        *("files.info", "files.getUploadURLExternal", "files.completeUploadExternal"),
        *("views.open", "views.push", "views.update", "views.publish"),
    ),
    300: (_POST, "auth.test", "chat.getPermalink"),  # "several hundred"
}
_A_MINUTE = {method: calls for calls, methods in _TIERS.items() for method in methods}
_OTHERS_A_MINUTE, _POSTS_IN_A_CHANNEL = 50, 60
_SAVED_UP, _SAVED_UP_IN_A_CHANNEL = 10, 2  # seconds of unused allowance that may be spent at once
_PACED_FOR = 60


class _Allowance:
    def __init__(self, a_minute: int, saved_up: float) -> None:
        self._gap, self._saved_up = 60 / a_minute, saved_up
        self.free_at = 0.0
        self.queue = threading.Lock()

    def spend(self, now: float) -> None:
        # A call that did not wait, and may have been allowed, leaves no debt.
        self.free_at = max(self.free_at, min(max(self.free_at, now - self._saved_up), now) + self._gap)


class Pace:
    def __init__(self) -> None:
        self._allowances: dict[tuple[str, str], _Allowance] = {}
        self._paced_until: dict[str, float] = {}
        self._lock = threading.Lock()

    def wait(self, method: str, channel: str, until: float) -> None:
        """Return when it is this call's turn, or at `until` if that comes first."""
        allowances = self._of(method, channel)
        with ExitStack() as places:
            if time.monotonic() < self._paced_until.get(method, 0):
                for allowance in allowances:
                    if not allowance.queue.acquire(timeout=max(until - time.monotonic(), 0)):
                        break
                    places.callback(allowance.queue.release)
                    while (left := min(allowance.free_at, until) - time.monotonic()) > 0:
                        self._keep_pacing(method, left)
                        time.sleep(left)
            with self._lock:
                for allowance in allowances:
                    allowance.spend(time.monotonic())

    def refused(self, method: str, channel: str, seconds: float) -> None:
        """Slack does not say whose limit a post met: it is taken for its channel's if that channel has been busy."""
        now, (*own, shared) = time.monotonic(), self._of(method, channel)
        self._keep_pacing(method, seconds)
        with self._lock:
            for allowance in own if own and own[0].free_at > now else (*own, shared):
                allowance.free_at = max(allowance.free_at, now + seconds)

    def _keep_pacing(self, method: str, after: float) -> None:
        with self._lock:
            self._paced_until[method] = max(self._paced_until.get(method, 0), time.monotonic() + after + _PACED_FOR)

    def _of(self, method: str, channel: str) -> list[_Allowance]:
        """The channel's comes first, so that a post which waits for it holds up no other channel."""
        rates = {channel: (_POSTS_IN_A_CHANNEL, _SAVED_UP_IN_A_CHANNEL)} if method == _POST else {}
        rates[""] = (_A_MINUTE.get(method, _OTHERS_A_MINUTE), _SAVED_UP)
        with self._lock:
            return [self._allowances.setdefault((method, key), _Allowance(*rate)) for key, rate in rates.items()]
