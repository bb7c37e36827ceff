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
    DAYS_LATE = "days_late"
    EXTEND = "extend"
    HISTORY = "history"
    OPEN_DRAFT = "open_draft"
    FIND_STUDENT = "find_student"
    MARK_BLIND = "mark_blind"
    RELEASE_FEEDBACK = "release_feedback"
    DRAFT_IN_WORD = "draft_in_word"
    CLASS_IN_WORD = "class_in_word"
    SEND_COPIES = "send_copies"
    SAVE_COPIES = "save_copies"


class MarkingForm(Form):
    EDIT = "edit"
    SEND_BACK = "send_back"
    REJECT = "reject"
    FIND_STUDENT = "find_student"
    REPLY = "reply"
    DAYS_LATE = "days_late"
    EXTENSION = "extension"
    SEND_COPIES = "send_copies"


class MarkingJob(JobName):
    CASE_FILE = "case_file", Queue.FILES
    SEND_COPIES = "send_copies", Queue.PAPERS
    PREVIEW_COPIES = "preview_copies", Queue.PAPERS
    SAVE_COPIES = "save_copies", Queue.PAPERS
    DECIDE = "decide"
    SEND_BACK = "send_back", Queue.REVIEWS
    ANNOUNCE_MARKS = "announce_marks", Queue.REVIEWS
    RELEASE = "release"
    RELEASE_FEEDBACK = "release_feedback"
    SEND_FEEDBACK = "send_feedback", Queue.REVIEWS
    ANNOUNCE_TERMS = "announce_terms", Queue.REVIEWS
    ANNOUNCE_SCALE = "announce_scale", Queue.REVIEWS
    ADJUST = "adjust"
