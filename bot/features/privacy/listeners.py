"""A student's request to be forgotten, and a teacher's answer about their assessed work."""

from bot.features.privacy.ids import PrivacyAction, PrivacyForm, PrivacyJob
from bot.features.privacy.payloads import Consenting
from bot.features.privacy.views import IN_COURSE
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records import new_id
from storage.records.courses import FIRST


def register(router: Router) -> None:
    router.form(PrivacyForm.FORGET, _ask_to_be_forgotten)
    router.click(PrivacyAction.CONSENT, _answer_request)


def _ask_to_be_forgotten(act: Act) -> None:
    act.enqueue(PrivacyJob.FORGET, by_dm=True)


def _answer_request(act: Act) -> None:
    """Store a teacher's yes or no. Every teacher's answer has the same id, so only the first counts."""
    whose, asked_at, answer = act.values
    student, _, course_id = whose.partition(IN_COURSE)
    course = act.bot.people.course_led_by(act.user, course_id or FIRST)
    asked = Consenting(
        student=student, course=course.id, asked_at=float(asked_at), agreed=answer == "yes", card=act.message_ts
    )
    if not act.enqueue(PrivacyJob.CONSENT, asked, request_id=new_id(whose, "consent", at=asked_at)):
        raise Refused("That has already been decided.")
