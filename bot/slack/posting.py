"""Posts and uploads that happen once, however often their job runs."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bot.slack.api import Api
from bot.slack.blocks import Message, notice
from bot.slack.failures import ChannelLost, SlackRefused, passed_over
from storage.records import Database, digest
from storage.records.courses import in_slack
from storage.records.messages import Post

CLOCK_SKEW = 300
INVITE = "I am not in that channel, so I am answering here. To use me there, type /invite @Rubricate in it."


@dataclass(frozen=True)
class Place:
    """Where to post, and whose business it is. No channel means their DM."""

    owner: str
    channel: str = ""
    thread_ts: str = ""

    @property
    def private(self) -> bool:
        return self.channel[:1] in ("", "D")

    @property
    def exists(self) -> bool:
        """Whether anything can be posted here. A student who is not in Slack has no DM."""
        return bool(self.channel) or in_slack(self.owner)


@dataclass(frozen=True)
class Posted:
    channel: str
    ts: str

    def thread(self, owner: str) -> Place:
        return Place(owner, self.channel, self.ts)


class Poster:
    def __init__(self, api: Api, db: Database) -> None:
        self._api, self._db = api, db
        self.dm = lru_cache(maxsize=4096)(self._open_dm)

    def post(self, key: str, place: Place, message: Message) -> Posted:
        """Record the intent, post, record the result. After an unclear failure, look before posting again."""
        if not place.exists:
            return Posted("", "")
        post, first_try = self._intent(key, place)
        if not post.ts and not first_try:
            self._db.change(post, ts=self._look_for(post, place, lambda seen: _marker(seen) == post.id))
        if not post.ts:
            marked = message.marked(post.id)
            sent = self._api.call(
                "chat.postMessage",
                channel=post.channel or place.owner,  # which opens the DM, and far faster than conversations.open may
                thread_ts=place.thread_ts or None,
                text=marked.text,
                blocks=marked.blocks,
                unfurl_links=False,
                unfurl_media=False,
            )
            self._db.change(post, channel=sent["channel"], ts=sent["ts"])
        return Posted(post.channel, post.ts)

    def start_thread(self, key: str, place: Place, message: Message) -> Place:
        """Post a thread's first message where a command was typed or, if the bot is not there, by DM."""
        if self.find(f"{key}:invite") is None:
            with suppress(ChannelLost):
                return self.post(key, Place(place.owner, place.channel), message).thread(place.owner)
        self.post(f"{key}:invite", Place(place.owner), notice(INVITE))
        return self.post(f"{key}:dm", Place(place.owner), message).thread(place.owner)

    def upload(self, key: str, place: Place, files: Mapping[str, Callable[[], bytes]], comment: str = "") -> None:
        """Share files in one message. They are built only if they have still to be sent."""
        if not place.exists:
            return
        post, first_try = self._intent(key, place)
        if post.ts:
            return
        # A share carries no marker of ours, so the file's id is recorded before it is shared.
        sent = None if first_try else self._db.find(Post, digest(key, "file"))
        if not (sent and self._look_for(post, place, lambda seen: sent.ts in [f["id"] for f in seen.get("files", [])])):
            uploaded = [{"id": self._send(name, build()), "title": name} for name, build in files.items()]
            self._db.put(Post(id=digest(key, "file"), owner=place.owner, channel=post.channel, ts=uploaded[0]["id"]))
            self._api.call(
                "files.completeUploadExternal",
                files=uploaded,
                channel_id=self._channel_of(post),
                thread_ts=place.thread_ts or None,
                initial_comment=comment or None,
            )
        self._db.change(post, ts="shared")

    def find(self, key: str) -> Posted | None:
        post = self._db.find(Post, digest(key))
        return Posted(post.channel, post.ts) if post and post.ts else None

    def edit(self, posted: Posted, message: Message) -> None:
        with passed_over():  # someone deleted it, or its channel is closed
            self._api.call(
                "chat.update", channel=posted.channel, ts=posted.ts, text=message.text, blocks=message.blocks
            )

    def whisper(self, key: str, place: Place, message: Message) -> None:
        """A notice that only one person sees: in passing where that is possible, and otherwise by DM."""
        if place.channel:
            with suppress(SlackRefused):
                where: dict[str, Any] = {"channel": place.channel, "thread_ts": place.thread_ts or None}
                self._api.call(
                    "chat.postEphemeral", user=place.owner, text=message.text, blocks=message.blocks, **where
                )
                return
        self.post(key, Place(place.owner), message)

    def _intent(self, key: str, place: Place) -> tuple[Post, bool]:
        post = Post(id=digest(key), owner=place.owner, channel=place.channel)
        return (post, True) if self._db.add(post) else (self._db.get(Post, post.id), False)

    def _channel_of(self, post: Post) -> str:
        if not post.channel:
            self._db.change(post, channel=self.dm(post.owner))
        return post.channel

    def _look_for(self, post: Post, place: Place, matches: Callable[[dict[str, Any]], bool]) -> str:
        method = "conversations.replies" if place.thread_ts else "conversations.history"
        where = {"channel": self._channel_of(post), **({"ts": place.thread_ts} if place.thread_ts else {})}
        seen = self._api.pages(method, "messages", oldest=f"{post.created - CLOCK_SKEW:.6f}", **where)
        return next((str(message["ts"]) for message in seen if matches(message)), "")

    def _send(self, name: str, data: bytes) -> str:
        slot = self._api.call("files.getUploadURLExternal", filename=name, length=len(data))
        self._api.send_bytes(slot["upload_url"], data)
        return str(slot["file_id"])

    def _open_dm(self, user: str) -> str:
        return str(self._api.call("conversations.open", users=user)["channel"]["id"])


def _marker(message: dict[str, Any]) -> str:
    return next((str(block.get("block_id")) for block in message.get("blocks") or []), "")
