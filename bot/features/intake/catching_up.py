"""Taking up the messages that were sent while the app was not listening.

A missed message becomes the same request and the same job as a delivered one, so it is handled once however it comes.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from sqlalchemy import select

from bot.features.intake.connection_gaps import Ear
from bot.features.intake.events import job_of
from bot.features.intake.ids import IntakeJob
from bot.features.intake.message_history import History
from bot.features.privacy.ids import PrivacyJob
from bot.jobs.names import Job, Jobs, Queue, job_named, lane_of
from bot.jobs.runner import log_failure
from bot.slack.connection import IsConnected
from bot.slack.context import Bot
from bot.slack.markup import count
from storage.records.gaps import Bookmark, Hearing, HeldJob, close_gap, drop_bookmarks, move_bookmark
from storage.records.messages import DAY, Request

log = logging.getLogger("rubricate.catching_up")

_LOOK = 0.2  # seconds between looks at the connection
_RETRIES = 7 * 60  # Slack may still have been trying to deliver a message this old when the gap began
_SHORTEST_HOLD, _LONGEST_HOLD = 10, 600
LONGEST_PAUSE = 15
_UNREAD = (IntakeJob.MESSAGE, IntakeJob.ESSAY_FORM, IntakeJob.EDITED)


class _RememberedJobs(Jobs, Protocol):
    def knows(self, request_id: str) -> bool:
        """Whether a job on this request has been queued."""

    def span(self, before: float) -> tuple[float, float]:
        """When the first and the last job were queued."""


class CatchUp:
    """Stands between the listeners and the jobs, so that what a person sends now goes behind what they sent before."""

    def __init__(self, bot: Bot, jobs: _RememberedJobs) -> None:
        self._bot, self._db, self._jobs = bot, bot.db, jobs
        self._ear, self._history = Ear(bot.db), History(bot)
        self._following, self._wake = False, threading.Event()
        self._unread: dict[str, str] = {}  # people, by lane
        self._listed_at = 0.0  # the gap's end, when they were listed
        self._found = 0

    def begin(self) -> None:
        """Call once the jobs run, and before any are forgotten."""
        self._ear.begin(*self._jobs.span(before=self._ear.started))

    def follow(self, is_connected: IsConnected) -> None:
        def listen() -> None:
            if self._ear.check(is_connected):
                self._wake.set()
            self._bot.stopped.wait(_LOOK)

        self._following = True
        for step in (listen, self._read_next, self._release_overdue):
            threading.Thread(target=self._repeat, args=(step,), name="catching up", daemon=True).start()

    def enqueue(self, job: Job) -> None:
        if job.name == PrivacyJob.FORGET and (request := self._db.find(Request, job.id)):
            move_bookmark(self._db, job.lane, forgotten=request.created)
            self._heed_held(job.lane)
        if self._following and job.queue == Queue.INTAKE and self._must_wait(job.lane):
            self._db.add(_held(job, until=time.time() + self._longest_hold()))
            self._wake.set()
        else:
            self._jobs.enqueue(job)

    def horizon(self) -> float:
        """No older message will be read, so the jobs on those need not be remembered."""
        return _start_of_gap(self._ear.hearing) - _RETRIES

    def _must_wait(self, lane: str) -> bool:
        return self._ear.deaf or self._is_behind(lane, self._ear.hearing) or bool(self._held_in(lane))

    def _is_behind(self, lane: str, hearing: Hearing) -> bool:
        return hearing.gap_start is not None and self._bookmark(lane).read_until < hearing.gap_end

    def _longest_hold(self) -> float:
        """As long as the gap, so that a quick restart cannot hold a burst to the pace of reading history."""
        deaf, hearing = self._ear.deaf, self._ear.hearing
        length = (time.time() if deaf else hearing.gap_end) - _start_of_gap(hearing)
        return min(max(length, _SHORTEST_HOLD), _LONGEST_HOLD)

    def _read_next(self) -> None:
        """One person's turn. Those who are waiting go first."""
        self._wake.clear()
        deaf, hearing = self._ear.deaf, self._ear.hearing
        waiting = self._db.all(select(HeldJob.lane).order_by(HeldJob.id).limit(1))
        if deaf or (hearing.gap_start is None and not waiting):
            self._wake.wait(_SHORTEST_HOLD)
        elif hearing.gap_start is not None and self._listed_at != hearing.gap_end:
            self._unread = {lane_of(person): person for person in self._history.people()}
            self._listed_at = hearing.gap_end
        elif lane := next(iter(waiting or self._unread), None):
            self._bring_up_to_date(lane, hearing)
        else:
            close_gap(self._db, hearing.gap_end)
            drop_bookmarks(self._db, before=self.horizon())
            log.info("Caught up with Slack, and found %s.", count(self._found, "missed message"))
            self._found = 0

    def _bring_up_to_date(self, lane: str, hearing: Hearing) -> None:
        if not self._is_behind(lane, hearing):
            self._release(lane)
        else:
            if person := self._unread.pop(lane, None):
                self._unread[lane] = person  # last, so that one DM that fails does not keep the others unread
            self._release(lane, self._missed(person, hearing) if person else ())
            move_bookmark(self._db, lane, read_until=hearing.gap_end)
        self._unread.pop(lane, None)

    def _missed(self, person: str, hearing: Hearing) -> list[Job]:
        bookmark, days = self._bookmark(lane_of(person)), self._bot.settings.retention_days
        unread_from = max(_start_of_gap(hearing), bookmark.read_until) - _RETRIES
        sent = self._history.sent_by(person, max(unread_from, hearing.first, time.time() - days * DAY if days else 0))
        forgotten = self._bookmark(lane_of(person)).forgotten  # they may have asked while Slack was answering
        # The jobs tell what has been handled, since a request goes when its sender's work is deleted.
        unread = [request for request in sent if not self._jobs.knows(request.id)]
        missed = [request for request in unread if request.sent_at > forgotten]
        for request in unread:
            if request.sent_at <= forgotten:
                self._only_heed(request)
        for request in missed:  # all before any job, so that the pieces of a paste find each other
            request.created = request.sent_at
            self._found += self._db.add(request)
        return [job_of(request) for request in missed]

    def _heed_held(self, lane: str) -> None:
        for held in self._held_in(lane):
            if held.job in _UNREAD and (request := self._db.find(Request, held.request_id)):
                self._only_heed(request)
                self._db.delete(HeldJob, held.id)

    def _only_heed(self, request: Request) -> None:
        """No deletion may keep a disclosure from a person. Dated now, it outlasts the deletion, and its job ends it."""
        request.created = time.time()
        self._db.put(request)
        self._jobs.enqueue(Job(IntakeJob.CHECK_FORGOTTEN, request.id, lane_of(request.owner)))

    def _release(self, lane: str, missed: Sequence[Job] = ()) -> None:
        held = self._held_in(lane)
        for job in sorted([*missed, *map(_task, held)], key=lambda job: job.id):
            if self._bot.stopped.is_set():
                raise SystemExit
            if self._db.find(Request, job.id):  # unless it has been deleted meanwhile
                self._jobs.enqueue(job)
        for row in held:
            self._db.delete(HeldJob, row.id)

    def _release_overdue(self) -> None:
        """If history is slow or fails, an answer out of order is better than none."""
        overdue = self._db.all(select(HeldJob.lane).where(HeldJob.release_at < time.time()).distinct())
        if overdue and time.time() - self._ear.started > self._longest_hold():  # time spent stopped does not count
            for lane in overdue:
                self._release(lane)
        self._bot.stopped.wait(1)

    def _held_in(self, lane: str) -> list[HeldJob]:
        return self._db.all(select(HeldJob).filter_by(lane=lane))

    def _bookmark(self, lane: str) -> Bookmark:
        return self._db.find(Bookmark, lane) or Bookmark(id=lane, owner="")

    def _repeat(self, step: Callable[[], None]) -> None:
        pause = 0.0
        while not self._bot.stopped.wait(pause):
            try:
                step()
                pause = 0
            except SystemExit:  # the app stopped in the middle of the step
                return
            except Exception as error:
                if pause < LONGEST_PAUSE:  # after that, the log has it often enough
                    log_failure("catching up", error)
                pause = min(2 * pause or _LOOK, LONGEST_PAUSE)


def _start_of_gap(hearing: Hearing) -> float:
    """Of the one that is being read, or of the next."""
    return hearing.last if hearing.gap_start is None else hearing.gap_start


def _held(job: Job, until: float) -> HeldJob:
    names = {"job": str(job.name), "request_id": job.id, "lane": job.lane, "tag": job.tag, "retry": job.retry}
    return HeldJob(id=job.key + job.retry, owner="", release_at=until, **names)


def _task(held: HeldJob) -> Job:
    return Job(job_named(held.job), held.request_id, held.lane, held.tag, held.retry)
