"""Which of a teacher's standing guidance holds for an essay."""

from bot.classroom.assignment_settings import settings_of
from graphs.essay.state import Guidance
from storage.documents import printable
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.courses import Course
from storage.records.guidance import voice_comments

LONGEST_GUIDANCE = 3000  # characters, which is as much as a field of a Slack form holds
GUIDANCE_HINT = "How you want feedback written, in your own words. Such as: Be blunt. No grammar on first drafts."
NEEDS_A_MODEL = "Guidance needs a language model, and none is set up. It is kept, and is followed once there is one."


def checked_guidance(text: str) -> str:
    """Return guidance as it is to be stored, or refuse it if a form could not show it whole."""
    if len(text := printable(text).strip()) > LONGEST_GUIDANCE:
        raise Refused(f"That makes {len(text):,} characters of guidance, and the most is {LONGEST_GUIDANCE:,}.")
    return text


def merged_guidance(shown: str, typed: str, stored: str) -> str:
    """Return what a teacher typed over what they were shown, with the lines that others have added or dropped since."""
    if typed == shown:
        return stored
    before, own, now = shown.splitlines(), typed.splitlines(), stored.splitlines()
    kept = [line for line in own if line in now or line not in before]
    return checked_guidance("\n".join([*kept, *(line for line in now if line not in before and line not in own)]))


def guidance_for(db: Database, assignment: Assignment | None, course_id: str) -> Guidance:
    """Return today's guidance for an assignment or, with none, for practice in a course."""
    course = db.find(Course, assignment.course_id if assignment else course_id)
    return Guidance(
        course=course.guidance if course else "",
        assignment=settings_of(assignment).guidance,
        voice_ids=[comment.id for comment in voice_comments(db, assignment.id)] if assignment else [],
    )
