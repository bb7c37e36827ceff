"""The ids of this feature's buttons and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action


class InsightsAction(Action):
    RETEACH = "reteach"
    OPEN_THEME = "open_theme"


class InsightsJob(JobName):
    RETEACH = "reteach", Queue.PAPERS
