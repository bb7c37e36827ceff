"""Reading from Slack's history what was sent to the bot, or edited, while it was not listening."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from sqlalchemy import func, select

from bot.features.intake.events import FOLLOWS_WITHIN, edit_from, job_of, job_of_edit, request_from
from bot.features.intake.split_pastes import CUT
from bot.jobs.names import Job
from bot.payloads import Sent
from bot.slack.context import Bot
from bot.slack.failures import NOT_A_MEMBER, SlackRefused
from graphs.clients.pacing import Allowance
from storage import clock
from storage.records.classwork import AssignmentState, Thread, assignments
from storage.records.messages import DAY, Request
from storage.records.runs import OF_PAPERS, Run, RunKind

log = logging.getLogger("rubricate.catching_up")

A_MINUTE, AT_ONCE = 40, 8  # calls to each method. Slack allows 50, and posts need some, to see if they have arrived.
_SAVED_UP = (AT_ONCE - 1) * 60 / A_MINUTE  # seconds
PAGE = 200
GONE = {*NOT_A_MEMBER, "thread_not_found", "access_denied"}
# Slack lists messages by when they were sent, so an edit or a new reply is found only by reading further back.
_THREADS_BACK, _CHANNELS_BACK = DAY, 14 * DAY

SlackMessage = dict[str, Any]


class Found(NamedTuple):
    """A message or an edit, as the request and the job that its event would have made."""

    request: Request
    job: Job


class History:
    """Slack's history, read more slowly than Slack allows."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._allowances: defaultdict[str, Allowance] = defaultdict(lambda: Allowance(A_MINUTE, _SAVED_UP))
        self._dms: dict[str, str] = {}  # by person
        self._mentions: dict[str, list[SlackMessage]] = {}  # by person

    @cached_property
    def _bot_user(self) -> str:
        return str(self._bot.api.call("auth.test")["user_id"])

    def people(self) -> list[str]:
        """Return everyone with a DM or a thread, the likeliest writers first.

        Those are newcomers and students with open work, and within each group whoever wrote last.
        """
        db = self._bot.db
        with db.read() as session:
            latest = select(Request.owner, func.max(Request.created)).group_by(Request.owner)
            wrote = {owner: at for owner, at in session.execute(latest)}  # noqa: C416
            places = session.execute(select(Thread.owner, Thread.channel).union(select(Request.owner, Request.channel)))
            self._dms = {owner: channel for owner, channel in places if channel.startswith("D")}
        self._dms |= {dm["user"]: dm["id"] for dm in self._conversations("im", "im:read", "a newcomer's first message")}
        everyone = {*self._dms, *db.all(select(Thread.owner)), *db.all(select(Run.owner).filter_by(kind=RunKind.PAPER))}
        at_work = {student for each in assignments(db, state=AssignmentState.OPEN) for student in each.roster}
        return sorted(everyone, key=lambda person: (person in wrote and person not in at_work, -wrote.get(person, 0)))

    def people_who_mentioned_the_bot(self, since: float) -> list[str]:
        """Read the bot's channels, after `people`, and return who has mentioned it there. Other talk is not kept."""
        joined = self._conversations("public_channel,private_channel", "channels:read and groups:read", "a mention")
        self._mentions = defaultdict(list)
        for channel in joined:
            for message in self._meant_for_the_bot(self._in_channel(channel["id"], since)):
                if _last_written(message) > since:
                    self._mentions[message["user"]].append(message)
        return list(self._mentions)

    def sent_by(self, person: str, since: float, *, at_once: bool = False) -> list[Found]:
        """Return a person's messages and edits in their DM, their threads and their mentions, oldest first.

        With `at_once` it waits neither for `people` nor for its turn.
        """
        read = partial(self._messages, is_paced=not at_once)
        messages = {(m["channel"], m["ts"]): m for m in self._mentions.get(person, [])}
        threads = {(t.channel, t.ts) for t in self._bot.db.all(select(Thread).filter_by(owner=person))}
        papers = self._bot.db.all(
            select(Run).filter_by(owner=person).where(Run.kind.in_(OF_PAPERS), Run.thread_ts != "")
        )
        threads |= {(paper.channel, paper.thread_ts) for paper in papers}
        if dm := self._dms.get(person) or (self._bot.poster.dm(person) if at_once else ""):
            # All of it, since history leaves replies out: only its first message shows that an old thread has new ones.
            roots = read("conversations.history", dm)
            threads = {thread for thread in threads if thread[0] != dm}
            threads |= {(dm, root["ts"]) for root in roots if _last_reply(root) > since - _THREADS_BACK}
            messages |= {(dm, root["ts"]): root for root in roots}
        for channel, ts in sorted(threads):
            replies = read("conversations.replies", channel, ts=ts, oldest=f"{since - _THREADS_BACK:.6f}")
            messages |= {(channel, reply["ts"]): reply for reply in replies}
        found = (each for m in messages.values() if m.get("user") == person for each in self._news_in(m, since))
        return sorted(found, key=lambda each: each.request.sent_at)

    def _news_in(self, message: SlackMessage, since: float) -> Iterator[Found]:
        """Yield a message if it was sent since then, and its last edit if that was made since."""
        if (sent := request_from(message, self._bot_user)) is None:
            return
        if sent.sent_at > since:
            yield Found(sent, job_of(sent))
        if (edited := message.get("edited")) and float(edited["ts"]) > since:
            edit = edit_from(sent, edited["ts"])
            edit.created = float(edited["ts"])
            yield Found(edit, job_of_edit(edit, sent))

    def _in_channel(self, channel: str, since: float) -> list[SlackMessage]:
        """Return a channel's recent messages, with the replies of each thread that has new ones."""
        roots = self._messages("conversations.history", channel, oldest=f"{max(since - _CHANNELS_BACK, 0):.6f}")
        messages = {root["ts"]: root for root in roots}
        is_for_cases = any(channel == course.cases_channel for course in self._bot.people.courses.all())
        for root in [] if is_for_cases else roots:  # there, every card has a reply, and no student writes
            if _last_reply(root) > since:
                messages |= {
                    each["ts"]: each for each in self._messages("conversations.replies", channel, ts=root["ts"])
                }
        return sorted(messages.values(), key=lambda message: float(message["ts"]))

    def _meant_for_the_bot(self, messages: Iterable[SlackMessage]) -> Iterator[SlackMessage]:
        """Yield the mentions, and the further pieces of a paste that began with one."""
        cut_at: dict[tuple[str, str], float] = {}  # by sender and thread
        for message in messages:
            if sent := request_from(message, self._bot_user):
                where = sent.owner, sent.thread_ts
                if Sent.of(sent).mention or sent.sent_at - cut_at.get(where, 0) <= FOLLOWS_WITHIN:
                    cut_at[where] = sent.sent_at if len(sent.text) in CUT else 0
                    yield message

    def _conversations(self, types: str, scope: str, missed: str) -> list[dict[str, Any]]:
        try:
            return list(self._pages("users.conversations", "channels", types=types, exclude_archived=True))
        except SlackRefused as error:
            if error.code != "missing_scope":
                raise
            log.warning("Without the scope %s, %s that was missed is not found. Reinstall the app.", scope, missed)
            return []

    def _messages(self, method: str, channel: str, *, is_paced: bool = True, **arguments: str) -> list[SlackMessage]:
        pages = self._pages if is_paced else self._bot.api.pages
        try:
            listed = pages(method, "messages", channel=channel, **arguments)
            return [message | {"channel": channel} for message in listed]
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
        """Waits for this method's turn, and exits if the app stops meanwhile."""
        allowance = self._allowances[method]
        if clock.wait(self._bot.stopped, allowance.seconds_to_wait()):
            raise SystemExit
        allowance.spend()


def _last_reply(root: SlackMessage) -> float:
    return float(root.get("latest_reply", 0))


def _last_written(message: SlackMessage) -> float:
    return float(message.get("edited", message)["ts"])
