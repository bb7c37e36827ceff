"""The job that runs every hour."""

from sqlalchemy import select

from bot.classroom.assignment_settings import settings_of
from bot.features.concerns.delivery import remind_contacts
from bot.features.concerns.unjudged_runs import runs_to_check
from bot.features.home.jobs import waiting_for
from bot.features.housekeeping.ids import HousekeepingJob
from bot.features.intake.pipeline import checks_still_owed
from bot.jobs.names import Job
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers
from bot.slack.markup import count
from bot.slack.posting import Place
from storage import clock
from storage.erasure import erase_older
from storage.records.classwork import AssignmentState, assignments
from storage.records.deletions import DeletionRequest
from storage.records.messages import DAY
from storage.records.spending import drop_old_practice


def housekeeping(bot: Bot, job: Job) -> list[Job]:
    """Repeat open concerns, delete old work, and remind each teacher of waiting cases, at most once a day."""
    now = clock.now()
    remind_contacts(bot, now)
    drop_old_practice(bot.db)
    if days := bot.settings.retention_days:
        erase_older(bot.db, bot.services.saver, before=now - days * DAY)
    assistants = (settings_of(a).assistant for a in assignments(bot.db, state=AssignmentState.OPEN))
    staff = (user for course in bot.people.courses.running() for user in bot.people.courses.staff(course.id))
    asked_to_delete = set(bot.db.all(select(DeletionRequest.course_id)))  # even in a course that is archived
    deciding = (user for course_id in sorted(asked_to_delete) for user in bot.people.courses.teachers(course_id))
    for teacher in filter(None, dict.fromkeys([*staff, *assistants, *deciding])):
        waiting = waiting_for(bot, teacher)
        if waiting and now - waiting[0].since >= DAY:
            text = (
                f"{count(len(waiting), 'case is', 'cases are')} waiting for you. They are in my Home tab, oldest first."
            )
            bot.poster.post(f"reminder:{teacher}:{now // DAY}", Place(teacher), notice(text))
    return [*checks_still_owed(bot.db, now), *runs_to_check(bot.db, now)]


HANDLERS: Handlers = {HousekeepingJob.HOUSEKEEPING: housekeeping}
