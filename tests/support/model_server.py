"""A scripted OpenAI-compatible server on loopback."""

import json
import math
import re
import threading
import time
from dataclasses import dataclass, field

from graphs.clients.model import Model
from graphs.clients.model_config import ModelConfig
from tests.support.chat_server import ChatHandler, Raw
from tests.support.loopback import LoopbackServer


@dataclass
class Failure:
    """An HTTP error or, with status 0, a hang-up after `wait` seconds."""

    status: int
    message: str = "scripted failure"
    wait: float = 0
    details: dict = field(default_factory=dict)  # such as the error's `code`, `type` and `param`
    headers: dict = field(default_factory=dict)


NO_CREDIT = Failure(
    429, "You exceeded your current quota", details={"type": "insufficient_quota", "code": "credit_balance_exhausted"}
)


def rate_limit(seconds):
    headers = {"retry-after": math.ceil(seconds), "retry-after-ms": math.ceil(1000 * seconds)}
    return Failure(429, "Rate limit reached", details={"code": "rate_limit_exceeded"}, headers=headers)


class TokenLimit:
    """A server's `limit`: so many tokens of prompts a minute, from a bucket that holds `seconds` of them."""

    def __init__(self, a_minute, seconds=60):
        self.a_second, self.size = a_minute / 60, a_minute * seconds / 60
        self.spent = self.refused = 0
        self._left, self._at, self._lock = self.size, time.monotonic(), threading.Lock()

    def __call__(self, call):
        tokens = len(call.prompt) // 4
        if tokens > self.size:
            return Failure(429, "Request too large for scripted", details={"code": "rate_limit_exceeded"})
        with self._lock:
            now = time.monotonic()
            self._left, self._at = min(self._left + (now - self._at) * self.a_second, self.size), now
            if tokens > self._left:
                self.refused += 1
                return rate_limit((tokens - self._left) / self.a_second)
            self._left, self.spent = self._left - tokens, self.spent + tokens
        return None


def as_azure(call):
    """A `fault`: what Azure's reasoning models refuse."""
    if "max_tokens" in call.body:
        details = {"code": "unsupported_parameter", "param": "max_tokens"}
        return Failure(400, "Use 'max_completion_tokens' instead.", details=details)
    if re.search(r'"default": [^{]', json.dumps(call.body["response_format"])):
        return Failure(400, "Invalid schema: In context=('properties',), 'default' is not permitted.")
    return None


def as_vllm(context):
    """A `fault`: the prompt and the cap must fit the context together."""

    def fault(call):
        asked = len(call.prompt) // 4 + call.body.get("max_tokens", 0)
        said = f"'max_tokens' is too large. This model's maximum context length is {context} tokens."
        return Failure(400, said, details={"type": "BadRequestError"}) if asked > context else None

    return fault


def keep_the_candidates(prompt):
    """The reply to `Disclosures` unless a test scripts another: it agrees with the rules."""
    flagged = re.search(r"^A search for phrases flagged sentences (\[.*?])", prompt, re.MULTILINE)
    return {"sentences": json.loads(flagged[1]) if flagged else [], "may_be_fiction": False}


class ModelServer(LoopbackServer):
    """Answers by the name of the reply schema: `server.on("Synthesis", first, second)`.

    A reply is a dict, a `Raw`, a `Failure`, or a function from the prompt to one of those. The last one repeats.
    """

    def __init__(self, delay=0.0, slots=32):
        super().__init__(_Handler, "/v1")
        self.delay, self.slots = delay, threading.Semaphore(slots)
        self.script, self.calls, self.spent = {"Disclosures": [keep_the_candidates]}, [], []
        self.script |= {"DraftOrMessage": [{"is_a_draft": True}], "ReplyOrNot": [{"is_a_reply": False}]}
        self.script["_Alive"], self.probes = [{"ok": True}], []  # the tiny requests that test the endpoint
        self.fault = lambda call: None  # may return a Failure in place of the scripted reply
        self.limit = lambda call: None  # the same, but at once, before the call is queued or recorded
        self.shutdown_dates = {}  # by model
        self.reasoning = 0  # tokens that it spends of the cap before it answers, unless the effort is "none"
        self.reads_at_most = math.inf  # tokens of a prompt, past which it cuts it short in silence, as Ollama does
        self._lock = threading.Lock()

    def on(self, schema, *replies):
        self.script[schema] = list(replies)

    def prompts(self, schema):
        return [call.prompt for call in self.calls if call.schema == schema]

    def model(self, **config):
        return Model(ModelConfig(**{"name": "scripted", "base_url": self.url, "retries": 0, **config}))

    def reply_to(self, call):
        with self._lock:
            (self.probes if call.schema == "_Alive" else self.calls).append(call)
            if failure := self.fault(call):
                return failure
            replies = self.script.get(call.schema) or [Failure(400, f"no response_format {call.schema} is scripted")]
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        return reply(call.prompt) if callable(reply) else reply


class _Handler(ChatHandler):
    def do_GET(self):
        name = self.path.removeprefix("/v1/models/")
        self.send_json(200, {"id": name, "object": "model", "shutdown_date": self.server.shutdown_dates.get(name)})

    def answer(self, call):
        if not (reply := self.server.limit(call)):
            with self.server.slots:
                time.sleep(self.server.delay)
                reply = self.server.reply_to(call)
        if isinstance(reply, Failure):
            time.sleep(reply.wait)
            self.close_connection = not reply.status
            if reply.status:
                self.send_json(reply.status, {"error": {"message": reply.message, **reply.details}}, reply.headers)
            return
        raw = reply if isinstance(reply, Raw) else Raw(json.dumps(reply))
        body = call.body
        cap = body.get("max_tokens") or body.get("max_completion_tokens") or math.inf
        reasoned = 0 if body.get("reasoning_effort") == "none" else min(self.server.reasoning, cap)
        raw = Raw("", "length") if reasoned == cap else raw
        read, written = len(call.prompt) // 4, len(raw.text) // 4 + reasoned
        read = min(read, self.server.reads_at_most)
        if call.schema != "_Alive":  # a probe is no part of anyone's work
            self.server.spent.append(read + written)
        self.complete(raw, read, written)
