"""The workspace's state, and the events that changes to it raise."""

import threading
from collections import defaultdict
from collections.abc import Iterable

from bot.sandbox.delivery import Delivery
from bot.sandbox.slack_objects import (
    BOT_USER,
    Channel,
    File,
    Json,
    Message,
    SlackError,
    Ticket,
    User,
    View,
    new_id,
    present,
)
from storage import clock

SCOPES = (
    "app_mentions:read",
    "channels:history",
    "channels:read",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "groups:history",
    "groups:read",
    "im:history",
    "im:read",
    "im:write",
    "users:read",
    "users:read.email",
)


class Workspace:
    """People, channels, files and views. Hold `lock` to change any of them."""

    def __init__(self, url: str, delivery: Delivery) -> None:
        self.url, self.delivery = url, delivery
        self.lock = threading.RLock()
        self.scopes: Iterable[str] = set(SCOPES)
        self.commands: dict[str, str] = {}  # With what each does, for the page to suggest.
        self.guide: Json | None = None  # For the page to show: `about`, and `steps`.
        self.handouts: dict[str, bytes] = {}  # The files that its steps name.
        self.users = {BOT_USER: User(BOT_USER, "Rubricate")}
        self.channels: dict[str, Channel] = {}
        self.named = {"@Rubricate": BOT_USER}  # What a person types, such as #class, and its id.
        self.files: dict[str, File] = {}
        self.homes: dict[str, View] = {}
        self.modals: defaultdict[str, list[View]] = defaultdict(list)
        self.notices: defaultdict[str, list[Message]] = defaultdict(list)
        self.tickets: dict[str, Ticket] = {}
        self.violations: list[str] = []
        self.token_error: str | None = None  # Such as token_revoked: what the bot's token gets, until this is unset.
        self.hides_members = False  # Of archived channels, and public ones without the bot. Slack may do either.
        self._microseconds = 0

    @property
    def teacher_ids(self) -> list[str]:
        return [user.id for user in list(self.users.values()) if user.teacher]

    def add_user(
        self, name: str, teacher: bool = False, tz: str = User.tz, id: str | None = None, external: bool = False
    ) -> str:
        """Add a person to the public channels, and a teacher to the private ones too."""
        user = User(id or new_id("U"), name, teacher, tz, external)
        with self.lock:
            self.users[user.id], self.named[f"@{name}"] = user, user.id
            for channel in self.channels.values():
                if channel.kind == "channel" or (teacher and channel.kind == "group"):
                    channel.members.add(user.id)
            self.channels[user.dm_channel] = Channel(user.dm_channel, "directmessage", "im", {user.id, BOT_USER})
        return user.id

    def add_channel(
        self,
        name: str,
        members: Iterable[str] | None = None,
        private: bool = False,
        bot: bool = True,
        id: str | None = None,
    ) -> str:
        """Add a channel, of everyone unless `members` says who."""
        with self.lock:
            people = set(self.users if members is None else members) - {BOT_USER}
            kind = "group" if private else "channel"
            channel = Channel(id or new_id("C"), name, kind, people | {BOT_USER} if bot else people)
            self.channels[channel.id], self.named[f"#{name}"] = channel, channel.id
        return channel.id

    def set_member(self, channel_id: str, user: str, *, is_in: bool) -> None:
        """Have someone join or leave a channel, and tell the app if it is there."""
        channel = self.channels[channel_id]
        with self.lock:
            channel.members.add(user) if is_in else channel.members.discard(user)
            event = {"type": f"member_{'joined' if is_in else 'left'}_channel", "user": user, "ts": self.next_ts()}
            self._raise(channel, event, "channels:read" if channel.kind == "channel" else "groups:read")

    def add_file(self, user: str, name: str, data: bytes) -> File:
        file = File(new_id("F"), user, name, data, self.url)
        self.files[file.id] = file
        return file

    def next_ts(self) -> str:
        """Returns the time now, as a `ts` that no other message has."""
        with self.lock:
            self._microseconds = max(self._microseconds + 1, int(clock.now() * 10**6))
            return "{}.{:06d}".format(*divmod(self._microseconds, 1_000_000))

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(sorted(self.scopes)))

    def channel_for_bot(self, id: str, joined: bool = True) -> Channel:
        channel = self.channels.get(id)
        if channel is None or (BOT_USER not in channel.members and channel.kind != "channel"):
            raise SlackError("channel_not_found")
        if joined and BOT_USER not in channel.members:
            raise SlackError("not_in_channel")
        return channel

    def thread(self, channel: str, ts: str, viewer: str | None = None) -> list[Message]:
        """Returns a thread, root first, with the private notices that `viewer` sees in it."""
        with self.lock:
            messages = self.channels[channel].threads.get(ts, [])
            return [m for m in messages if m.only_for in (None, viewer) and not m.deleted]

    def threads(self, channel: str, viewer: str | None = None) -> list[list[Message]]:
        with self.lock:
            return [thread for ts in self.channels[channel].threads if (thread := self.thread(channel, ts, viewer))]

    def permalink(self, message: Message) -> str:
        query = f"?thread_ts={message.thread_ts}&cid={message.channel}" if message.thread_ts else ""
        return f"{self.url}archives/{message.channel}/p{message.ts.replace('.', '')}{query}"

    def post(self, message: Message) -> Message:
        with self.lock:
            channel = self._unarchived(message.channel)
            parent = channel.by_ts.get(message.thread_ts or "")
            message.ts, message.thread_ts = self.next_ts(), parent.root_ts if parent else None
            channel.by_ts[message.ts] = message
            channel.threads.setdefault(message.root_ts, []).append(message)
            for file in message.files:
                file.channels.add(channel.id)
            if message.only_for:
                self.notices[message.only_for].append(message)
                return message
            if f"<@{BOT_USER}>" in message.text and channel.kind != "im" and not message.from_bot:
                self._raise(channel, message.as_json() | {"type": "app_mention"}, "app_mentions:read")
            details = present(subtype=message.files and "file_share", channel_type=channel.kind)
            self._raise(channel, message.as_json() | details, channel.scope("history"))
            return message

    def edit(self, message: Message, text: str, blocks: list[Json], metadata: Json | None) -> None:
        with self.lock:
            channel, before = self._unarchived(message.channel), message.as_json()
            message.text, message.blocks, message.metadata = text, blocks, metadata
            if message.only_for:
                self.notices[message.only_for].append(message)
                return
            message.edited = self.next_ts()
            self._raise_change(channel, "message_changed", before, message=message.as_json())

    def delete(self, message: Message) -> None:
        with self.lock:
            message.deleted = True
            if not message.only_for:
                channel = self.channels[message.channel]
                self._raise_change(channel, "message_deleted", message.as_json(), deleted_ts=message.ts)

    def _unarchived(self, id: str) -> Channel:
        if self.channels[id].archived:
            raise SlackError("is_archived")
        return self.channels[id]

    def _raise_change(self, channel: Channel, subtype: str, before: Json, **details: object) -> None:
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": self.next_ts(), **details}
        self._raise(
            channel, event | {"previous_message": before, "channel_type": channel.kind}, channel.scope("history")
        )

    def _raise(self, channel: Channel, event: Json, scope: str) -> None:
        if BOT_USER in channel.members and scope in self.scopes:
            self.delivery.send_event(event | {"channel": channel.id, "event_ts": event["ts"]})
