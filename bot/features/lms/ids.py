"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action, Form


class LmsAction(Action):
    LMS_COLUMN = "lms_column"
    LMS_IMPORT = "lms_import"
    LMS_ANSWER = "lms_answer"


class LmsForm(Form):
    LMS_ANSWERS = "lms_answers"
    LMS = "lms"


class LmsJob(JobName):
    LMS = "lms"
    IMPORT_SUBMISSIONS = "import_submissions", Queue.PAPERS
    TRACK_IMPORT = "track_import", Queue.REVIEWS  # sorts after "review", which it must follow
    FILL_SHEET = "fill_sheet", Queue.PAPERS
    RETURN_FEEDBACK = "return_feedback", Queue.PAPERS
