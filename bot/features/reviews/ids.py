"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue, TellFailure
from bot.slack.ids import Action, Form


class ReviewAction(Action):
    SEND_AGAIN = "send_review_again"
    PREFER_DRAFT = "prefer_draft"
    WITHDRAW = "withdraw"
    ASK_TEACHER = "ask_teacher"


class ReviewForm(Form):
    ASK_TEACHER = "ask_teacher"


class ReviewJob(JobName):
    REVIEW_FILE = "review_file", Queue.FILES
    LOOK_UP = "look_up", Queue.PAPERS
    REPEAT = "repeat", Queue.REVIEWS, TellFailure.IN_THREAD
    ANSWER = "answer", Queue.REVIEWS, TellFailure.IN_THREAD
    ASK_TEACHER = "ask_teacher"
    WITHDRAW = "withdraw"
    PREFER_DRAFT = "prefer_draft"
    RERUN = "rerun"
    POST_IMPORTED = "post_imported", Queue.FILES
    SEND_AGAIN = "send_review_again", Queue.FILES
