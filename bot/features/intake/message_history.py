"""Reading one person's past messages from Slack, more slowly than Slack allows."""

import logging
import time
from collections.abc import Iterator
from typing import Any

from sqlalchemy import func, select

from bot.features.intake.events import request_from
from bot.slack.api import NOT_A_MEMBER, SlackRefused
from bot.slack.context import Bot
from storage.records.classwork import Thread
from storage.records.messages import Request
from storage.records.runs import Run, RunKind

log = logging.getLogger("rubricate.catching_up")

A_MINUTE, AT_ONCE = 40, 8  # calls to each method. Slack allows 50, and posts need some, to see if they have arrived.
PAGE = 200
GONE = {*NOT_A_MEMBER, "thread_not_found", "access_denied"}


class History:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._rested_at: dict[str, float] = {}
        self._dms: dict[str, str] = {}
        self._bot_user = ""

    def people(self) -> list[str]:
        """Everyone with a DM or a thread, the likeliest writers first: newcomers, then whoever wrote last."""
        db = self._bot.db
        self._bot_user = self._bot.api.call("auth.test")["user_id"]
        with db.read() as session:
            latest = select(Request.owner, func.max(Request.created)).group_by(Request.owner)
            wrote = {owner: at for owner, at in session.execute(latest)}  # noqa: C416
            places = session.execute(select(Thread.owner, Thread.channel).union(select(Request.owner, Request.channel)))
            self._dms = {owner: channel for owner, channel in places if channel.startswith("D")}
        try:
            self._dms |= {dm["user"]: dm["id"] for dm in self._pages("users.conversations", "channels", types="im")}
        except SlackRefused as error:
            if error.code != "missing_scope":
                raise
            log.warning("Without the scope im:read, a first message that was missed is not found. Reinstall the app.")
        everyone = {*self._dms, *db.all(select(Thread.owner)), *db.all(select(Run.owner).filter_by(kind=RunKind.PAPER))}
        return sorted(everyone, key=lambda person: -wrote.get(person, float("inf")))

    def sent_by(self, person: str, since: float) -> list[Request]:
        """Their messages in their DM, their threads and those of their papers, oldest first."""
        oldest = f"{since:.6f}"
        found: dict[tuple[str, str], dict[str, Any]] = {}
        threads = {(t.channel, t.ts) for t in self._bot.db.all(select(Thread).filter_by(owner=person))}
        papers = self._bot.db.all(select(Run).filter_by(owner=person, kind=RunKind.PAPER).where(Run.thread_ts != ""))
        threads |= {(paper.channel, paper.thread_ts) for paper in papers}
        if dm := self._dms.get(person):
            # All of it, since history leaves replies out: only its first message shows that an old thread has new ones.
            roots = self._messages("conversations.history", channel=dm)
            threads = {thread for thread in threads if thread[0] != dm}
            threads |= {(dm, root["ts"]) for root in roots if float(root.get("latest_reply", 0)) > since}
            found |= {(dm, root["ts"]): root for root in roots}
        for channel, ts in sorted(threads):
            replies = self._messages("conversations.replies", channel=channel, ts=ts, oldest=oldest)
            found |= {(channel, reply["ts"]): reply for reply in replies}
        theirs = (
            request_from(message | {"channel": channel}, self._bot_user)
            for (channel, ts), message in found.items()
            if message.get("user") == person and float(ts) > since
        )
        return sorted(filter(None, theirs), key=lambda request: request.sent_at)

    def _messages(self, method: str, **arguments: str) -> list[dict[str, Any]]:
        try:
            return list(self._pages(method, "messages", **arguments))
        except SlackRefused as error:
            if error.code not in GONE:
                raise
            return []

    def _pages(self, method: str, key: str, **arguments: Any) -> Iterator[dict[str, Any]]:
        cursor = None
        while True:
            self._pace(method)
            page = self._bot.api.call(method, cursor=cursor, limit=PAGE, **arguments)
            yield from page.get(key, [])
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return

    def _pace(self, method: str) -> None:
        now, interval = time.monotonic(), 60 / A_MINUTE
        self._rested_at[method] = max(self._rested_at.get(method, now), now) + interval
        if self._bot.stopped.wait(self._rested_at[method] - now - AT_ONCE * interval):
            raise SystemExit
