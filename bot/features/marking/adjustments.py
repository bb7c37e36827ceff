"""Changing one student's work, and telling them."""

from bot.actions.adjust_work import adjust_work
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.groups import groups_draft, members_under
from bot.classroom.work import StudentWork
from bot.features.marking.announcements import marks_again, tell_a_member, tell_the_group
from bot.features.marking.cards import remove_buttons
from bot.features.marking.ids import MarkingJob
from bot.features.marking.payloads import OnWork
from bot.features.marking.student_views import told
from bot.features.reviews.imported import post_groups_letter
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.slack.blocks import button, notice
from bot.slack.context import Bot, Handlers
from bot.slack.ids import SharedAction
from bot.slack.markup import joined
from bot.slack.posting import Place
from storage import clock
from storage.records.classwork import thread_of
from storage.records.runs import Run

_NOW = "These are your marks now."


def adjust(bot: Bot, job: Job) -> list[Job]:
    """Make a teacher's change to one student's work, and tell the student of it and of any marks that it moves."""
    request = bot.request(job)
    asked = OnWork.of(request)
    before = StudentWork.on(bot.db, bot.assignment(request), asked.student)
    if (seen := asked.seen) is None:  # noted once, since another try finds the change made already
        seen = grade.as_seen if (grade := before.counting or groups_draft(bot.db, before)) else ""
        bot.db.change(request, fields=asked.stored(seen=seen))
    adjusted = adjust_work(bot.services, before, asked.change, request.id)
    tell_of_change(bot, adjusted.work, asked.change, request.id)
    if asked.change.kind in (Adjusting.EXCUSE, Adjusting.STOP_EXCUSING):
        for member in members_under(bot.db, adjusted.work.work):
            tell_of_change(bot, member, asked.change, f"{request.id}:{member.work.owner}")
    elif asked.change.kind == Adjusting.EXTEND:
        members = members_under(bot.db, adjusted.work.work)
        for member in (each for each in members if (each.work.extension or 0) <= (asked.change.due or 0)):
            said = notice(joined(" ", [told(adjusted.work, asked.change), "That is for your group's work."]))
            bot.poster.post(f"{request.id}:{member.work.owner}", Place(member.work.owner), said)
    remove_buttons(bot, adjusted.closed)
    now, telling = adjusted.work.counting or groups_draft(bot.db, adjusted.work), []
    post_groups_letter(bot, adjusted.work)
    is_back = asked.change.kind == Adjusting.STOP_EXCUSING  # they have heard of no change while they were excused
    if now and now.shows_marks and (now.as_seen != seen or is_back):
        if now.draft.owner != asked.student:
            tell_a_member(bot, job.key, asked.student, now, _NOW)
        elif is_back or asked.change.kind in (Adjusting.EXTEND, Adjusting.DAYS_LATE):
            telling = marks_again([now.draft], request)
        else:
            tell_the_group(bot, job.key, bot.db.get(Run, now.draft.run_id), _NOW)
    return [*telling, refresh_home(bot.db, request.owner)]


def tell_of_change(bot: Bot, work: StudentWork, change: Change, cause: str) -> None:
    """Tell a student what a teacher has changed, and where to send a draft if they now may."""
    row, thread = work.work, thread_of(bot.db, work.work)
    invited = change.kind in (Adjusting.ALLOW, Adjusting.EXTEND) and work.takes_a_draft_at(clock.now())
    said = notice(
        joined(" ", [told(work, change), invited and thread and "Send your draft in this thread."]),
        button("Submit", SharedAction.SUBMIT, row.assignment_id, style="primary") if invited and not thread else None,
    )
    bot.poster.post(f"{cause}:told", Place(row.owner, thread.channel, thread.ts) if thread else Place(row.owner), said)


HANDLERS: Handlers = {MarkingJob.ADJUST: adjust}
