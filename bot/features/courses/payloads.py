"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.actions.save_course import CourseDetails
from bot.payloads import Payload


class CourseFields(Payload, CourseDetails, frozen=True):
    """The form of `/course`."""
