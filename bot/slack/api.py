"""Web API calls that wait out rate limits, and failures sorted into passing and final."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from ssl import create_default_context
from typing import Any

import httpx
from slack_bolt.error import BoltError
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from bot.settings import Settings
from storage.downloads import Unreachable
from storage.errors import RubricateError

PATIENCE = 600  # seconds that one call may spend behind a rate limit
PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"}
NOT_A_MEMBER = {"not_in_channel", "channel_not_found", "is_archived"}


class SlackRefused(RubricateError):
    """Slack's final answer to a call."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method} ({code}). A teacher can run `rubricate doctor` to see why.")
        self.code = code


@contextmanager
def failures_sorted(method: str) -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        status, body = error.response.status_code, error.response.data
        code = body.get("error", "") if isinstance(body, dict) else ""
        if status != 200 or code in PASSING or not code:
            raise Unreachable(f"Slack is busy or down (HTTP {status}).") from None
        raise SlackRefused(method, code) from None
    except (OSError, HTTPException, SlackClientError, BoltError):
        raise Unreachable("Slack could not be reached.") from None


def web_client(settings: Settings) -> WebClient:
    # No retry handlers: the SDK's default resends after a dropped connection, which can post twice.
    token = settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else None
    return WebClient(
        token, settings.slack_api_url, settings.slack_timeout, ssl=create_default_context(), retry_handlers=[]
    )


class Api:
    def __init__(self, client: WebClient) -> None:
        self.client = client

    def call(self, method: str, patience: float = PATIENCE, **arguments: Any) -> dict[str, Any]:
        """Raises `Unreachable` when the call may or may not have happened."""
        answer: dict[str, Any] = self._respond(method, patience, arguments).data
        return answer

    def granted_scopes(self) -> set[str]:
        headers = {name.lower(): value for name, value in self._respond("auth.test", PATIENCE, {}).headers.items()}
        return set(headers.get("x-oauth-scopes", "").replace(",", " ").split())

    def _respond(self, method: str, patience: float, arguments: dict[str, Any]) -> Any:
        give_up = time.monotonic() + patience
        with failures_sorted(method):
            while True:
                try:
                    return getattr(self.client, method.replace(".", "_"))(**arguments)
                except SlackApiError as error:
                    headers = {name.lower(): value for name, value in error.response.headers.items()}
                    wait = float(headers.get("retry-after", 1)) * random.uniform(1, 1.3)
                    if error.response.status_code != 429 or time.monotonic() + wait >= give_up:
                        raise
                    time.sleep(wait)

    def pages(self, method: str, key: str, **arguments: Any) -> Iterator[Any]:
        cursor = None
        while True:
            page = self.call(method, cursor=cursor, limit=200, **arguments)
            yield from page.get(key, [])
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return

    def send_bytes(self, upload_url: str, data: bytes) -> None:
        try:
            httpx.post(
                upload_url, content=data, timeout=self.client.timeout, verify=self.client.ssl or True
            ).raise_for_status()
        except httpx.HTTPError:
            raise Unreachable("Slack did not take the upload.") from None
