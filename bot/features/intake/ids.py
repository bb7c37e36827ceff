"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue, TellFailure
from bot.slack.ids import Action, Form


class IntakeAction(Action):
    CHOOSE = "choose"
    WITHDRAW = "withdraw"
    COMMAND = "command"


class IntakeForm(Form):
    ESSAY = "essay"


class IntakeJob(JobName):
    MESSAGE = "message", Queue.INTAKE, TellFailure.IN_THREAD
    ESSAY_FORM = "essay_form", Queue.INTAKE, TellFailure.IN_THREAD
    CHOICE = "choice", Queue.INTAKE, TellFailure.IN_THREAD
    EDITED = "edited", Queue.INTAKE
    WITHDRAW = "withdraw"
