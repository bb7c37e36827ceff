"""Web API calls that keep to Slack's pace."""

from collections.abc import Callable, Iterator
from typing import Any

import httpx
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot import manifest
from bot.settings import Settings
from bot.slack.failures import NOT_A_MEMBER, ChannelLost, ScopeMissing, UploadsRefused, failures_sorted
from bot.slack.pace import Pace
from storage import clock
from storage.downloads import BadCertificate, Unreachable, retry_after, trusted_roots
from storage.errors import NeedsPerson, RubricateError, Service, is_bad_certificate

PATIENCE = 600  # seconds that one call may spend behind a rate limit
_PROBE_PATIENCE = 10


def web_client(settings: Settings) -> WebClient:
    # No retry handlers: the SDK's default resends after a dropped connection, which can post twice.
    token = settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else None
    return WebClient(token, settings.slack_api_url, settings.slack_timeout, ssl=trusted_roots(), retry_handlers=[])


class Api:
    def __init__(
        self,
        client: WebClient,
        on_failure: Callable[[RubricateError], None] = lambda error: None,
        named: Callable[[Any], Any] = lambda arguments: arguments,
    ) -> None:
        self.client, self._on_failure, self.named = client, on_failure, named
        self._pace = Pace()
        # Slack shows these restrictions only by refusing to share, so each stands until a share succeeds.
        self._may_not_post_in: dict[str, ChannelLost] = {}
        self.may_not_upload: UploadsRefused | None = None

    def call(self, method: str, patience: float = PATIENCE, **arguments: Any) -> dict[str, Any]:
        """Calls a method in its turn, and returns Slack's answer. With no patience it never waits.

        Raises `Unreachable` when the call may or may not have happened.
        """
        answer: dict[str, Any] = self._respond(method, patience, self.named(arguments)).data
        return answer

    def granted_scopes(self) -> set[str]:
        headers = {name.lower(): value for name, value in self._respond("auth.test", PATIENCE, {}).headers.items()}
        return set(headers.get("x-oauth-scopes", "").replace(",", " ").split())

    def probe(self, channel: str = "") -> RubricateError | None:
        """Returns what is wrong now with the token or, if a channel is named, with posting there. It posts nothing."""
        try:
            if not channel:
                self.call("auth.test", _PROBE_PATIENCE)
                return None
            found = self.call("conversations.info", _PROBE_PATIENCE, channel=channel)["channel"]
        except RubricateError as error:
            return error
        if found.get("is_archived"):
            return ChannelLost("is_archived", channel)
        is_in_it = found.get("is_member") or found.get("is_im")
        return self._may_not_post_in.get(channel) if is_in_it else ChannelLost("not_in_channel", channel)

    def probe_scopes(self, scopes: str) -> RubricateError | None:
        """Returns an error if the app still lacks any of the scopes that a `ScopeMissing` was about."""
        try:
            lacking = (set(scopes.split(", ")) if scopes else manifest.scopes()) - self.granted_scopes()
        except RubricateError as error:
            return error
        return ScopeMissing(scopes) if lacking else None

    def _respond(self, method: str, patience: float, arguments: dict[str, Any]) -> Any:
        try:
            response = self._in_its_turn(method, patience, arguments)
        except NeedsPerson as fault:
            if isinstance(fault, UploadsRefused):
                self.may_not_upload = fault
            elif isinstance(fault, ChannelLost) and fault.code not in NOT_A_MEMBER:
                self._may_not_post_in[fault.channel] = fault
            self._on_failure(fault)  # here, since many callers carry on without the answer
            raise
        if method == "chat.postMessage":
            self._may_not_post_in.pop(arguments["channel"], None)
        elif method == "files.completeUploadExternal":
            self.may_not_upload = None
        return response

    def _in_its_turn(self, method: str, patience: float, arguments: dict[str, Any]) -> Any:
        """Makes the call at Slack's pace, and again after each rate limit, until its patience runs out."""
        give_up, channel = clock.monotonic() + patience, arguments.get("channel") or arguments.get("channel_id") or ""
        with failures_sorted(method, channel):
            while True:
                self._pace.wait(method, channel, give_up)
                try:
                    return getattr(self.client, method.replace(".", "_"))(**arguments)
                except SlackApiError as error:
                    if error.response.status_code != 429:
                        raise
                    wait = retry_after(error.response.headers) or 1
                    self._pace.refused(method, channel, wait)
                    if clock.monotonic() + wait >= give_up:
                        raise

    def pages(self, method: str, key: str, **arguments: Any) -> Iterator[Any]:
        """Yields the items under `key` from every page of a method's answer."""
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
        except httpx.HTTPError as error:
            if is_bad_certificate(error):
                raise BadCertificate(Service.SLACK) from None
            raise Unreachable("Slack did not take the upload.") from None
