"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName
from bot.slack.ids import Action, Form


class PrivacyAction(Action):
    CONSENT = "consent"


class PrivacyForm(Form):
    FORGET = "forget"


class PrivacyJob(JobName):
    FORGET = "forget"
    CONSENT = "consent"
