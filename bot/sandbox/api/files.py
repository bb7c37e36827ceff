"""Uploads, in Slack's three steps, and file details."""

from bot.sandbox.api.arguments import checked_message, structured
from bot.sandbox.slack_objects import BOT_USER, File, Json, Message, SlackError
from bot.sandbox.workspace import Workspace


def visible_file(workspace: Workspace, id: str) -> File:
    """Returns a file if the bot may see it: one from a form, or from a channel that it is in."""
    file = workspace.files.get(id)
    if file is None or (file.channels and not any(BOT_USER in workspace.channels[c].members for c in file.channels)):
        raise SlackError("file_not_found")
    return file


def info(workspace: Workspace, args: Json) -> Json:
    file = visible_file(workspace, args["file"])
    shares = {
        f"{kind}s": [id for id in file.channels if workspace.channels[id].kind == kind]
        for kind in ("channel", "group", "im")
    }
    return {"file": file.as_json() | shares}


def start_upload(workspace: Workspace, args: Json) -> Json:
    if int(args["length"]) < 1:
        raise SlackError("invalid_arguments")
    file = workspace.add_file(BOT_USER, args["filename"], b"")
    return {"file_id": file.id, "upload_url": f"{workspace.url}upload/{file.id}"}


def receive(workspace: Workspace, id: str, data: bytes) -> Json:
    file = visible_file(workspace, id)
    if file.user != BOT_USER or file.channels:
        raise SlackError("file_not_found")
    file.data = data
    return {}


def complete_upload(workspace: Workspace, args: Json) -> Json:
    listed = structured(args, "files")
    files = [visible_file(workspace, entry["id"]) for entry in listed]
    if any(file.channels or not file.data for file in files):
        raise SlackError("file_not_found")
    for file, entry in zip(files, listed, strict=True):
        file.title = entry.get("title") or ""
    if id := args.get("channel_id"):
        message = Message(workspace.channel_for_bot(id).id, BOT_USER, files=files, thread_ts=args.get("thread_ts"))
        if comment := args.get("initial_comment"):
            message.text, _ = checked_message(workspace, {"text": comment})
        elif args.get("blocks"):
            _, message.blocks = checked_message(workspace, args)
        workspace.post(message)
    return {"files": [file.as_json() for file in files]}
