"""Web API calls that keep to Slack's pace, and the one place where its failures are sorted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from typing import Any

import httpx
from slack_bolt.error import BoltError
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from bot import manifest
from bot.settings import Settings
from bot.slack.pace import Pace
from storage import clock
from storage.downloads import BadCertificate, Unreachable, retry_after, trusted_roots
from storage.errors import NeedsPerson, RubricateError, Service, is_bad_certificate

PATIENCE = 600  # seconds that one call may spend behind a rate limit
_PROBE_PATIENCE = 10
PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"}
NOT_A_MEMBER = {"not_in_channel", "channel_not_found", "is_archived"}
_COPY_THE_TOKEN = "Install the app again under OAuth & Permissions, copy its token to SLACK_BOT_TOKEN, and restart."
_TOKEN_CURES = {
    **dict.fromkeys(("token_revoked", "invalid_auth", "not_authed", "account_inactive"), _COPY_THE_TOKEN),
    "token_expired": "Token rotation ends a token in 12 hours. Make a new app from `rubricate manifest`, without it.",
    **dict.fromkeys(
        ("team_access_not_granted", "ekm_access_denied", "accesslimited"),
        "Ask an administrator of the workspace to allow the app, from this machine's address.",
    ),
}


class SlackRefused(RubricateError):
    """Slack's final answer to a call."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method} ({code}). A teacher can run `rubricate doctor` to see why.")
        self.code = code


class _SlackNeedsPerson(NeedsPerson, SlackRefused):
    def __init__(self, code: str, cause: str, cure: str, service: Service = Service.SLACK, about: str = "") -> None:
        super().__init__(service, cause, cure)
        self.code, self.about = code, about


class TokenRefused(_SlackNeedsPerson):
    """No call will work, so nobody can be told in Slack."""

    def __init__(self, code: str) -> None:
        super().__init__(code, f"Slack refused the app's token ({code})", _TOKEN_CURES[code])


class ScopeMissing(_SlackNeedsPerson):
    def __init__(self, needed: str) -> None:
        """Takes the scopes that Slack named, of which the call needs one. If none is ours, it could be any."""
        ours = ", ".join(sorted(manifest.scopes().intersection(needed.replace(",", " ").split())))
        cause = f"the app lacks {f'the scope {ours}' if ours else 'a scope'} (missing_scope)"
        cure = "Paste what `rubricate manifest` prints under App Manifest, then reinstall the app to the workspace."
        super().__init__("missing_scope", cause, cure, Service.SCOPES, ours)


class ChannelLost(_SlackNeedsPerson):
    """One channel is closed to the bot. The rest of Slack still works."""

    def __init__(self, code: str, channel: str = "") -> None:
        name = f"the channel {channel}" if channel else "a channel"
        if code == "is_archived":
            cause, cure = f"{name} is archived", "Unarchive it, or use another channel."
        else:
            cause, cure = f"the bot is not in {name}", "If it still exists, type /invite @Rubricate in it."
        super().__init__(code, f"{cause} ({code})", cure, Service.CHANNEL, channel)
        self.channel = channel


@contextmanager
def failures_sorted(method: str, channel: str = "") -> Iterator[None]:
    """Turns whatever the SDK raises in the block into one of our errors."""
    try:
        yield
    except SlackApiError as error:
        status, body = error.response.status_code, error.response.data
        code = body.get("error", "") if isinstance(body, dict) else ""
        if code in _TOKEN_CURES:
            raise TokenRefused(code) from None
        if status != 200 or code in PASSING or not code:
            raise Unreachable(f"Slack is busy or down (HTTP {status}).") from None
        if code in NOT_A_MEMBER:
            raise ChannelLost(code, channel) from None
        if code == "missing_scope":
            raise ScopeMissing(error.response.get("needed") or "") from None
        raise SlackRefused(method, code) from None
    except (OSError, HTTPException, SlackClientError, BoltError) as error:
        if is_bad_certificate(error):
            raise BadCertificate(Service.SLACK) from None
        raise Unreachable("Slack could not be reached.") from None


@contextmanager
def passed_over() -> Iterator[None]:
    """Carries on after Slack refuses a call in the block. A dead token is still raised, since its job has to wait."""
    try:
        yield
    except TokenRefused:
        raise
    except SlackRefused:
        pass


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
        return None if found.get("is_member") or found.get("is_im") else ChannelLost("not_in_channel", channel)

    def probe_scopes(self, scopes: str) -> RubricateError | None:
        """Returns an error if the app still lacks any of the scopes that a `ScopeMissing` was about."""
        try:
            lacking = (set(scopes.split(", ")) if scopes else manifest.scopes()) - self.granted_scopes()
        except RubricateError as error:
            return error
        return ScopeMissing(scopes) if lacking else None

    def _respond(self, method: str, patience: float, arguments: dict[str, Any]) -> Any:
        try:
            return self._in_its_turn(method, patience, arguments)
        except NeedsPerson as fault:
            self._on_failure(fault)  # here, since many callers carry on without the answer
            raise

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
