"""What a workspace holds, and how Slack writes each thing as JSON."""

import mimetypes
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from storage import clock

Json = dict[str, Any]
Upload = tuple[str, bytes]

TEAM, APP, BOT, BOT_USER = "TSANDBOX", "ASANDBOX", "BSANDBOX", "UBOT"
LARGEST_SNIPPET = 1_000_000


class SlackError(Exception):
    """A refusal under one of Slack's error names. `extra` joins the reply."""

    def __init__(self, name: str, **extra: Any) -> None:
        super().__init__(name)
        self.name, self.extra = name, extra


def new_id(prefix: str) -> str:
    return prefix + secrets.token_hex(5).upper()


def present(**fields: Any) -> Json:
    """Returns the fields that are not empty, since Slack leaves the others out."""
    return {name: value for name, value in fields.items() if value}


def nodes(tree: Any) -> Iterator[Json]:
    """Yields every object in a piece of Block Kit, outermost first."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def controls(blocks: list[Json]) -> Iterator[tuple[Json, Json]]:
    """Yields each button, select and input, with its block."""
    for block in blocks:
        if block["type"] == "actions":
            yield from ((block, element) for element in block["elements"])
        elif (element := block.get("accessory") or block.get("element")) and element["type"] != "image":
            yield block, element


@dataclass
class User:
    id: str
    name: str
    teacher: bool = False
    tz: str = "America/New_York"
    external: bool = False  # From another organisation, through Slack Connect.

    @property
    def handle(self) -> str:
        return self.name.lower().replace(" ", ".")

    @property
    def dm_channel(self) -> str:
        return "D" + self.id[1:]

    def as_json(self, with_email: bool) -> Json:
        email = present(email=with_email and self.id != BOT_USER and not self.external and f"{self.handle}@example.org")
        flags = ("deleted", "is_admin", "is_owner", "is_primary_owner", "is_restricted", "is_ultra_restricted")
        return dict.fromkeys(flags, False) | {
            "id": self.id,
            "team_id": "TELSEWHERE" if self.external else TEAM,
            "name": self.handle,
            "real_name": self.name,
            "tz": self.tz,
            "is_bot": self.id == BOT_USER,
            "profile": {"real_name": self.name, "display_name": self.name, **email},
        }


@dataclass
class File:
    id: str
    user: str
    name: str
    data: bytes = field(repr=False)
    host: str
    title: str = ""
    channels: set[str] = field(default_factory=set)
    created: int = field(default_factory=lambda: int(clock.now()))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lstrip(".").lower()

    @property
    def mimetype(self) -> str:
        guess = mimetypes.guess_type(f"file.{self.suffix}")[0] or "application/octet-stream"
        return "text/plain" if guess.startswith("text/") else guess

    def as_json(self) -> Json:
        folder, name = f"{self.host}files-pri/{TEAM}-{self.id}", quote(self.name, safe="")
        snippet = self.mimetype == "text/plain" and len(self.data) <= LARGEST_SNIPPET
        return {
            "id": self.id,
            "created": self.created,
            "name": self.name,
            "title": self.title or self.name,
            "mimetype": self.mimetype,
            "filetype": {"txt": "text", "md": "markdown", "jpeg": "jpg", "": "binary"}.get(self.suffix, self.suffix),
            "user": self.user,
            "size": len(self.data),
            "mode": "snippet" if snippet else "hosted",
            "is_external": False,
            "external_type": "",
            "file_access": "visible",
            "url_private": f"{folder}/{name}",
            "url_private_download": f"{folder}/download/{name}",
            "permalink": f"{self.host}page/files/{self.id}",
            **present(preview=snippet and self.data[:200].decode(errors="ignore")),
        }


@dataclass(eq=False)
class Message:
    channel: str
    user: str
    text: str = ""
    blocks: list[Json] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    thread_ts: str | None = None
    metadata: Json | None = None
    only_for: str | None = None
    ts: str = ""
    edited: str | None = None
    deleted: bool = False

    @property
    def from_bot(self) -> bool:
        return self.user == BOT_USER

    @property
    def root_ts(self) -> str:
        return self.thread_ts or self.ts

    def as_json(self, with_metadata: bool = True) -> Json:
        metadata = self.metadata and (self.metadata if with_metadata else {"event_type": self.metadata["event_type"]})
        return {"type": "message", "user": self.user, "text": self.text, "ts": self.ts, "team": TEAM} | present(
            blocks=self.blocks,
            files=[file.as_json() for file in self.files],
            thread_ts=self.thread_ts,
            metadata=metadata,
            edited=self.edited and {"user": self.user, "ts": self.edited},
            bot_id=self.from_bot and BOT,
            app_id=self.from_bot and APP,
        )


@dataclass
class Channel:
    id: str
    name: str
    kind: str  # As in an event's channel_type: channel, group (private) or im.
    members: set[str]
    threads: dict[str, list[Message]] = field(default_factory=dict)  # By the root's ts, root first.
    by_ts: dict[str, Message] = field(default_factory=dict)
    archived: bool = False

    def scope(self, action: str) -> str:
        return {"channel": "channels", "group": "groups", "im": "im"}[self.kind] + ":" + action

    def as_json(self) -> Json:
        if self.kind == "im":
            return {"id": self.id, "is_im": True, "user": min(self.members - {BOT_USER}, default=BOT_USER)}
        return {
            "id": self.id,
            "name": self.name,
            "is_channel": True,
            "is_im": False,
            "is_archived": self.archived,
            "is_private": self.kind == "group",
            "is_member": BOT_USER in self.members,
        }


@dataclass(eq=False)
class View:
    """A modal or a Home tab. `body` is what the app sent last."""

    user: str
    body: Json
    id: str = field(default_factory=lambda: new_id("V"))
    hash: str = field(default_factory=lambda: new_id("H"))

    @property
    def blocks(self) -> list[Json]:
        return list(self.body["blocks"])

    def show(self, body: Json) -> None:
        self.body, self.hash = body, new_id("H")

    def as_json(self, values: Json | None = None) -> Json:
        ours = {"id": self.id, "hash": self.hash, "team_id": TEAM, "app_id": APP, "bot_id": BOT}
        return {"private_metadata": "", "callback_id": ""} | self.body | ours | {"state": {"values": values or {}}}


@dataclass
class Ticket:
    """A trigger id or a response URL: the app's short-lived right to answer what a person did."""

    user: str
    channel: str = ""
    message: Message | None = None
    uses: int = 0
    issued: float = field(default_factory=time.monotonic)

    @property
    def age(self) -> float:
        return time.monotonic() - self.issued
