"""What the sender is told when a job cannot finish now."""

from collections.abc import Sequence

from bot.jobs.names import Job
from bot.slack.blocks import Message, button, notice
from bot.slack.ids import SharedAction
from storage.records.courses import Course

OUR_FAULT = "Something went wrong on my side."
NO_UPLOADS = "This workspace does not let me share files, so I cannot attach one here. The teachers are being told."


def which_course(courses: Sequence[Course], request_id: str, job: Job) -> Message:
    stored = (job.name, job.id, job.lane, job.tag)
    choices = (button(course.title, SharedAction.CHOOSE_COURSE, course.id, request_id, *stored) for course in courses)
    return notice("Which course is this for?", *choices)


def failed(cause: str, job: Job) -> Message:
    stored = (job.name, job.id, job.lane, job.tag)
    text = f"I could not finish this. {cause or OUR_FAULT} Nothing that you sent is lost."
    return notice(text, button("Try again", SharedAction.RETRY_JOB, *stored))


def deferred(cause: str) -> Message:
    return notice(
        f"This has to wait, because {cause}. Your teachers are being told. I will carry on by myself as soon as I "
        "can, and it counts from when you sent it, so there is no need to send it again."
    )


def waiting(limited: bool) -> str:
    why = "is at its rate limit" if limited else "is busy"
    return f"The language model {why}, so this is waiting its turn. There is no need to send it again."
