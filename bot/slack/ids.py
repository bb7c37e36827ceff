"""The ids of buttons and forms. They live on in old messages, so their values are stored data."""

from enum import StrEnum

SEPARATOR = "|"  # between the parts of a button's value


class Action(StrEnum):
    """The id of a button or a menu. Each feature lists its own in a subclass, in its `ids.py`."""


class Form(StrEnum):
    """The id of a form. Each feature lists its own in a subclass, in its `ids.py`."""


class SharedAction(Action):
    """The buttons that are shown from below the feature that handles them."""

    LINK = "link"
    RERUN = "rerun"
    RETRY_JOB = "retry_job"
    CHOOSE_COURSE = "choose_course"
    RELEASE_MARKS = "release"
    SUBMIT = "submit"
    LMS = "lms"
