"""What Slack's errors mean: they will pass, they need a person, or one request was at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException

from slack_bolt.error import BoltError
from slack_sdk.errors import SlackApiError, SlackClientError

from bot import manifest
from storage.downloads import BadCertificate, Unreachable
from storage.errors import NeedsPerson, RubricateError, Service, is_bad_certificate

PASSING = {
    *("internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited", "rate_limited"),
    *("team_added_to_org", "org_login_required"),
}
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
_NO_POSTS = {
    "message_limit_exceeded": (
        "the workspace is over Slack's limit on messages",
        "Wait for the limit to lift, or move the workspace to a paid plan.",
    ),
    "messages_tab_disabled": (
        "the app's Messages tab is off",
        "In the app's settings at api.slack.com, under App Home, turn on the Messages tab.",
    ),
}
_NO_UPLOADS = {"file_uploads_disabled", "file_uploads_except_images_disabled", "file_type_not_allowed"}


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
        elif code not in NOT_A_MEMBER:
            cause = f"the bot may not post in {name}"
            cure = "In the channel's settings, add Rubricate to those who may post, or use another channel."
        else:
            cause, cure = f"the bot is not in {name}", "If it still exists, type /invite @Rubricate in it."
        super().__init__(code, f"{cause} ({code})", cure, Service.CHANNEL, channel)
        self.channel = channel


class PostsRefused(_SlackNeedsPerson):
    """No message can be posted, though Home still works."""

    def __init__(self, code: str) -> None:
        cause, cure = _NO_POSTS[code]
        super().__init__(code, f"{cause} ({code})", cure, Service.POSTS)


class UploadsRefused(_SlackNeedsPerson):
    def __init__(self, code: str) -> None:
        cure = "Ask an administrator of the workspace to allow uploads of all kinds of file."
        super().__init__(code, f"the workspace does not let the bot share files ({code})", cure, Service.UPLOADS)


@contextmanager
def failures_sorted(method: str, channel: str = "") -> Iterator[None]:
    """Turns whatever the SDK raises in the block into one of our errors."""
    try:
        yield
    except SlackApiError as error:
        status, body = error.response.status_code, error.response.data
        code = body.get("error", "") if isinstance(body, dict) else ""
        if code in NOT_A_MEMBER or (channel and code.startswith(("restricted_action", "ekm_access_denied"))):
            raise ChannelLost(code, channel) from None
        if code in _TOKEN_CURES:
            raise TokenRefused(code) from None
        if status != 200 or code in PASSING or not code:
            raise Unreachable(f"Slack is busy or down (HTTP {status}).") from None
        if code in _NO_POSTS:
            raise PostsRefused(code) from None
        if code in _NO_UPLOADS:
            raise UploadsRefused(code) from None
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
