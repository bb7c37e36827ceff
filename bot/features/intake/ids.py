"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from enum import StrEnum

from bot.jobs.names import JobName, Queue, TellFailure
from bot.slack.ids import Action, Form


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
    LEAVE = "leave"
    ALL_THE_SAME = "all the same"
    PASTE = "the paste"
    FILE = "the file"


class IntakeForm(Form):
    ESSAY = "essay"


class IntakeJob(JobName):
    MESSAGE = "message", Queue.INTAKE, TellFailure.IN_THREAD
    ESSAY_FORM = "essay_form", Queue.INTAKE, TellFailure.IN_THREAD
    CHOICE = "choice", Queue.INTAKE, TellFailure.IN_THREAD
    EDITED = "edited", Queue.INTAKE
    CHECK_NOTES = "check_notes", Queue.REVIEWS
    CHECK_LATE = "check_late", Queue.REVIEWS
    CHECK_FORGOTTEN = "heed_forgotten"
