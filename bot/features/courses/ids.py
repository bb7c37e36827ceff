"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName
from bot.slack.ids import Action, Form


class CourseAction(Action):
    EDIT_COURSE = "edit_course"
    ARCHIVE_COURSE = "archive_course"


class CourseForm(Form):
    COURSE = "course"


class CourseJob(JobName):
    JOINED = "joined"
    SAVE_COURSE = "save_course"
    ARCHIVE_COURSE = "archive_course"
