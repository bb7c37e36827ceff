"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action, Form


class LibraryAction(Action):
    REMOVE_READING = "remove_reading"


class LibraryForm(Form):
    LIBRARY = "library"


class LibraryJob(JobName):
    LIBRARY_ADD = "library_add", Queue.PAPERS
    LIBRARY_SEARCH = "library_search"
    ASK_BRIEF = "ask_brief"
