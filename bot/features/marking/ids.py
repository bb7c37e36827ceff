"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action, Form


class MarkingAction(Action):
    APPROVE = "approve"
    EDIT = "edit"
    SEND_BACK = "send_back"
    REJECT = "reject"
    ALLOW_DRAFT = "allow_draft"
    REPLY = "reply"
    ACCEPT_DRAFT = "accept_draft"
    KEEP_GRADE = "keep_grade"
    ADJUST = "adjust"
    EXTEND = "extend"
    HISTORY = "history"
    OPEN_DRAFT = "open_draft"
    FIND_STUDENT = "find_student"
    MARK_BLIND = "mark_blind"


class MarkingForm(Form):
    EDIT = "edit"
    SEND_BACK = "send_back"
    REJECT = "reject"
    FIND_STUDENT = "find_student"
    REPLY = "reply"
    EXTENSION = "extension"


class MarkingJob(JobName):
    CASE_FILE = "case_file", Queue.FILES
    DECIDE = "decide"
    SEND_BACK = "send_back", Queue.REVIEWS
    ANNOUNCE_MARKS = "announce_marks", Queue.REVIEWS
    RELEASE = "release"
    ANNOUNCE_TERMS = "announce_terms", Queue.REVIEWS
    ANNOUNCE_SCALE = "announce_scale", Queue.REVIEWS
    ADJUST = "adjust"
