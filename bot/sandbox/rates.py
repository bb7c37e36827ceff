"""Slack's rate limits, as token buckets."""

from typing import NamedTuple

from storage import clock


class Rate(NamedTuple):
    """A bucket that starts full with `burst` calls and refills evenly at `per_minute`."""

    per_minute: int
    burst: int

    def floor(self, calls: int) -> float:
        """Returns the fewest seconds in which this many calls can be made."""
        return max(0, calls - self.burst) * 60 / self.per_minute


TIER_2, TIER_3, TIER_4 = Rate(20, 4), Rate(50, 10), Rate(100, 20)
POSTS = Rate(300, 60)
POSTS_IN_A_CHANNEL = Rate(60, 3)


class Buckets:
    def __init__(self) -> None:
        self._full_at: dict[str, float] = {}

    def take(self, rates: dict[str, Rate], now: float | None = None) -> float:
        """Take a call from every named bucket and return 0, or from none and return the seconds to wait."""
        now = clock.monotonic() if now is None else now
        full_at = {key: max(now, self._full_at.get(key, now)) for key in rates}
        wait = max((full_at[key] - now - (r.burst - 1) * 60 / r.per_minute for key, r in rates.items()), default=0)
        if wait > 1e-6:
            return wait
        self._full_at |= {key: full_at[key] + 60 / rate.per_minute for key, rate in rates.items()}
        return 0
