"""Changing one student's work, and telling them."""

import time
from collections.abc import Iterable

from sqlalchemy import select

from bot.classroom import grading
from bot.classroom.grading import Adjusting, Change
from bot.classroom.work import StudentWork
from bot.features.marking import cases
from bot.features.marking.ids import MarkingJob
from bot.features.marking.payloads import OnWork
from bot.features.marking.student_views import told
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.slack.blocks import button, notice
from bot.slack.context import Bot, Handlers
from bot.slack.ids import SharedAction
from bot.slack.markup import joined
from bot.slack.posting import Place
from storage.records import Database
from storage.records.classwork import Draft, Thread, Work
from storage.records.messages import Request


def adjust(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked = OnWork.of(request)
    before = StudentWork.on(bot.db, bot.assignment(request), asked.student)
    if (seen := asked.seen) is None:
        seen = before.counting.as_seen if before.counting else ""
        bot.db.change(request, fields=asked.stored(seen=seen))
    work = change(bot, before, asked.change, request.id)
    cases.close_moot(bot, work, by=request.id)
    now = work.counting if asked.change.kind == Adjusting.EXTEND else None  # which can lift a penalty
    return [
        *marks_again([now.draft] if now and now.shows_marks and now.as_seen != seen else [], request),
        refresh_home(bot.db, request.owner),
    ]


def marks_again(drafts: Iterable[Draft], cause: Request) -> list[Job]:
    """Tell the writers of these drafts their marks, which a change of terms has moved."""
    return [Job(MarkingJob.ANNOUNCE_TERMS, draft.run_id, draft.work_id, tag=cause.id) for draft in drafts]


def change(bot: Bot, before: StudentWork, what: Change, cause: str) -> StudentWork:
    grading.adjust(bot.db, before, what, cause)
    work = StudentWork.of(bot.db, bot.db.get(Work, before.work.id))
    row, thread = work.work, thread_of(bot.db, work.work)
    invited = what.kind in (Adjusting.ALLOW, Adjusting.EXTEND) and work.takes_a_draft_at(time.time())
    said = notice(
        joined(" ", [told(work, what), invited and thread and "Send your draft in this thread."]),
        button("Submit", SharedAction.SUBMIT, row.assignment_id, style="primary") if invited and not thread else None,
    )
    bot.poster.post(f"{cause}:told", Place(row.owner, thread.channel, thread.ts) if thread else Place(row.owner), said)
    return work


def thread_of(db: Database, work: Work) -> Thread | None:
    """The latest in which it was handed in."""
    return next(iter(db.all(select(Thread).filter_by(work_id=work.id).order_by(Thread.created.desc()))), None)


HANDLERS: Handlers = {
    MarkingJob.ADJUST: adjust,
}
