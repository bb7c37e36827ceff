"""Works out which course a request is for."""

from collections.abc import Sequence

from bot.slack.context import Bot
from storage.errors import Refused
from storage.records.courses import Course
from storage.records.messages import Request


class WhichCourse(Refused):
    """The sender must say which course they mean. The job is run again once they have."""

    def __init__(self, request_id: str, courses: Sequence[Course]) -> None:
        super().__init__("Which course is this for?")
        self.request_id, self.courses = request_id, courses


def course_for(bot: Bot, request: Request, among: Sequence[Course] | None = None) -> Course:
    """Return the course that a request is for. Raise `WhichCourse` when neither its sender nor its channel tells."""
    courses = among or bot.people.courses_of(request.owner, request.channel)
    fitting = [course for course in courses if course.id == request.course_id] or courses
    if len(fitting) > 1:
        raise WhichCourse(request.id, fitting)
    return fitting[0]
