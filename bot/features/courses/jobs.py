"""Sets a course up, and archives it."""

from bot.actions.save_course import archive_course, leaves_work_in_the_first, save_course
from bot.classroom.guidance import NEEDS_A_MODEL
from bot.features.assignments import announcements
from bot.features.concerns.delivery import hand_over
from bot.features.courses import views
from bot.features.courses.ids import CourseJob
from bot.features.courses.payloads import CourseFields
from bot.features.marking.cards import move_cards
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.payloads import OnCourse
from bot.slack.context import Bot, Handlers
from bot.slack.failures import SlackRefused
from bot.slack.markup import bold, channel, joined, lines, md, person
from bot.slack.posting import Place
from storage.records.classwork import AssignmentState, assignments

_MOST_NAMED = 10


def save(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    form = CourseFields.of(request)
    before = {*bot.people.courses.staff(form.course), *_contacts(bot, form.course)}
    course = save_course(bot.services, form, request.owner, {where: _name_of(bot, where) for where in form.sections})
    bot.people.list_again(course)
    notes = _warnings(bot, form)
    if not before and leaves_work_in_the_first(bot.services, course.id, request.owner):
        notes.append("Your earlier assignments and readings stay in First course.")
    bot.poster.post(job.key, Place(request.owner), views.saved(course, form.staff, notes))
    for assignment in assignments(bot.db, course_id=course.id, state=AssignmentState.OPEN):
        bot.people.update_roster(assignment)
    hand_over(bot, course.id)
    move_cards(bot, course.id)
    return [refresh_home(bot.db, user) for user in sorted(before.difference(form.staff, form.contacts))]


def archive(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked = OnCourse.of(request)
    for assignment in assignments(bot.db, course_id=asked.course, state=AssignmentState.OPEN):
        bot.people.update_roster(assignment)
    course, closed = archive_course(bot.services, asked.course, asked.archived)
    notes = [note for assignment in closed for note in announcements.announce(bot, assignment)]
    now = "archived. Its grades can still be read and exported" if asked.archived else "running again"
    bot.whisper(request, lines(md("{} is {}.", bold(course.title), now), *dict.fromkeys(notes)))
    return [refresh_home(bot.db, request.owner)]


def _contacts(bot: Bot, course_id: str) -> list[str]:
    return [user for course in bot.people.courses.all() if course.id == course_id for user in course.contacts]


def _name_of(bot: Bot, where: str) -> str:
    try:
        return str(bot.api.call("conversations.info", channel=where)["channel"]["name"])
    except SlackRefused:
        return where


def _warnings(bot: Bot, form: CourseFields) -> list[object]:
    used = dict.fromkeys(filter(None, (*form.channels, *form.sections, form.cases_channel)))
    notes: list[object] = [
        md("I am not in {}. Type /invite @Rubricate there.", channel(where))
        for where in used
        if not bot.people.members(where)
    ]
    members = bot.people.members(form.cases_channel) if form.cases_channel else ()
    if others := sorted(bot.people.humans(sorted(set(members) - form.staff.keys())[:_MOST_NAMED])):
        said = "⚠ Not on this course's staff, but in {}, so cases go by direct message until they leave it: {}"
        notes.append(md(said, channel(form.cases_channel), joined(" ", map(person, others))))
    in_class = (user for user in form.contacts if bot.people.is_in(user, [*form.channels, *form.sections]))
    if doubtful := [user for user in in_class if user not in form.staff and not bot.people.teaches(user)]:
        said = "⚠ In the class and not on its staff, but named to read concerns about its students: {}"
        notes.append(md(said, joined(" ", map(person, doubtful))))
    work = {assignment.id for assignment in assignments(bot.db, course_id=form.course)}
    if students := [user for user in form.staff if work & bot.people.courses.handed_in_to(user)]:
        said = "⚠ On the staff, but with no desk for an assignment that they have handed in to: {}"
        notes.append(md(said, joined(" ", map(person, students))))
    if form.guidance and not bot.services.model:
        notes.append(f"⚠ {NEEDS_A_MODEL}")
    return notes


HANDLERS: Handlers = {
    CourseJob.SAVE_COURSE: save,
    CourseJob.ARCHIVE_COURSE: archive,
}
