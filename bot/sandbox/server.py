"""The side of the sandbox that the app talks to: tokens, scopes, rate limits and injected faults."""

import asyncio
import math
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from bot.sandbox.api import METHODS, chat, files
from bot.sandbox.rates import POSTS_IN_A_CHANNEL, Buckets
from bot.sandbox.slack_objects import Json, SlackError
from bot.sandbox.workspace import Workspace
from storage import clock

Fault = Callable[[str, Json], str | None]
FAULTS = ("429", "500", "silence", "hang_up_after")
# Errors that Slack's docs give for posts and uploads, and that no state of the sandbox leads to.
REFUSALS = (
    *("message_limit_exceeded", "messages_tab_disabled", "rate_limited", "team_added_to_org", "org_login_required"),
    *("restricted_action", "restricted_action_read_only_channel", "restricted_action_thread_only_channel"),
    *("restricted_action_non_threadable_channel", "restricted_action_thread_locked", "ekm_access_denied"),
    *("file_uploads_disabled", "file_uploads_except_images_disabled", "file_type_not_allowed"),
)
SIGN_IN_PAGE = "<!DOCTYPE html><html><head><title>Slack</title></head><body><h1>Sign in to Sandbox</h1></body></html>"


@dataclass
class Call:
    """One request from the app. `time` is seconds since the epoch, like a message's `ts`."""

    method: str
    args: Json
    time: float
    error: str | None = None


class Server:
    def __init__(self, workspace: Workspace, rate_limits: bool, fault: Fault) -> None:
        self.bot_token, self.app_token = f"xoxb-{secrets.token_hex(12)}", f"xapp-{secrets.token_hex(12)}"
        self.calls: list[Call] = []
        self._workspace, self._fault = workspace, fault
        self._buckets = Buckets() if rate_limits else None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.route("*", "/api/{method}", self._api),
            web.get(f"/link/{self._workspace.delivery.link}", self._workspace.delivery.connect),
            web.post("/upload/{id}", self._upload),
            web.get("/files-pri/{team}-{id}/{name:.+}", self._download),
            web.post("/respond/{id}", self._respond),
        ]

    async def _api(self, request: web.Request) -> web.Response:
        name = request.match_info["method"]
        body = await request.json() if request.content_type == "application/json" and request.body_exists else None
        args: dict[str, Any] = {**request.query, **(body or await request.post())}
        token = args.pop("token", None) or _bearer(request)

        def answer() -> web.Response:
            headers = {"x-oauth-scopes": ",".join(sorted(self._workspace.scopes))}
            return web.json_response({"ok": True, **self._run(name, token, args)}, headers=headers)

        return await self._serve(request, name, args, answer, refusal_status=200)

    def _run(self, name: str, token: str, args: Json) -> Json:
        if name not in METHODS:
            raise SlackError("unknown_method")
        if token not in (self.bot_token, self.app_token):
            raise SlackError("invalid_auth" if token else "not_authed")
        if (token == self.app_token) != (name == "apps.connections.open"):
            raise SlackError("not_allowed_token_type")
        if token == self.bot_token and self._workspace.token_error:
            raise SlackError(self._workspace.token_error)
        method = METHODS[name]
        if method.scope:
            self._workspace.require(method.scope)
        if self._buckets and method.rate:
            rates = {name: method.rate}
            if name == "chat.postMessage":
                rates[chat.destination(self._workspace, args)] = POSTS_IN_A_CHANNEL
            if wait := self._buckets.take(rates):
                raise SlackError("ratelimited", retry_after=math.ceil(wait))
        try:
            return method.run(self._workspace, args)
        except (KeyError, TypeError, ValueError, ArithmeticError) as error:
            self._workspace.violations.append(f"invalid_arguments: {name}: {error!r}")
            raise SlackError("invalid_arguments") from error

    async def _upload(self, request: web.Request) -> web.Response:
        id, data = request.match_info["id"], await request.read()

        def answer() -> web.Response:
            files.receive(self._workspace, id, data)
            return web.Response(text=f"OK - {len(data)}")

        return await self._serve(request, "upload", {"file": id, "length": len(data)}, answer)

    async def _download(self, request: web.Request) -> web.Response:
        id = request.match_info["id"]

        def answer() -> web.Response:
            signed_in = _bearer(request) == self.bot_token and not self._workspace.token_error
            if not signed_in or "files:read" not in self._workspace.scopes:
                return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
            file = files.visible_file(self._workspace, id)
            return web.Response(
                body=file.data, content_type=file.mimetype, headers={"content-disposition": "attachment"}
            )

        return await self._serve(request, "download", {"file": id}, answer)

    async def _respond(self, request: web.Request) -> web.Response:
        args = await request.json()

        def answer() -> web.Response:
            chat.use_response_url(self._workspace, request.match_info["id"], args)
            return web.Response(text="ok")

        return await self._serve(request, "response_url", args, answer)

    async def _serve(
        self, request: web.Request, name: str, args: Json, answer: Callable[[], web.Response], refusal_status: int = 404
    ) -> web.Response:
        call = Call(name, args, clock.now())
        self.calls.append(call)
        call.error = fault = self._fault(name, args)
        if fault and fault not in (*FAULTS, *REFUSALS):
            self._workspace.violations.append(f"unknown fault: {fault}")
            raise web.HTTPNotImplemented(text=f"The sandbox has no fault called {fault}.")
        if fault == "500":
            return web.json_response({"ok": False, "error": "internal_error"}, status=500)
        if fault == "silence":
            await asyncio.Event().wait()  # Cancelled when the app gives up and hangs up.
        try:
            if fault == "429":
                raise SlackError("ratelimited", retry_after=1)
            if fault in REFUSALS:
                raise SlackError(fault)
            with self._workspace.lock:
                response = answer()
        except SlackError as error:
            call.error = error.name
            response = web.json_response({"ok": False, "error": error.name, **error.extra}, status=refusal_status)
            with suppress(KeyError):
                response.headers["Retry-After"] = str(error.extra["retry_after"])
                response.set_status(429)
        if fault == "hang_up_after" and request.transport:
            request.transport.close()
        return response


def _bearer(request: web.Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer").strip()
