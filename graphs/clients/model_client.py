"""Single requests to the model. Its client is slow to import, so `model.py` imports this at the first call."""

import asyncio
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

from graphs.clients.model_config import BREAKPOINT, ModelConfig
from graphs.clients.model_errors import ModelDown
from graphs.clients.model_failures import is_too_long, our_error, refused_parameter
from graphs.clients.timing import RunTimer, ServerQueue

_ROOM_TO_REASON = 16_000  # tokens on top of the reply's own, since reasoning counts against the same cap
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_CACHING = "prompt_cache_options"
_FAILURES = (openai.OpenAIError, ValueError, TypeError, LookupError, AttributeError)

# Calls run on one event loop, because there a call's deadline can move, and giving up hangs up on the server.
_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, name="model", daemon=True).start()


class Client:
    """Makes single requests, and remembers what it learns of the endpoint's ways."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        # Ollama knows only the older name for the cap, and says nothing. Servers that know only the newer say so.
        self._cap_name = "max_completion_tokens" if config.is_openai else "max_tokens"
        self._reasons = config.effort not in (None, "none")
        self._has_room_to_reason = True
        self._refused: set[str] = set()  # parameters that the endpoint does not take
        self._queue = ServerQueue(most_ahead=0 if config.is_openai else config.concurrency - 1)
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
        is_capped = self._has_room_to_reason or not self._reasons
        while True:
            body = self._body(shape, is_capped)
            sent = messages if _CACHING in body else _without_breakpoints(messages)
            try:
                reply = self._await_in_time(self._chat.ainvoke(sent, extra_body=body), timer)
            except _FAILURES as error:
                if (name := refused_parameter(error, body.keys() - adapted)) and self._adapt_to(name):
                    adapted.add(name)
                elif is_capped and is_too_long(error):
                    is_capped = False  # vLLM counts the cap against its context, and without one uses what is left
                else:
                    raise our_error(error) from None
            else:
                self._has_room_to_reason &= is_capped or not self._reasons
                self._reasons |= _spent_on_reasoning(reply)
                return reply

    def shutdown_date(self) -> date | None:
        try:
            listed = self._chat.root_client.models.retrieve(self._config.name, timeout=self._config.timeout)
            return date.fromisoformat(listed.shutdown_date[:10])
        except _FAILURES:
            return None

    def _body(self, shape: dict[str, Any], is_capped: bool) -> dict[str, Any]:
        config = self._config
        wanted = {
            self._cap_name: config.reply_tokens + _ROOM_TO_REASON * self._reasons if is_capped else None,
            "response_format": {"type": "json_schema", "json_schema": shape},
            "reasoning_effort": config.effort,
            "temperature": None if self._reasons else config.temperature,
        }
        if config.is_openai:
            # By default OpenAI charges extra to cache each whole prompt, which no later call could use.
            wanted |= {"store": False, _CACHING: {"mode": "explicit"}}
        return {name: value for name, value in wanted.items() if value is not None and name not in self._refused}

    def _adapt_to(self, refused: str) -> bool:
        """Stops sending a parameter that the endpoint refused, and says whether there was a way to."""
        if refused in _OTHER_NAME:
            self._cap_name = _OTHER_NAME[refused]
        elif refused in ("temperature", _CACHING) or (refused == "reasoning_effort" and self._config.effort == "none"):
            self._refused.add(refused)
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


def _without_breakpoints(messages: list[BaseMessage]) -> list[BaseMessage]:
    """Returns the messages with each one's parts joined as plain text, which every server takes."""
    return [
        message.model_copy(update={"content": message.text}) if _has_breakpoint(message) else message
        for message in messages
    ]


def _has_breakpoint(message: BaseMessage) -> bool:
    return any(isinstance(part, dict) and BREAKPOINT in part for part in message.content)


def _spent_on_reasoning(reply: AIMessage) -> bool:
    """Says whether the reply was cut off because the model reasoned first.

    Not every server counts reasoning, but it also shows as a cap that was spent before the answer began.
    """
    counted = reply.usage_metadata and reply.usage_metadata.get("output_token_details", {}).get("reasoning")
    text = reply.text.strip()
    cut_off = reply.response_metadata.get("finish_reason") == "length"
    return cut_off and bool(counted or not text or text.startswith("<think>"))
