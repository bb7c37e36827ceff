"""`/course`, a course's buttons, and the answer to which course is meant."""

from bot.actions.save_course import CourseDetails, checked_course
from bot.features.courses import views
from bot.features.courses.ids import CourseAction, CourseForm, CourseJob
from bot.features.courses.payloads import CourseFields
from bot.features.guidance.listeners import guidance_in_form
from bot.jobs.names import Job, job_named
from bot.payloads import OnCourse
from bot.slack.blocks import Block, Message, notice
from bot.slack.ids import SharedAction
from bot.slack.people import NOT_YOURS
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records import new_id
from storage.records.courses import Course, Role
from storage.records.messages import Request

_HELP = "/course sets one up. /course list shows yours, to edit, export or archive."


def register(router: Router) -> None:
    router.command("/course", _course)
    router.form(CourseForm.COURSE, _save)
    router.click(CourseAction.EDIT_COURSE, _open_edit)
    router.click(CourseAction.ARCHIVE_COURSE, _archive)
    router.click(SharedAction.CHOOSE_COURSE, _choose)


def _course(act: Act) -> Message | None:
    act.bot.people.require_teacher(act.user)
    courses, verb = act.bot.people.courses, act.text.partition(" ")[0].lower()
    if verb in ("list", "edit", "archive"):
        own = sorted(courses.staffed_by(act.user), key=lambda course: (course.archived, -course.created))
        return views.listing([(course, courses.staff(course.id)) for course in own])
    if verb not in ("", "new", "add"):
        return notice(_HELP)
    channels = [] if act.channel.startswith("D") else [act.channel]
    new = Course(id=new_id(act.user, act.trigger_id), owner=act.user, channels=channels)
    act.open(views.course_form(new, {act.user: Role.TEACHER}, new=True), new.id)
    return None


def _open_edit(act: Act) -> None:
    courses, course = act.bot.people.courses, act.bot.people.course_led_by(act.user, act.values[0])
    course.channels = course.channels if course.name else courses.channels(course)
    act.open(views.course_form(course, courses.staff(course.id), new=False), course.id)


def _save(act: Act) -> Block | None:
    given, people, course_id = dict(act.inputs), act.bot.people, act.values[0]
    people.require_teacher(act.user)
    if course_id in [course.id for course in people.courses.all()]:
        course = people.course_led_by(act.user, course_id)
        if views.KEEP_CONTACT not in given:  # that second form came filled in with what was merged from the first
            given["guidance"] = guidance_in_form(act, course.guidance)
    details = CourseDetails(
        course=course_id,
        staff=dict.fromkeys(given["assistants"], Role.ASSISTANT) | dict.fromkeys(given["teachers"], Role.TEACHER),
        **{name: given[name] for name in ("channels", "sections", "contacts")},
        **{name: given[name] or "" for name in ("name", "cases_channel", "help_text")},
        **{name: given.get(name) or "" for name in ("guidance", "letter_bands")},
    )
    checked = checked_course(act.bot.services, details, act.user)
    staff = people.courses.staff(checked.course)
    if leaving := [user for user in checked.contacts if user in staff and user not in checked.staff]:
        if not given.get(views.KEEP_CONTACT):
            return act.holding(views.still_the_contact(details, leaving))
        if given[views.KEEP_CONTACT] == "no":
            checked = checked.model_copy(update={"contacts": [u for u in checked.contacts if u not in leaving]})
    act.enqueue(CourseJob.SAVE_COURSE, CourseFields(**checked.model_dump()), by_dm=True)
    return None


def _archive(act: Act) -> None:
    course = act.bot.people.course_led_by(act.user, act.values[0])
    act.enqueue(CourseJob.ARCHIVE_COURSE, OnCourse(course=course.id, archived=act.values[1] == "yes"))


def _choose(act: Act) -> Message:
    """Note which course was meant, and run again the job that asked. Only the first answer counts."""
    course_id, request_id, job_name, *job = act.values
    request = act.bot.db.get(Request, request_id)
    if act.user != request.owner:
        raise Refused(NOT_YOURS)
    act.bot.db.change(request, course_id=request.course_id or course_id)
    act.jobs.enqueue(Job(job_named(job_name), job[0], job[1], job[2], retry="course"))
    return notice(f"This is for {act.bot.people.courses.get(request.course_id).title}.")
