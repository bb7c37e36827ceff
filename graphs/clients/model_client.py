"""The only file that knows the model client. It is slow to import, so `model.py` does that at the first call."""

import asyncio
import re
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import wait
from datetime import date
from typing import Any

import openai
from langchain_core.messages import AIMessage, BaseMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from graphs.clients.model_config import ModelConfig
from graphs.clients.model_errors import (
    ContextTooSmall,
    ModelDeclined,
    ModelDown,
    ModelError,
    ModelNeedsPerson,
    ModelOverLimit,
)
from graphs.clients.timing import RunTimer, ServerQueue
from storage.downloads import RateLimited, retry_after
from storage.errors import certificate_cure, is_bad_certificate

_ROOM_TO_REASON = 16_000  # tokens on top of the reply's own, since reasoning counts against the same cap
_LONGEST_WAIT = 3600  # a longer one is a day's quota
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_FAILURES = (openai.OpenAIError, ValueError, TypeError, LookupError, AttributeError)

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
_SAYS_UNSUPPORTED = re.compile(r"(?:unsupported parameter|unrecognized request argument supplied): \W*(\w+)")
_SAYS_WAIT = re.compile(r"(?:try again in|retry (?:after|in)) ((?:\d+(?:\.\d+)? ?(?:ms|h|m|s))+)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}

# Calls run on one event loop, because there a call's deadline can move, and giving up hangs up on the server.
_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, name="model", daemon=True).start()


class Client:
    """Makes single requests, and remembers what it learns of the endpoint's ways."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        own_server = bool(config.base_url and "api.openai.com" not in config.base_url)
        # Ollama knows only the older name for the cap, and says nothing. Servers that know only the newer say so.
        self._cap_name = "max_tokens" if own_server else "max_completion_tokens"
        self._effort, self._reasons = config.effort, config.effort not in (None, "none")
        self._queue = ServerQueue(most_ahead=config.concurrency - 1 if own_server else 0)
        self._chat = ChatOpenAI(
            model=config.name,
            base_url=config.base_url,
            api_key=config.api_key or SecretStr("none"),
            max_retries=0,
            use_responses_api=False,
        )

    def send(self, messages: list[BaseMessage], shape: dict[str, Any], timer: RunTimer) -> AIMessage:
        """Makes one request and returns the reply, or raises `ModelError` or `RateLimited`."""
        adapted: set[str] = set()
        while True:
            body = self._body(shape)
            try:
                reply = self._await_in_time(self._chat.ainvoke(messages, extra_body=body), timer)
            except _FAILURES as error:
                name = _unsupported(error)
                if name not in body or name in adapted or not self._adapt_to(name):
                    raise _our_error(error) from None
                adapted.add(name)
            else:
                self._reasons |= _spent_on_reasoning(reply)
                return reply

    def shutdown_date(self) -> date | None:
        try:
            listed = self._chat.root_client.models.retrieve(self._config.name, timeout=self._config.timeout)
            return date.fromisoformat(listed.shutdown_date[:10])
        except _FAILURES:
            return None

    def _body(self, shape: dict[str, Any]) -> dict[str, Any]:
        return {
            self._cap_name: self._config.reply_tokens + _ROOM_TO_REASON * self._reasons,
            "response_format": {"type": "json_schema", "json_schema": shape},
            **({"reasoning_effort": self._effort} if self._effort else {}),
        }

    def _adapt_to(self, refused: str) -> bool:
        """Stops sending a parameter that the endpoint refused, and says whether there was a way to."""
        if refused in _OTHER_NAME:
            self._cap_name = _OTHER_NAME[refused]
        elif refused == "reasoning_effort" and self._config.effort == "none":
            self._effort = None
        else:
            return False
        return True

    def _await_in_time(self, request: Coroutine[Any, Any, AIMessage], timer: RunTimer) -> AIMessage:
        """Returns the request's reply, or hangs up once the server has been at it for longer than the time-out."""
        with self._queue.joined(timer) as call:
            future = asyncio.run_coroutine_threadsafe(request, _loop)
            while (left := call.began + self._config.timeout - time.monotonic()) > 0:
                if wait([future], left).done:
                    return future.result()
            future.cancel()
            raise ModelDown("the model timed out")


def _spent_on_reasoning(reply: AIMessage) -> bool:
    """Says whether the reply was cut off because the model reasoned first.

    Not every server counts reasoning, but it also shows as a cap that was spent before the answer began.
    """
    counted = reply.usage_metadata and reply.usage_metadata.get("output_token_details", {}).get("reasoning")
    text = reply.text.strip()
    cut_off = reply.response_metadata.get("finish_reason") == "length"
    return cut_off and bool(counted or not text or text.startswith("<think>"))


def _unsupported(error: Exception) -> str:
    """Returns the parameter that the endpoint refused, if that was its complaint."""
    if not isinstance(error, openai.BadRequestError):
        return ""
    if error.code in ("unsupported_parameter", "unsupported_value") and error.param:
        return error.param
    return named[1] if (named := _SAYS_UNSUPPORTED.search(str(error).lower())) else ""


def _our_error(error: Exception) -> ModelError | RateLimited:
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
    if status == 402 or codes & _NO_CREDIT:
        cure = "Add credit, or raise the spending limit, under billing in the account that OPENAI_API_KEY belongs to."
        return ModelNeedsPerson("the model's account has run out of credit", cure)
    if codes & _FILTERED:
        return ModelDeclined(filtered=True)
    if status in (401, 403) and not codes & _NO_MODEL:
        cure = "Put a key that may be used from this machine in OPENAI_API_KEY, and restart."
        return ModelNeedsPerson("the model's endpoint refused the API key", cure)
    if status == 429 or (status == 503 and "retry-after" in error.response.headers):
        return _rate_limit_error(error, said)
    if _unsupported(error) == "reasoning_effort":
        cure = "Change RUBRICATE_MODEL_EFFORT or unset it, and restart."
        return ModelNeedsPerson("the model does not take the effort that is set", cure)
    if codes & _TOO_LONG or _SAYS_TOO_LONG.search(said):
        return ContextTooSmall()
    if _SAYS_NO_IMAGES.search(said):
        return ModelError("the model does not read images")
    if status in (404, 410) or codes & _NO_MODEL:
        cure = "Check RUBRICATE_MODEL, since models are retired, and OPENAI_BASE_URL (it usually ends in /v1)."
        return ModelNeedsPerson("the endpoint has no model of that name", cure)
    if status < 500 and status not in (408, 409):
        return ModelError(f"the model refused the request (HTTP {status})")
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
