"""Carries events and interactions to the app, over Socket Mode or signed HTTP, and times its acknowledgements."""

import asyncio
import itertools
import json
import math
import secrets
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import urlencode

import aiohttp
from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from bot.sandbox.slack_objects import APP, BOT_USER, TEAM, Json, SlackError, new_id
from storage import clock

ACK_SECONDS = 3.0
MOST_CONNECTIONS = 10
Drop = Literal["close", "warn", "cut"]


class Ack(NamedTuple):
    """One delivery. `seconds` is infinite if the app did not acknowledge it in time."""

    kind: str
    seconds: float
    retry: int
    payload: Json


class Delivery:
    def __init__(self, loop: asyncio.AbstractEventLoop, retry_delays: Sequence[float]) -> None:
        self.retry_delays = retry_delays
        self.signing_secret = secrets.token_hex(16)
        self.link = secrets.token_hex(16)
        self.request_url: str | None = None
        self.acks: list[Ack] = []
        self.under_way: set[Future[bool]] = set()
        self.sockets: dict[web.WebSocketResponse, web.Request] = {}
        self._loop = loop
        self._turns = itertools.count()
        self._awaited: dict[str, asyncio.Future[Json]] = {}
        self._connected = asyncio.Event()

    def send_event(self, event: Json, retry: int = 0) -> Future[bool]:
        """Deliver an inner event in the background. The future says whether the app ever acknowledged it."""
        authorization = {"enterprise_id": None, "team_id": TEAM, "user_id": BOT_USER, "is_bot": True}
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "api_app_id": APP,
            "event": event,
            "event_id": new_id("Ev"),
            "event_time": int(clock.now()),
            "authorizations": [authorization | {"is_enterprise_install": False}],
            "is_ext_shared_channel": False,
        }
        future = asyncio.run_coroutine_threadsafe(self._keep_trying(payload, retry), self._loop)
        self.under_way.add(future)
        future.add_done_callback(self.under_way.discard)
        return future

    def ask(self, kind: str, payload: Json) -> Json:
        """Deliver a command or an interaction, once, and return what the acknowledgement carries."""
        return asyncio.run_coroutine_threadsafe(self._attempt(kind, payload), self._loop).result()

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        """Serve one Socket Mode connection."""
        socket = web.WebSocketResponse(timeout=0.2)
        await socket.prepare(request)
        if len(self.sockets) >= MOST_CONNECTIONS:
            await socket.send_json({"type": "disconnect", "reason": "too_many_websockets"})
            return socket
        hello = {"type": "hello", "num_connections": len(self.sockets) + 1, "connection_info": {"app_id": APP}}
        await socket.send_json(hello)
        self.sockets[socket] = request
        self._connected.set()
        try:
            async for frame in socket:
                ack = frame.json() if frame.type == aiohttp.WSMsgType.TEXT else {}
                if (awaited := self._awaited.get(ack.get("envelope_id", ""))) and not awaited.done():
                    awaited.set_result(ack.get("payload") or {})
        finally:
            self._forget(socket)
        return socket

    async def drop_sockets(self, how: Drop) -> None:
        for socket, request in list(self.sockets.items()):
            self._forget(socket)
            if how == "warn":
                await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
            elif how == "close":
                await socket.close(code=aiohttp.WSCloseCode.GOING_AWAY)
            elif request.transport:
                request.transport.abort()

    def _forget(self, socket: web.WebSocketResponse) -> None:
        self.sockets.pop(socket, None)
        if not self.sockets:
            self._connected.clear()

    async def _keep_trying(self, payload: Json, first: int) -> bool:
        for retry in itertools.count(first):
            with suppress(SlackError):
                await self._attempt("events_api", payload, retry)
                return True
            if retry >= len(self.retry_delays):
                break
            if self.sockets or self.request_url:
                await asyncio.sleep(self.retry_delays[retry])
            else:
                # An app that comes back need not sit out the rest of the delay.
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._connected.wait(), self.retry_delays[retry])
        return False

    async def _attempt(self, kind: str, payload: Json, retry: int = 0) -> Json:
        if not self.sockets and not self.request_url:
            raise SlackError("dispatch_failed")
        started, seconds = time.monotonic(), math.inf
        try:
            async with asyncio.timeout(ACK_SECONDS):
                if self.request_url:
                    answer = await self._over_http(self.request_url, kind, payload, retry)
                else:
                    answer = await self._over_socket(kind, payload, retry)
            seconds = time.monotonic() - started
            return answer
        except TimeoutError:
            raise SlackError("operation_timeout") from None
        except (aiohttp.ClientError, ConnectionError):
            raise SlackError("dispatch_failed") from None
        finally:
            self.acks.append(Ack(kind, seconds, retry, payload))

    async def _over_socket(self, kind: str, payload: Json, retry: int) -> Json:
        id = str(uuid.uuid4())
        answerable = kind == "slash_commands" or payload["type"] == "view_submission"
        envelope = {"envelope_id": id, "type": kind, "payload": payload, "accepts_response_payload": answerable}
        if kind == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        self._awaited[id] = self._loop.create_future()
        try:
            await list(self.sockets)[next(self._turns) % len(self.sockets)].send_json(envelope)
            return await self._awaited[id]
        finally:
            del self._awaited[id]

    async def _over_http(self, url: str, kind: str, payload: Json, retry: int) -> Json:
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        now = str(int(time.time()))
        signature = SignatureVerifier(self.signing_secret).generate_signature(timestamp=now, body=body)
        headers = {"content-type": content_type, "x-slack-request-timestamp": now, "x-slack-signature": str(signature)}
        if retry:
            headers |= {"x-slack-retry-num": str(retry), "x-slack-retry-reason": "http_timeout"}
        async with aiohttp.request("POST", url, data=body, headers=headers, raise_for_status=True) as response:
            text = await response.text()
            return dict(json.loads(text)) if text and response.content_type == "application/json" else {"text": text}
