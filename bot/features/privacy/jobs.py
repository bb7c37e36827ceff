"""Forgetting a student's work."""

from sqlalchemy import select

from bot.features.concerns import disclosure_checks
from bot.features.concerns.views import STILL_KEPT
from bot.features.marking import cases
from bot.features.privacy import views
from bot.features.privacy.ids import PrivacyJob
from bot.features.privacy.payloads import Consenting
from bot.jobs.names import Job, SharedJob
from bot.slack.blocks import Message, notice
from bot.slack.context import Bot, Handlers
from bot.slack.markup import bold, joined, md, person
from bot.slack.posting import Place, Posted
from bot.slack.telling_teachers import tell_teachers
from storage.erasure import erase
from storage.records.classwork import Assignment, Draft, Work, drafts_of
from storage.records.concerns import concerns_of
from storage.records.courses import FIRST
from storage.records.messages import Request
from storage.records.runs import Run, open_cases

ASKED = "I have deleted your practice work, and asked a teacher about the work that you handed in for assignments."
DELETED = f"I have deleted all of your work. {views.SLACK_KEEPS}"
_UNTIL_ASKED = (
    "I have deleted the work that they were asked about. What you have sent since you asked is still here: "
    "type /essay forget to delete that too."
)


def forget(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    student, asked_at = request.owner, request.created
    disclosure_checks.before_deleting(bot, request)
    assessed = _assessed(bot, student)
    _erase(bot, request, student, asked_at, keep_assessed=bool(assessed))
    for course_id, names in assessed.items():  # each course decides on its own marks
        said = views.consent(student, asked_at, names, course_id)
        tell_teachers(bot, job.key if course_id == FIRST else f"{job.key}:{course_id}", said, student, course_id)
    bot.poster.post(
        job.key, Place("", bot.poster.dm(student)), _with_what_stays(bot, student, ASKED if assessed else DELETED)
    )
    bot.db.delete(Request, request.id)
    return []


def consent(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    if not request.fields:  # it has been done
        return []
    asked, teacher = Consenting.of(request), person(request.owner)
    elsewhere = bool(_assessed(bot, asked.student).keys() - {asked.course})
    if asked.agreed:
        _erase(bot, request, asked.student, asked.asked_at, keep_assessed=elsewhere, but_in=asked.course)
    here = md("I have deleted your work in {}.", bold(bot.people.courses.get(asked.course).title))
    deleted = here if elsewhere else DELETED
    agreed = md("{} agreed. {}", teacher, _UNTIL_ASKED if _has_sent_more(bot, asked) else deleted)
    told = agreed if asked.agreed else md("{} has kept your assignments and their marks.", teacher)
    bot.poster.post(job.key, Place("", bot.poster.dm(asked.student)), _with_what_stays(bot, asked.student, told))
    done = md("{} {} the assessed work of {}.", teacher, "deleted" if asked.agreed else "kept", person(asked.student))
    bot.poster.edit(Posted(request.channel, asked.card), notice(done))
    bot.db.change(request, fields={})
    return []


def _with_what_stays(bot: Bot, student: str, said: object) -> Message:
    return notice(
        joined(" ", [said, any(concern.forgotten for concern in concerns_of(bot.db, student)) and STILL_KEPT])
    )


def _has_sent_more(bot: Bot, asked: Consenting) -> bool:
    """It may be work that they want marked, so it is not deleted with the rest."""
    first_runs = select(Run.id).where(Run.owner == asked.student, Run.draft_id.in_((Run.id, "")))
    return bool(bot.db.all(first_runs.where(Run.created >= asked.asked_at)))


def _assessed(bot: Bot, student: str) -> dict[str, list[str]]:
    """By course, the assignments on which they have a draft, or a teacher's decision."""
    has_record = Work.id.in_(select(Draft.work_id)) | Work.excused | Work.extension.is_not(None)
    query = select(Assignment).join(Work, Work.assignment_id == Assignment.id).where(Work.owner == student, has_record)
    names: dict[str, list[str]] = {}
    for assignment in bot.db.all(query.order_by(Assignment.name)):
        names.setdefault(assignment.course_id, []).append(assignment.name)
    return names


def _erase(bot: Bot, request: Request, student: str, before: float, keep_assessed: bool, but_in: str = "") -> None:
    assessed = {draft.id for draft in drafts_of(bot.db, owner=student) if draft.assignment_id and keep_assessed}
    for run in (bot.db.get(Run, case.run_id) for case in open_cases(bot.db) if case.owner == student):
        if (run.draft_id not in assessed or run.course_id == but_in) and run.created < before:
            cases.replace_case(bot, run, by=request.id)
    erase(bot.db, bot.services.saver, before=before, owner=student, keep_assessed=keep_assessed, but_in=but_in)


HANDLERS: Handlers = {
    SharedJob.FORGET: forget,
    PrivacyJob.CONSENT: consent,
}
