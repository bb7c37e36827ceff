"""The side of the sandbox that a browser talks to."""

import asyncio
import base64
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sandbox.actor import Actor
from bot.sandbox.slack_objects import BOT_USER, Channel, Json, Message, SlackError, View, controls
from bot.sandbox.workspace import Workspace

STATIC = Path(__file__).parent / "static"
THREADS_SHOWN = 100
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


@web.middleware
async def local_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuses a request made under any name but loopback's.

    The page has no sign-in, so another site must not reach it by pointing its own name at loopback.
    """
    if request.url.host not in ("127.0.0.1", "localhost"):
        raise web.HTTPForbidden(text="Open the sandbox at 127.0.0.1 or localhost.")
    try:
        response = await handler(request)
    except SlackError as error:
        response = web.json_response({"error": error.name}, status=409)
    if not response.prepared:
        response.headers.update(HEADERS)
    return response


class Page:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def routes(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/", self._index),
            web.static("/static", STATIC),
            web.get(r"/archives/{channel}/p{digits:\d+}", self._permalink),
            web.get("/page/state", self._state),
            web.get("/page/files/{id}", self._file),
            web.get("/page/handouts/{name}", self._handout),
            web.post("/page/act", self._act),
        ]

    async def _index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def _permalink(self, request: web.Request) -> web.Response:
        digits = request.match_info["digits"]
        thread = request.query.get("thread_ts", f"{digits[:-6]}.{digits[-6:]}")
        raise web.HTTPFound("/?" + urlencode({"channel": request.match_info["channel"], "thread": thread}))

    async def _state(self, request: web.Request) -> web.Response:
        """Answers with all that one person can see, and the messages of one channel."""
        workspace, actor = self._workspace, self._actor(request)
        me, thread_ts = actor.user.id, request.query.get("thread")
        with workspace.lock:
            mine = {id: channel for id, channel in workspace.channels.items() if me in channel.members}
            id = request.query.get("channel", "")
            threads = workspace.threads(id, me) if id in mine else []
            shown = [t for t in threads[:-THREADS_SHOWN] if t[0].ts == thread_ts] + threads[-THREADS_SHOWN:]
            home = workspace.homes.get(me)
            state = {
                "bot": BOT_USER,
                "users": {u.id: {"name": u.name, "teacher": u.teacher, "tz": u.tz} for u in workspace.users.values()},
                "channels": {id: _summary(channel, me) for id, channel in mine.items()},
                "commands": workspace.commands,
                "guide": workspace.guide,
                "threads": [[m.as_json(False) | {"private": bool(m.only_for)} for m in thread] for thread in shown],
                "home": home and home.as_json(),
                "modals": [modal.as_json() for modal in workspace.modals[me]],
            }
        return web.json_response(state)

    async def _file(self, request: web.Request) -> web.Response:
        workspace, me = self._workspace, self._actor(request).user.id
        file = workspace.files.get(request.match_info["id"])
        if file is None or not (file.user == me or any(me in workspace.channels[c].members for c in file.channels)):
            raise web.HTTPNotFound(text="This file is not shared with you.")
        if file.mimetype in PICTURES:
            return web.Response(body=file.data, content_type=file.mimetype)
        return _download(file.name, file.data)

    async def _handout(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in self._workspace.handouts:
            raise web.HTTPNotFound(text="The guide has no such file.")
        return _download(name, self._workspace.handouts[name])

    async def _act(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":  # A form on another site cannot send this type.
            raise web.HTTPUnsupportedMediaType
        errors = await asyncio.to_thread(self._perform, self._actor(request), await request.json())
        return web.json_response({"errors": errors})

    def _perform(self, actor: Actor, act: Json) -> dict[str, str]:
        entries = {id: _decoded(entry) for id, entry in act.get("entries", {}).items()}
        match act["kind"]:
            case "send":
                actor.send(act["text"], _decoded(act), act["channel"], act.get("thread"))
            case "command":
                actor.command(act["command"], act["text"], act["channel"])
            case "use":
                place = self._place(actor, act)
                actor.act(place, _block_of(place, act), act["action_id"], act.get("entry"), entries)
            case "submit":
                return actor.submit(entries)
            case "close":
                actor.close_modal()
            case "tab":
                actor.open_tab(act["tab"])
        return {}

    def _place(self, actor: Actor, act: Json) -> Message | View:
        views = (actor.modal, self._workspace.homes.get(actor.user.id))
        view = next((view for view in views if view and view.id == act.get("view")), None)
        if place := view or actor.channel(act.get("channel")).by_ts.get(act.get("ts", "")):
            return place
        raise SlackError("action_not_found")

    def _actor(self, request: web.Request) -> Actor:
        user = request.query.get("as", BOT_USER)
        if user == BOT_USER or user not in self._workspace.users:
            raise SlackError("user_not_found")
        return Actor(self._workspace, user)


def _block_of(place: Message | View, act: Json) -> str:
    """Returns the id of the block that was acted on.

    Home's blocks get new ids each time it is published, so a button or a menu is known by its action and value.
    """
    pressed = (act["action_id"], act.get("value") or "")
    same = [b["block_id"] for b, e in controls(place.blocks) if (e["action_id"], e.get("value", "")) == pressed]
    return str(same[0] if same and act["block_id"] not in same else act["block_id"])


def _download(name: str, data: bytes) -> web.Response:
    attachment = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return web.Response(body=data, content_type="application/octet-stream", headers=attachment)


def _summary(channel: Channel, viewer: str) -> Json:
    news = (m.ts for m in reversed(channel.by_ts.values()) if m.user != viewer and m.only_for in (None, viewer))
    return {"name": channel.name, "kind": channel.kind, "bot": BOT_USER in channel.members, "latest": next(news, "")}


def _decoded(entry: Any) -> Any:
    """Returns an entry with its files decoded. The page sends them as `{"uploads": [[name, base64], ...]}`."""
    return [(name, base64.b64decode(data)) for name, data in entry["uploads"]] if isinstance(entry, dict) else entry
