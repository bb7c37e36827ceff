"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action


class ConcernAction(Action):
    FOLLOW_UP = "follow_up"


class ConcernJob(JobName):
    CHECK_RUN = "check_run", Queue.REVIEWS
    FOLLOW_UP = "follow_up"
