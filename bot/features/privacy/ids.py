"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action, Form


class PrivacyAction(Action):
    CONSENT = "consent"
    OPEN_REQUEST = "open_deletion_request"
    STUDENT_DATA = "student_data"
    EXPORT_STUDENT = "export_student"
    DELETE_STUDENT = "delete_student"
    DELETE_IMPORTS = "delete_imports"


class PrivacyForm(Form):
    FORGET = "forget"
    DELETE_IMPORTS = "delete_imports"


class PrivacyJob(JobName):
    FORGET = "forget"
    CONSENT = "consent"
    EXPORT_OWN = "export_own", Queue.FILES
    EXPORT_STUDENT = "export_student", Queue.FILES
    DELETE_STUDENT = "delete_student"
    DELETE_IMPORTS = "delete_imports", Queue.PAPERS
