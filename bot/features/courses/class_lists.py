"""Keeping the lists of who is in each class fresh: by Slack's events, and in the background for any that are missed."""

from typing import Any

from bot.features.courses.ids import CourseJob
from bot.jobs.names import Job, lane_of
from bot.jobs.runner import log_failure
from bot.slack.context import Bot, Handlers
from bot.slack.router import Router
from storage import clock
from storage.records import new_id
from storage.records.messages import Request

_EVERY = 60  # seconds


def register(router: Router) -> None:
    bot = router.bot

    def joined(event: dict[str, Any]) -> None:
        bot.people.note_change(event["channel"])
        request = Request(id=new_id(event["user"]), owner=event["user"], channel=event["channel"])
        bot.db.add(request)
        router.jobs.enqueue(Job(CourseJob.JOINED, request.id, lane_of(request.owner)))

    def left(event: dict[str, Any]) -> None:
        bot.people.note_change(event["channel"])

    router.app.event("member_joined_channel")(joined)
    router.app.event("member_left_channel")(left)


def enrol_newcomer(bot: Bot, job: Job) -> list[Job]:
    if request := bot.db.find(Request, job.id):
        bot.people.enrol_newcomer(request.owner, request.channel)
        bot.db.delete(Request, job.id)
    return []


def keep_fresh(bot: Bot) -> None:
    """List the running courses' channels again and again, until the app stops. One course needs no lists."""
    while not bot.stopped.is_set():
        try:
            courses = bot.people.courses.running()
            for course in courses if len(courses) > 1 else ():
                bot.people.list_again(course)
        except Exception as error:
            log_failure("listing the classes", error)
        clock.wait(bot.stopped, _EVERY)


HANDLERS: Handlers = {
    CourseJob.JOINED: enrol_newcomer,
}
