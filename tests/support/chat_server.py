"""The server's side of OpenAI's chat completions, for a script that stands in for a model."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from typing import Any


@dataclass
class Call:
    schema: str
    prompt: str
    body: dict[str, Any]


@dataclass
class Raw:
    """A reply's text, exactly."""

    text: str
    finish_reason: str = "stop"
    refusal: str | None = None


class ChatHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self, call: Call) -> None:
        raise NotImplementedError

    def do_POST(self) -> None:
        sent = self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(sent) < length:  # the client was killed
            return
        body = json.loads(sent)
        content = body["messages"][1]["content"]
        prompt = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        self.answer(Call(body["response_format"]["json_schema"]["name"], prompt, body))

    def complete(self, raw: Raw, read: int = 0, written: int = 0) -> None:
        message = {"role": "assistant", "content": None if raw.refusal else raw.text, "refusal": raw.refusal}
        choice = {"index": 0, "finish_reason": raw.finish_reason, "message": message}
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        self.send_json(
            200, {"id": "1", "object": "chat.completion", "model": "scripted", "choices": [choice], "usage": usage}
        )

    def send_json(self, status: int, payload: object, headers: Mapping[str, object] | None = None) -> None:
        data = json.dumps(payload).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in (headers or {}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass
