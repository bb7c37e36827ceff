"""Keeping to Slack's rate limits, in the sandbox's buckets and on a clock that only waiting moves."""

import math
from types import SimpleNamespace

import pytest
from slack_sdk.errors import SlackApiError

from bot.sandbox.api import METHODS
from bot.sandbox.rates import POSTS, POSTS_IN_A_CHANNEL, Buckets
from bot.slack.api import Api
from storage.downloads import Unreachable


class Slack:
    """Stands in for the SDK's client."""

    def __init__(self, limited=True):
        self.refused, self._buckets = 0, Buckets() if limited else None

    def __getattr__(self, name):
        def call(channel=""):
            method = name.replace("_", ".")
            rates = {method: METHODS[method].rate} | ({channel: POSTS_IN_A_CHANNEL} if channel else {})
            if self._buckets and (wait := self._buckets.take(rates)):
                self.refused += 1
                headers = {"Retry-After": str(math.ceil(wait))}
                raise SlackApiError(
                    "", SimpleNamespace(status_code=429, headers=headers, data={"error": "ratelimited"})
                )
            return SimpleNamespace(data={})

        return call


@pytest.mark.parametrize(
    ("method", "channels", "rate"),
    [
        ("chat.postMessage", [f"D{number}" for number in range(300)], POSTS),
        ("chat.postMessage", ["CCLASS"] * 300, POSTS_IN_A_CHANNEL),
        *((method, [""] * 300, METHODS[method].rate) for method in ("users.list", "chat.update", "files.info")),
    ],
)
def test_after_one_refusal_calls_keep_the_published_pace(still_clock, method, channels, rate):
    api = Api(slack := Slack())
    for channel in channels:
        api.call(method, channel=channel)

    assert slack.refused <= 2
    assert still_clock.elapsed < 1.03 * rate.floor(len(channels))


def test_a_slack_that_allows_more_is_not_held_to_the_published_pace(still_clock):
    api = Api(Slack(limited=False))
    for _ in range(300):
        api.call("chat.update")

    assert still_clock.elapsed == 0


def test_a_call_with_no_patience_never_waits(still_clock):
    api = Api(Slack())
    with pytest.raises(Unreachable):
        for _ in range(30):
            api.call("views.open", patience=0)

    assert still_clock.elapsed == 0
