"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action


class HomeAction(Action):
    OVERLAPS = "overlaps"
    OVERLAP = "overlap"
    DESK = "desk"
    MORE = "more"
    FEEDBACK_LANGUAGE = "feedback_language"


class HomeJob(JobName):
    COMPARE_HAND_INS = "compare_hand_ins", Queue.PAPERS
    CLEAR_MENU = "clear_menu"
