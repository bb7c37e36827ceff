"""What an endpoint's error means: it will pass, it needs a person, or the request was at fault."""

import re
from collections.abc import Iterable

import openai

from graphs.clients.model_errors import (
    ContextTooSmall,
    ModelDeclined,
    ModelDown,
    ModelError,
    ModelNeedsPerson,
    ModelOverLimit,
    ModelRefused,
    key_refused,
)
from storage.downloads import RateLimited, retry_after
from storage.errors import certificate_cure, is_bad_certificate

_LONGEST_WAIT = 3600  # a longer one is a day's quota
_NO_CREDIT = {
    *("insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached", "billing_not_active"),
    *("organization_spend_limit_exceeded", "project_spend_limit_exceeded", "organization_usage_limit_exceeded"),
}
_FILTERED = {"content_filter", "content_policy_violation"}
_TOO_LONG = {"context_length_exceeded", "exceed_context_size_error"}
_NO_MODEL = {"model_not_found", "DeploymentNotFound"}
# For servers and gateways that give no code. Whole phrases: single words turn up in schemas and in models' names.
_SAYS_TOO_LONG = re.compile(r"context (?:length|size|window)|prompt is too long|maximum model length")
_SAYS_NO_IMAGES = re.compile(
    r"image(?:s|_url| inputs?)? (?:is|are) (?:not|only) supported|not a multimodal model|required for image input"
    r"|support (?:image|vision|multimodal)|(?:vision|multimodal)(?: \w+){0,2} not (?:supported|enabled)"
)
_SAYS_NO_CREDIT, _SAYS_BAD_KEY = "credit balance is too low", "api key not valid"
_SAYS_WAIT = re.compile(r"(?:try again in|retry (?:after|in)) ((?:\d+(?:\.\d+)? ?(?:ms|h|m|s))+)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def refused_parameter(error: Exception, sent: Iterable[str]) -> str:
    """Returns which of these parameters the endpoint does not take, if that was its complaint."""
    if not isinstance(error, openai.BadRequestError) or is_too_long(error):
        return ""
    return next((name for name in sent if name in (error.param or str(error))), "")


def is_too_long(error: Exception) -> bool:
    """Says whether the request did not fit the model's context."""
    if not isinstance(error, openai.APIStatusError):
        return False
    return bool({str(error.code), str(error.type)} & _TOO_LONG or _SAYS_TOO_LONG.search(str(error).lower()))


def our_error(error: Exception) -> ModelError | RateLimited:
    """Returns our error for one of the client's, going by its code and status, and by its wording last.

    The message is our own, because a server's can hold the key or the essay.
    """
    if is_bad_certificate(error):
        return ModelNeedsPerson("the certificate of the model's endpoint is not trusted", certificate_cure())
    if isinstance(error, openai.APIConnectionError):
        return ModelDown("the model's endpoint could not be reached")
    if not isinstance(error, openai.APIStatusError):
        return ModelDown("the model's server failed")
    status, codes, said = error.status_code, {str(error.code), str(error.type)}, str(error).lower()
    if status == 402 or codes & _NO_CREDIT or _SAYS_NO_CREDIT in said:
        cure = "Add credit, or raise the spending limit, under billing in the account that OPENAI_API_KEY belongs to."
        return ModelNeedsPerson("the model's account has run out of credit", cure)
    if codes & _FILTERED:
        return ModelDeclined(filtered=True)
    if status == 401 or _SAYS_BAD_KEY in said:
        return key_refused()
    if status == 429 or (status == 503 and "retry-after" in error.response.headers):
        return _rate_limit_error(error, said)
    if refused_parameter(error, ["reasoning_effort"]):
        cure = "Change RUBRICATE_MODEL_EFFORT or unset it, and restart."
        return ModelNeedsPerson("the model does not take the effort that is set", cure)
    if is_too_long(error):
        return ContextTooSmall()
    if _SAYS_NO_IMAGES.search(said):
        return ModelError("the model does not read images")
    if status in (404, 410) or codes & _NO_MODEL:
        cure = "Check RUBRICATE_MODEL, since models are retired, and OPENAI_BASE_URL (it usually ends in /v1)."
        return ModelNeedsPerson("the endpoint has no model of that name", cure)
    if status < 500 and status not in (408, 409):
        is_about_our_parameters = refused_parameter(error, ["response_format", "max_tokens", "max_completion_tokens"])
        return ModelRefused(status, may_be_the_text=not is_about_our_parameters)
    return ModelDown("the model's server failed")


def _rate_limit_error(error: openai.APIStatusError, said: str) -> ModelError | RateLimited:
    if "request too large" in said:  # it has the code of any other rate limit, but no wait would help
        return ModelOverLimit("this text is larger than the account's rate limit allows in one request")
    seconds = retry_after(error.response.headers)
    if seconds is None and (named := _SAYS_WAIT.search(said)):
        seconds = sum(float(number) * _SECONDS[unit] for number, unit in re.findall(r"([\d.]+) ?(ms|h|m|s)", named[1]))
    if seconds and seconds > _LONGEST_WAIT:
        cure = "Raise the account's rate limits, or wait until the quota is renewed."
        return ModelNeedsPerson("the model's quota for the day is used up", cure)
    return RateLimited(seconds=seconds)
