"""Taking up the messages that were sent while the app was not listening.

A missed message becomes the same request and the same job as a delivered one, so it is handled once however it comes.
"""

import logging
import random
import threading
from collections.abc import Callable, Sequence
from typing import Protocol

from sqlalchemy import select

from bot.features.intake.connection_gaps import ConnectionGaps
from bot.features.intake.ids import IntakeJob
from bot.features.intake.message_history import History
from bot.features.privacy.ids import PrivacyJob
from bot.jobs.names import Job, Jobs, Queue, job_named, lane_of
from bot.jobs.runner import log_failure
from bot.slack.connection import IsConnected
from bot.slack.context import Bot
from bot.slack.markup import count
from graphs.clients.pacing import Allowance
from storage import clock
from storage.records.deletions import Part, deletions_covering
from storage.records.gaps import Bookmark, Hearing, HeldJob, close_gap, drop_bookmarks, move_bookmark
from storage.records.messages import DAY, Request

log = logging.getLogger("rubricate.catching_up")

_LOOK = 0.2  # seconds between looks at the connection
_RETRIES = 7 * 60  # Slack may still have been trying to deliver a message this old when the gap began
_COVERED_BY_RETRIES = 4 * 60  # after a shorter gap, Slack's last try is still to come
_FEWEST_READ = 50  # people, after such a gap
_LONGEST_HOLD = 10  # seconds
_TURNS_A_MINUTE, _TURNS_AT_ONCE = 8, 8  # for reading a person's history as soon as they write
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
        self._gaps, self._history = ConnectionGaps(bot.db), History(bot)
        self._is_watching, self._gap_ended, self._someone_waits = False, threading.Event(), threading.Event()
        self._turns = Allowance(_TURNS_A_MINUTE, saved_up=(_TURNS_AT_ONCE - 1) * 60 / _TURNS_A_MINUTE)
        self._read_early: set[str] = set()  # the lanes that have had such a turn since the gap
        self._unread: dict[str, str] = {}  # people, by lane
        self._listed_at = 0.0  # the gap's end, when they were listed
        self._found = 0

    def begin(self) -> None:
        """Note when the app last ran. Call it once the jobs run, and before any are forgotten."""
        self._gaps.begin(*self._jobs.span(before=self._gaps.started))

    def start_watching(self, is_connected: IsConnected) -> None:
        """Start the threads that notice gaps in the connection, and read what was missed in them."""

        def listen() -> None:
            if self._gaps.check(is_connected):
                self._read_early.clear()
                self._gap_ended.set()
                self._someone_waits.set()
            clock.wait(self._bot.stopped, _LOOK)

        self._is_watching = True
        for step in (listen, self._read_next, self._read_for_a_writer, self._release_overdue):
            threading.Thread(target=self._repeat, args=(step,), name="catching up", daemon=True).start()

    def enqueue(self, job: Job) -> None:
        """Queue a job, or hold it back while its sender's earlier messages may be unread."""
        if job.name == PrivacyJob.FORGET and (request := self._db.find(Request, job.id)):
            move_bookmark(self._db, job.lane, forgotten=request.created)
            self._only_check_held(job.lane)
        if self._is_watching and job.queue == Queue.INTAKE and self._must_wait(job.lane):
            self._db.add(_held(job, until=clock.now() + _LONGEST_HOLD))
            self._someone_waits.set()
        else:
            self._jobs.enqueue(job)

    def horizon(self) -> float:
        """Return the time before which no message will be read, so the jobs on those need not be remembered."""
        return _start_of_gap(self._gaps.hearing) - _RETRIES

    def _must_wait(self, lane: str) -> bool:
        """Say whether to read a writer's history first. If Slack has no room for that now, their message goes ahead."""
        if self._held_in(lane):
            return True
        is_unread = lane not in self._read_early and self._is_behind(lane, self._gaps.hearing)
        if not (self._gaps.in_a_gap or is_unread) or self._turns.seconds_to_wait():
            return False
        self._turns.spend()
        return True

    def _is_behind(self, lane: str, hearing: Hearing) -> bool:
        return hearing.gap_start is not None and self._bookmark(lane).read_until < hearing.gap_end

    def _read_for_a_writer(self) -> None:
        """Read the missed messages of one person whose new message is held back, and queue them all in order."""
        self._someone_waits.clear()
        in_a_gap, hearing, waiting = self._gaps.in_a_gap, self._gaps.hearing, self._db.all(select(HeldJob))
        if in_a_gap or not waiting:
            clock.wait(self._someone_waits, _LONGEST_HOLD)
            return
        held = random.choice(waiting)  # so that one DM that fails does not keep the others waiting
        request = self._db.find(Request, held.request_id)
        is_behind = request and self._is_behind(held.lane, hearing)
        self._release(held.lane, self._missed(request.owner, hearing, at_once=True) if request and is_behind else ())
        self._read_early.add(held.lane)

    def _read_next(self) -> None:
        """Read one more person's missed messages, or close the gap once all have been read."""
        self._gap_ended.clear()
        in_a_gap, hearing = self._gaps.in_a_gap, self._gaps.hearing
        if in_a_gap or hearing.gap_start is None:
            clock.wait(self._gap_ended, _LONGEST_HOLD)
        elif self._listed_at != hearing.gap_end:
            self._unread = {lane_of(person): person for person in self._worth_reading(hearing)}
            self._listed_at = hearing.gap_end
        elif lane := next(iter(self._unread), None):
            # It goes last, so that one DM that fails does not keep the others unread.
            person = self._unread[lane] = self._unread.pop(lane)
            if self._is_behind(lane, hearing):
                self._release(lane, self._missed(person, hearing))
                move_bookmark(self._db, lane, read_until=hearing.gap_end)
            del self._unread[lane]
        elif not self._db.all(select(HeldJob.id).limit(1)):
            close_gap(self._db, hearing.gap_end)
            drop_bookmarks(self._db, before=self.horizon())
            log.info("Caught up with Slack, and found %s.", count(self._found, "missed message"))
            self._found = 0
        else:
            clock.wait(self._bot.stopped, _LOOK)

    def _worth_reading(self, hearing: Hearing) -> list[str]:
        """Return whose history to read, in order. A gap that Slack's retries cover gets one person for each second."""
        people, length = self._history.people(), int(hearing.gap_end - _start_of_gap(hearing))
        mentioning = self._history.people_who_mentioned_the_bot(self._read_from(hearing, 0))
        return [*mentioning, *(people[: max(length, _FEWEST_READ)] if length < _COVERED_BY_RETRIES else people)]

    def _missed(self, person: str, hearing: Hearing, *, at_once: bool = False) -> list[Job]:
        """Store what a person sent in the gap that no job has had, and return the jobs for it."""
        since = self._read_from(hearing, self._bookmark(lane_of(person)).read_until)
        sent = self._history.sent_by(person, since, at_once=at_once)
        # The jobs tell what has been handled, since a request goes when its sender's work is deleted.
        unread = [found for found in sent if not self._jobs.knows(found.request.id)]
        forgotten = self._bookmark(lane_of(person)).forgotten  # they may have asked while Slack was answering
        jobs = []
        for request, job in unread:  # all are stored before any job runs, so that a paste's pieces find each other
            message = self._db.find(Request, job.tag) if job.name == IntakeJob.EDITED else None
            if message and message.text == request.text:
                continue  # the message was missed too, so it was read as edited
            deletions = deletions_covering(self._db, person, request.sent_at)
            if any(deletion.repeated for deletion in deletions):
                continue  # it was dealt with, and then deleted, after the backup that has been restored
            if request.sent_at <= forgotten or any(deletion.part == Part.ALL for deletion in deletions):
                self._only_check(request)
            else:
                request.created = request.sent_at
                self._found += self._db.add(request)
                jobs.append(job)
        return jobs

    def _read_from(self, hearing: Hearing, read_until: float) -> float:
        """Return the time to read from: before the gap, but not before the first start or the end of retention."""
        days = self._bot.settings.retention_days
        unread_from = max(_start_of_gap(hearing), read_until) - _RETRIES
        return max(unread_from, hearing.first, clock.now() - days * DAY if days else 0)

    def _only_check_held(self, lane: str) -> None:
        for held in self._held_in(lane):
            if held.job in _UNREAD and (request := self._db.find(Request, held.request_id)):
                self._only_check(request)
                self._db.delete(HeldJob, held.id)

    def _only_check(self, request: Request) -> None:
        """Queue only the check for a concern. Dated now, the request outlasts the deletion, and its job ends it."""
        request.created = clock.now()
        self._db.put(request)
        self._jobs.enqueue(Job(IntakeJob.CHECK_FORGOTTEN, request.id, lane_of(request.owner)))

    def _release(self, lane: str, missed: Sequence[Job] = ()) -> None:
        held = self._held_in(lane)
        for job in sorted([*missed, *map(_job_of, held)], key=lambda job: job.id):
            if self._bot.stopped.is_set():
                raise SystemExit
            if self._db.find(Request, job.id):  # unless it has been deleted meanwhile
                self._jobs.enqueue(job)
        for row in held:
            self._db.delete(HeldJob, row.id)

    def _release_overdue(self) -> None:
        """Queue the jobs held for too long. If history is slow or fails, an answer out of order is better than none."""
        overdue = self._db.all(select(HeldJob.lane).where(HeldJob.release_at < clock.now()).distinct())
        if overdue and clock.now() - self._gaps.started > _LONGEST_HOLD:  # time spent stopped does not count
            for lane in overdue:
                self._release(lane)
        clock.wait(self._bot.stopped, 1)

    def _held_in(self, lane: str) -> list[HeldJob]:
        return self._db.all(select(HeldJob).filter_by(lane=lane))

    def _bookmark(self, lane: str) -> Bookmark:
        return self._db.find(Bookmark, lane) or Bookmark(id=lane, owner="")

    def _repeat(self, step: Callable[[], None]) -> None:
        pause = 0.0
        while not clock.wait(self._bot.stopped, pause):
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
    """Return the start of the gap that is being read, or of the next."""
    return hearing.last if hearing.gap_start is None else hearing.gap_start


def _held(job: Job, until: float) -> HeldJob:
    names = {"job": str(job.name), "request_id": job.id, "lane": job.lane, "tag": job.tag, "retry": job.retry}
    return HeldJob(id=job.key + job.retry, owner="", release_at=until, **names)


def _job_of(held: HeldJob) -> Job:
    return Job(job_named(held.job), held.request_id, held.lane, held.tag, held.retry)
