"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName
from bot.slack.ids import Action


class OutageAction(Action):
    RETRY_FAILED = "mend"
    RETRY_UNANSWERED = "retry_unanswered"
    DISMISS_UNANSWERED = "dismiss_unanswered"


class OutageJob(JobName):
    RETRY_FAILED = "mend"
