"""A student's request for their data or to be forgotten, and a teacher's answer about their assessed work."""

from bot.actions.forget_student import assessed_work
from bot.classroom.groups import sharing_marks_of
from bot.features.privacy.ids import PrivacyAction, PrivacyForm, PrivacyJob
from bot.features.privacy.payloads import Consenting
from bot.features.privacy.views import COMING, IN_COURSE, consent
from bot.slack.blocks import Message, modal, notice
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records import new_id
from storage.records.courses import FIRST
from storage.records.deletions import DeletionRequest

_DECIDED = "That has already been decided."


def register(router: Router) -> None:
    router.form(PrivacyForm.FORGET, _ask_to_be_forgotten)
    router.click(PrivacyAction.CONSENT, _answer_request)
    router.click(PrivacyAction.OPEN_REQUEST, _open_request)


def ask_for_own_data(act: Act) -> Message:
    act.enqueue(PrivacyJob.EXPORT_OWN, by_dm=True)
    return notice(COMING)


def _ask_to_be_forgotten(act: Act) -> None:
    act.enqueue(PrivacyJob.FORGET, by_dm=True)


def _open_request(act: Act) -> None:
    if (asked := act.bot.db.find(DeletionRequest, act.values[0])) is None:
        raise Refused(_DECIDED)
    course = act.bot.people.course_to_decide_in(act.user, asked.course_id, asked.owner)
    names = assessed_work(act.bot.db, asked.owner).get(course.id, [course.title])
    group = sharing_marks_of(act.bot.db, asked.owner, course.id)
    act.open(modal("Delete their work?", *consent(asked.owner, asked.created, names, course.id, group).blocks))


def _answer_request(act: Act) -> Message | None:
    """Store a teacher's yes or no. Every teacher's answer has the same id, so only the first counts."""
    whose, asked_at, answer = act.values
    student, _, course_id = whose.partition(IN_COURSE)
    course = act.bot.people.course_to_decide_in(act.user, course_id or FIRST, student)
    asked = Consenting(
        student=student, course=course.id, asked_at=float(asked_at), agreed=answer == "yes", card=act.message_ts
    )
    if not act.enqueue(PrivacyJob.CONSENT, asked, request_id=new_id(whose, "consent", at=asked_at)):
        raise Refused(_DECIDED)
    return notice("Thank you. I will tell them.") if act.modal_id else None
