"""Posting and changing messages."""

import json

from bot.sandbox.api.arguments import checked_message, flag, structured
from bot.sandbox.slack_objects import BOT_USER, Json, Message, SlackError, Ticket, present
from bot.sandbox.workspace import Workspace

METADATA_BYTES = 4_000
RESPONSE_URL_USES, RESPONSE_URL_SECONDS = 5, 30 * 60


def destination(workspace: Workspace, args: Json) -> str:
    """Returns the channel that a post goes to. One to a person's id goes to their DM."""
    id = str(args.get("channel"))
    return workspace.users[id].dm_channel if id in workspace.users else id


def post_message(workspace: Workspace, args: Json) -> Json:
    channel = workspace.channel_for_bot(destination(workspace, args), "chat:write.public" not in workspace.scopes)
    text, blocks = checked_message(workspace, args)
    metadata = _metadata(workspace, args)
    message = workspace.post(Message(channel.id, BOT_USER, text, blocks, [], args.get("thread_ts"), metadata))
    warning = present(warning=len(text) < len(args.get("text") or "") and "message_truncated")
    return {"channel": channel.id, "ts": message.ts, "message": message.as_json(), **warning}


def post_ephemeral(workspace: Workspace, args: Json) -> Json:
    channel = workspace.channel_for_bot(destination(workspace, args))
    if args["user"] not in channel.members:
        raise SlackError("user_not_in_channel")
    text, blocks = checked_message(workspace, args)
    notice = Message(channel.id, BOT_USER, text, blocks, thread_ts=args.get("thread_ts"), only_for=args["user"])
    if notice.thread_ts and len(workspace.thread(channel.id, notice.thread_ts)) == 1:
        workspace.violations.append("never_shown: Slack shows no ephemeral message in a thread that has no replies")
        return {"message_ts": workspace.next_ts()}
    return {"message_ts": workspace.post(notice).ts}


def update(workspace: Workspace, args: Json) -> Json:
    message = _find(workspace, args["channel"], args["ts"])
    if not message.from_bot:
        raise SlackError("cant_update_message")
    text, blocks = checked_message(workspace, args, updating=True)
    workspace.edit(message, text, blocks, _metadata(workspace, args) if "metadata" in args else message.metadata)
    return {"channel": message.channel, "ts": message.ts, "text": text, "message": message.as_json()}


def get_permalink(workspace: Workspace, args: Json) -> Json:
    message = _find(workspace, args["channel"], args["message_ts"])
    return {"channel": message.channel, "permalink": workspace.permalink(message)}


def use_response_url(workspace: Workspace, id: str, args: Json) -> Json:
    ticket = workspace.tickets.get(id)
    if ticket is None or ticket.age > RESPONSE_URL_SECONDS:
        raise SlackError("expired_url")
    if ticket.uses >= RESPONSE_URL_USES:
        raise SlackError("used_url")
    ticket.uses += 1
    respond(workspace, ticket, args)
    return {}


def respond(workspace: Workspace, ticket: Ticket, args: Json) -> Message | None:
    """Answer a command or a click. The answer to a click replaces the clicked message unless it says otherwise."""
    clicked = ticket.message
    if clicked and flag(args, "delete_original"):
        workspace.delete(clicked)
        return None
    text, blocks = checked_message(workspace, args)
    if clicked and args.get("replace_original", True):
        workspace.edit(clicked, text, blocks, clicked.metadata)
        return clicked
    only_for = None if args.get("response_type") == "in_channel" else ticket.user
    thread_ts = args.get("thread_ts") or (clicked.thread_ts if clicked and only_for else None)
    return workspace.post(Message(ticket.channel, BOT_USER, text, blocks, thread_ts=thread_ts, only_for=only_for))


def _find(workspace: Workspace, channel: str, ts: str) -> Message:
    message = workspace.channel_for_bot(channel, joined=False).by_ts.get(ts)
    if message is None or message.only_for or message.deleted:
        raise SlackError("message_not_found")
    return message


def _metadata(workspace: Workspace, args: Json) -> Json | None:
    """Returns a post's metadata. Slack drops what it cannot use, and posts the message all the same."""
    metadata: Json | None = structured(args, "metadata")
    if not metadata:
        return None
    if not {"event_type", "event_payload"} <= metadata.keys() or len(json.dumps(metadata)) > METADATA_BYTES:
        workspace.violations.append(f"invalid_metadata_format: it lacks a field or is over {METADATA_BYTES} bytes")
        return None
    return metadata
