"""The sandbox itself: a workspace with a class in it, served on loopback from a background thread."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from aiohttp import web

from bot.sandbox.actor import Actor
from bot.sandbox.delivery import Delivery, Drop
from bot.sandbox.page import Page, local_only
from bot.sandbox.server import Fault, Server
from bot.sandbox.slack_objects import Json, Message, Upload
from bot.sandbox.transcript import transcript
from bot.sandbox.workspace import Workspace

T = TypeVar("T")
LARGEST_REQUEST = 200 * 1024 * 1024


class Sandbox(Workspace):
    def __init__(self, port: int = 0, rate_limits: bool = False, retry_delays: Sequence[float] = (0, 5, 55)) -> None:
        self._listener = socket.create_server(("127.0.0.1", port), backlog=1024)
        self._loop = asyncio.new_event_loop()
        super().__init__(f"http://127.0.0.1:{self._listener.getsockname()[1]}/", Delivery(self._loop, retry_delays))
        self.fault: Fault | None = None
        server = Server(self, rate_limits, lambda method, args: self.fault(method, args) if self.fault else None)
        self.api_url, self.bot_token, self.app_token = f"{self.url}api/", server.bot_token, server.app_token
        self.signing_secret, self.calls, self.acks = self.delivery.signing_secret, server.calls, self.delivery.acks

        app = web.Application(client_max_size=LARGEST_REQUEST, middlewares=[local_only])
        app.add_routes([*server.routes(), *Page(self).routes()])
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        self._thread = threading.Thread(target=self._loop.run_forever, name="sandbox", daemon=True)

        for role in ("Teacher", "Student"):
            for number, word in enumerate(("One", "Two"), 1):
                self.add_user(f"{role} {word}", teacher=role == "Teacher", id=f"U{role.upper()}{number}")
        self.add_channel("class", id="CCLASS")
        self.add_channel("teachers", self.teacher_ids, private=True, id="CTEACHERS")
        self.add_channel("lounge", bot=False, id="CLOUNGE")

    def __enter__(self) -> Self:
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def send(
        self, user: str, text: str = "", files: Sequence[Upload] = (), channel: str | None = None, mention: bool = False
    ) -> Message:
        """Send a message as a person, by default in their DM with the app."""
        return Actor(self, user).send(text, files, channel, mention=mention)

    def send_event(self, event: Json, retry: int = 0) -> Future[bool]:
        """Deliver a raw inner event. The future says whether the app acknowledged it."""
        return self.delivery.send_event(event, retry)

    def deliver_to(self, url: str | None) -> None:
        """Deliver by signed HTTP requests to this address from now on, or by Socket Mode again if None."""
        self.delivery.request_url = url

    def drop_sockets(self, how: Drop = "close") -> None:
        """End every Socket Mode connection: with a close frame, with Slack's `disconnect` message, or with no word."""
        self._run(self.delivery.drop_sockets(how))

    def wait_until(self, condition: Callable[[], T | None], timeout: float = 30) -> T:
        """Returns the first true value that `condition` gives, or raises `TimeoutError`."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Nothing came of {timeout:g} seconds of waiting.")
            time.sleep(0.02)
        return result

    def wait_connected(self, count: int = 1) -> None:
        self.wait_until(lambda: len(self.delivery.sockets) >= count)

    def wait_delivered(self) -> None:
        """Wait until every event so far is acknowledged or given up on."""
        self.wait_until(lambda: not self.delivery.under_way)

    def transcript(self, message: Message) -> str:
        """Returns the thread that a message is in, as plain text."""
        return transcript(self, self.thread(message.channel, message.root_ts))

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, self._listener, backlog=1024).start()

    async def _stop(self) -> None:
        await self.delivery.drop_sockets("cut")
        await self._runner.cleanup()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
