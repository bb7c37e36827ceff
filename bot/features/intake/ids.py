"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from enum import StrEnum

from bot.jobs.names import JobName, Queue, TellFailure
from bot.slack.ids import Action, Form
from storage.records.messages import Request


class IntakeAction(Action):
    CHOOSE = "choose"
    COMMAND = "command"


class Choice(StrEnum):
    """The answers to the bot's questions about what was sent. Any other answer is an assignment's id."""

    PRACTICE = "practice"
    REVIEW = "review"
    EXTRACT = "extract"
    DRAFT = "draft"
    QUESTION = "question"
    TEACHER = "for a teacher"
    LEAVE = "leave"
    ALL_THE_SAME = "all the same"
    PASTE = "the paste"
    FILE = "the file"


def answer_id(asked: Request) -> str:
    """Return the id of the request that holds the answer to the bot's question about this one."""
    return f"{asked.id}c"


class IntakeForm(Form):
    ESSAY = "essay"


class IntakeJob(JobName):
    MESSAGE = "message", Queue.INTAKE, TellFailure.IN_THREAD
    ESSAY_FORM = "essay_form", Queue.INTAKE, TellFailure.IN_THREAD
    CHOICE = "choice", Queue.INTAKE, TellFailure.IN_THREAD
    EDITED = "edited", Queue.INTAKE
    CHECK_NOTES = "check_notes", Queue.REVIEWS
    CHECK_LATE = "check_late", Queue.REVIEWS
    CHECK_OWED = "check_owed", Queue.REVIEWS
    CHECK_FORGOTTEN = "heed_forgotten"
