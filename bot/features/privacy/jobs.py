"""Sending a student their data, and forgetting their work at their request."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from bot.actions.export_student import own_data
from bot.actions.forget_student import (
    Kept,
    ask_for_deletion,
    assessed_work,
    forget_assessed_work,
    forget_student,
    kept_of,
    requests_from,
)
from bot.classroom.groups import sharing_marks_of
from bot.features.concerns.views import STILL_KEPT
from bot.features.marking.cards import remove_buttons
from bot.features.privacy import views
from bot.features.privacy.ids import PrivacyJob
from bot.features.privacy.payloads import Consenting
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers
from bot.slack.markup import bold, joined, md, person
from bot.slack.posting import Place, Posted
from bot.slack.telling_teachers import tell_teachers
from storage.records.courses import FIRST
from storage.records.deletions import DeletionRequest
from storage.records.messages import Request

ASKED = "I have deleted your practice work, and asked a teacher about the work that you handed in for assignments."
DELETED = f"I have deleted all of your work. {views.SLACK_KEEPS}"
_UNTIL_ASKED = (
    "I have deleted the work that they were asked about. What you have sent since you asked is still here: "
    "type /essay forget to delete that too."
)


def export_own(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    data = own_data(bot.db, request.owner, request.created)
    bot.poster.upload(job.key, Place(request.owner), {"My data.zip": data.zipped}, views.ABOUT_YOUR_COPY)
    return []


def forget(bot: Bot, job: Job) -> list[Job]:
    """Delete a student's own work, and ask each course's teachers about what was handed in to it."""
    request = bot.request(job)
    student, asked_at = request.owner, request.created
    kept = forget_student(bot.services, student, asked_at, request.id, partial(remove_buttons, bot))
    for course_id, names in kept.assessed.items():
        said = views.consent(student, asked_at, names, course_id, sharing_marks_of(bot.db, student, course_id))
        key = job.key if course_id == FIRST else f"{job.key}:{course_id}"
        if bot.poster.find(job.key) is None:  # or it has been asked, and perhaps answered, already
            ask_for_deletion(bot.db, student, course_id, asked_at)  # so that it is on Home, even with no card
            cards = tell_teachers(bot, key, said, student, course_id)
            for waiting in requests_from(bot.db, student, course_id, asked_at)[-1:]:
                bot.db.change(waiting, cards=[asdict(card) for card in cards])
    outcome = [ASKED if kept.assessed else DELETED, bot.people.teaches(student) and views.IMPORTS_STAY]
    tell_the_student(bot, job, student, joined(" ", outcome), kept)
    bot.db.delete(Request, request.id)
    return []


def answer_request(bot: Bot, job: Job) -> list[Job]:
    """Delete or keep a student's assessed work, as a teacher has answered, and tell them both."""
    request = bot.request(job)
    if not request.fields:  # it has been done
        return []
    asked, teacher = Consenting.of(request), person(request.owner)
    student = asked.student
    waiting = requests_from(bot.db, student, asked.course, asked.asked_at)
    is_deleted = asked.agreed or asked.course not in assessed_work(bot.db, student)  # by someone else, meanwhile
    if asked.agreed:
        on_closed = partial(remove_buttons, bot)
        forget_assessed_work(bot.services, student, asked.course, asked.asked_at, request.id, on_closed)
    kept = kept_of(bot.db, student, asked.asked_at)
    here = md("I have deleted your work in {}.", bold(bot.people.courses.get(asked.course).title))
    deleted = _UNTIL_ASKED if kept.later_work else here if kept.assessed.keys() - {asked.course} else DELETED
    refused = md("{} has kept your assignments and their marks.", teacher)
    told = joined(" ", [asked.agreed and md("{} agreed.", teacher), deleted]) if is_deleted else refused
    tell_the_student(bot, job, student, told, kept)
    done = md("{} {} the assessed work of {}.", teacher, "deleted" if asked.agreed else "kept", person(student))
    done = (
        md("The assessed work of {} had been deleted already.", person(student)) if is_deleted != asked.agreed else done
    )
    if asked.course not in kept.assessed:  # so their later requests have nothing left to ask for
        waiting += [
            later for later in requests_from(bot.db, student, asked.course, request.created) if later not in waiting
        ]
    settle(bot, waiting, done)
    if asked.card and not waiting:  # an earlier release kept no record of the request
        bot.poster.edit(Posted(request.channel, asked.card), notice(done))
    bot.db.change(request, fields={})
    return [refresh_home(bot.db, request.owner)]


def settle(bot: Bot, requests: Sequence[DeletionRequest], outcome: object) -> None:
    """Put what came of some requests in the place of their cards, and take them off Home."""
    for request in requests:
        for card in request.cards:
            bot.poster.edit(Posted(**card), notice(outcome))
        bot.db.delete(DeletionRequest, request.id)


def tell_the_student(bot: Bot, job: Job, student: str, said: object, kept: Kept) -> None:
    """Send a DM whose record names nobody, since it outlasts the deletion."""
    text = joined(" ", [said, kept.concern and STILL_KEPT])
    bot.poster.post(job.key, Place("", bot.poster.dm(student)), notice(text))


HANDLERS: Handlers = {
    PrivacyJob.EXPORT_OWN: export_own,
    PrivacyJob.FORGET: forget,
    PrivacyJob.CONSENT: answer_request,
}
