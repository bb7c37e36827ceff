"""Looking things up: the app itself, people, channels and what was said in them."""

from collections.abc import Sequence
from decimal import Decimal
from typing import TypeVar

from bot.sandbox.api.arguments import flag
from bot.sandbox.slack_objects import BOT, BOT_USER, TEAM, Channel, Json, Message, SlackError, User
from bot.sandbox.workspace import Workspace

T = TypeVar("T")
LARGEST_PAGE = 1000


def auth_test(workspace: Workspace, args: Json) -> Json:
    bot = {"user": workspace.users[BOT_USER].handle, "user_id": BOT_USER, "bot_id": BOT}
    return {"url": workspace.url, "team": "Sandbox", "team_id": TEAM, "is_enterprise_install": False, **bot}


def open_connection(workspace: Workspace, args: Json) -> Json:
    return {"url": f"{workspace.url.replace('http', 'ws', 1)}link/{workspace.delivery.link}"}


def user_info(workspace: Workspace, args: Json) -> Json:
    return {"user": _user(workspace, args["user"]).as_json("users:read.email" in workspace.scopes)}


def list_users(workspace: Workspace, args: Json) -> Json:
    users, more = _page([user for user in workspace.users.values() if not user.external], args, LARGEST_PAGE)
    return {"members": [user.as_json("users:read.email" in workspace.scopes) for user in users], **more}


def open_dm(workspace: Workspace, args: Json) -> Json:
    return {"channel": {"id": _user(workspace, args["users"]).dm_channel}}


def list_conversations(workspace: Workspace, args: Json) -> Json:
    """Lists the channels that the app is in, or its DMs, which exist from their first message."""
    if args.get("types") == "public_channel,private_channel":
        workspace.require("channels:read")
        workspace.require("groups:read")
        joined = [c for c in workspace.channels.values() if c.kind != "im" and BOT_USER in c.members]
        listed, more = _page([c for c in joined if not (c.archived and flag(args, "exclude_archived"))], args)
        return {"channels": [channel.as_json() for channel in listed], **more}
    if args.get("types") != "im":
        raise SlackError("invalid_types")
    workspace.require("im:read")
    dms, more = _page([c for c in workspace.channels.values() if c.kind == "im" and c.threads], args)
    return {"channels": [dm.as_json() for dm in dms], **more}


def channel_info(workspace: Workspace, args: Json) -> Json:
    return {"channel": _channel(workspace, args, "read").as_json()}


def members(workspace: Workspace, args: Json) -> Json:
    channel = _channel(workspace, args, "read")
    if workspace.hides_members and (channel.archived or BOT_USER not in channel.members):
        raise SlackError("channel_not_found")
    ids, more = _page(sorted(channel.members), args)
    return {"members": ids, **more}


def history(workspace: Workspace, args: Json) -> Json:
    channel = _channel(workspace, args, "history")
    roots = [thread[0] for thread in reversed(workspace.threads(channel.id)) if not thread[0].thread_ts]
    return _listing(workspace, _between(roots, args), args)


def replies(workspace: Workspace, args: Json) -> Json:
    channel = _channel(workspace, args, "history")
    message = channel.by_ts.get(args["ts"])
    if message is None or message.only_for or message.deleted:
        raise SlackError("thread_not_found")
    # The root comes first, whatever times were asked for.
    return _listing(workspace, [message, *_between(workspace.thread(channel.id, message.ts)[1:], args)], args)


def _user(workspace: Workspace, id: str) -> User:
    if id not in workspace.users:
        raise SlackError("user_not_found")
    return workspace.users[id]


def _channel(workspace: Workspace, args: Json, action: str) -> Channel:
    channel = workspace.channel_for_bot(args["channel"], joined=action == "history")
    workspace.require(channel.scope(action))
    return channel


def _between(messages: list[Message], args: Json) -> list[Message]:
    oldest, latest = Decimal(str(args.get("oldest") or 0)), Decimal(str(args.get("latest") or "inf"))
    ends = (oldest, latest) if flag(args, "inclusive") else ()
    return [message for message in messages if oldest < (ts := Decimal(message.ts)) < latest or ts in ends]


def _listing(workspace: Workspace, messages: list[Message], args: Json) -> Json:
    page, more = _page(messages, args)
    listed = []
    for message in page:
        count = len(workspace.thread(message.channel, message.ts)) - 1
        thread = {"thread_ts": message.ts, "reply_count": count} if count > 0 else {}
        thread |= {"latest_reply": workspace.thread(message.channel, message.ts)[-1].ts} if thread else {}
        listed.append(message.as_json(flag(args, "include_all_metadata")) | thread)
    return {"messages": listed, "has_more": bool(more["response_metadata"]["next_cursor"]), **more}


def _page(items: Sequence[T], args: Json, default: int = 100) -> tuple[Sequence[T], Json]:
    cursor = (args.get("cursor") or "0").removeprefix("after-")
    if not cursor.isdecimal():
        raise SlackError("invalid_cursor")
    start = int(cursor)
    end = start + min(int(args.get("limit") or 0) or default, LARGEST_PAGE)
    return items[start:end], {"response_metadata": {"next_cursor": f"after-{end}" if end < len(items) else ""}}
