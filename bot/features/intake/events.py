"""The listeners for Slack's events: each message, mention, edit or opening of Home becomes a request and a job."""

from contextlib import nullcontext
from typing import Any

from slack_bolt import BoltContext

from bot.features.intake.ids import IntakeJob
from bot.features.intake.paste_buffer import PasteBuffer
from bot.features.intake.split_pastes import CUT
from bot.jobs.names import Job, SharedJob, lane_of
from bot.payloads import Sent
from bot.slack.files import essentials
from bot.slack.router import Router
from bot.slack.text import as_typed
from storage import clock
from storage.records import Database, new_id
from storage.records.classwork import work_in_thread
from storage.records.messages import Request, recent_messages
from storage.records.runs import paper_in_thread

FROM_A_PERSON = (None, "file_share", "thread_broadcast")
FOLLOWS_WITHIN = 5  # seconds in which a message with no mention may be the rest of a paste that had one


def register(router: Router) -> None:
    db, jobs = router.bot.db, router.jobs
    recent = PasteBuffer()

    def message(event: dict[str, Any], context: BoltContext) -> None:
        """Store a message and queue its job. It can arrive as two events and their retries, which all become one."""
        if event.get("subtype") == "message_changed":
            edited(event, context.bot_user_id or "")
            return
        request = request_from(event, context.bot_user_id or "")
        if request is None:
            return
        # In a channel, the pieces of one paste must not pass each other between the look and the write.
        with nullcontext() if request.channel.startswith("D") else recent.lock:
            if not _is_for_the_bot(db, request):
                recent.hold(request)
                return
            pieces = [request, *(recent.take_after(request, FOLLOWS_WITHIN) if len(request.text) in CUT else [])]
            for piece in pieces:
                if not db.add(piece) and piece.files:
                    db.change(piece, files=piece.files)
        for piece in pieces:
            jobs.enqueue(job_of(piece))

    def edited(event: dict[str, Any], bot_user: str) -> None:
        """Store an edit and queue its job. Slack also sends this when a link unfurls, with the same text."""
        now, before = event.get("message", {}), event.get("previous_message")
        if not before or "ts" not in now or before.get("text") == now.get("text"):
            return
        said = request_from({"type": "message", **now, "channel": event["channel"]}, bot_user)
        if said and _is_for_the_bot(db, said):
            db.add(edit := edit_from(said, now.get("edited", event)["ts"]))
            jobs.enqueue(job_of_edit(edit, said))

    def home_opened(event: dict[str, Any]) -> None:
        if event.get("tab") == "home":
            request = Request(id=new_id(event["user"]), owner=event["user"])
            db.add(request)
            jobs.enqueue(Job(SharedJob.HOME, request.id, lane_of(request.owner)))

    router.app.event("message")(message)
    router.app.event("app_mention")(message)
    router.app.event("app_home_opened")(home_opened)


def request_from(message: dict[str, Any], bot_user: str) -> Request | None:
    """Return the request in a person's message, as an event or as history gives it."""
    if message.get("subtype") not in FROM_A_PERSON or message.get("bot_id") or not message.get("user"):
        return None
    text, ts = message.get("text") or "", message["ts"]
    return Request(
        id=new_id(message["channel"], at=ts),
        owner=message["user"],
        channel=message["channel"],
        thread_ts=message.get("thread_ts", "") if message.get("thread_ts") != ts else "",
        ts=ts,
        text=as_typed(text),
        files=[essentials(file) for file in message.get("files", [])],
        fields=Sent(mention=message["type"] == "app_mention" or f"<@{bot_user}" in text).stored(),
    )


def edit_from(message: Request, edited_at: str) -> Request:
    """Return the request for a message's new text. Its id is the same whether an event or history tells of it."""
    return Request(
        id=new_id(message.id, message.text, at=edited_at),
        owner=message.owner,
        channel=message.channel,
        thread_ts=message.thread_ts or message.ts,
        text=message.text,
        fields=message.fields,
    )


def job_of_edit(edit: Request, message: Request) -> Job:
    return Job(IntakeJob.EDITED, edit.id, lane_of(edit.owner), tag=message.id)


def job_of(message: Request) -> Job:
    return Job(IntakeJob.MESSAGE, message.id, lane_of(message.owner), tag="files" if message.files else "")


def _is_for_the_bot(db: Database, request: Request) -> bool:
    """Say whether a message is meant for the bot. The rest of a channel's talk is never stored."""
    if request.channel.startswith("D") or Sent.of(request).mention:
        return True
    if request.thread_ts and work_in_thread(db, request.channel, request.thread_ts, request.owner):
        return True
    if paper_in_thread(db, request.channel, request.thread_ts, owner=request.owner):
        return True
    return bool(recent_messages(db, request.owner, request.channel, since=clock.now() - FOLLOWS_WITHIN))
