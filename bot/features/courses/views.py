"""Setting a course up, listing courses, and asking which is meant."""

from collections.abc import Mapping, Sequence

from bot.actions.save_course import CourseDetails
from bot.classroom.guidance import GUIDANCE_HINT
from bot.classroom.letter_bands import EXAMPLE
from bot.features.assignments.views import export_button
from bot.features.courses.ids import CourseAction, CourseForm
from bot.slack import inputs
from bot.slack.blocks import DIVIDER, Block, Message, actions, button, header, message, notice, section
from bot.slack.inputs import field
from bot.slack.markup import Markup, bold, channel, joined, lines, md, person
from storage.records.courses import Course, Role

KEEP_CONTACT = "keep_contact"
_MOST_LISTED = 15
_RESTORING = "Whoever is in its channels now becomes its class, in place of the class list that was kept."


def course_form(course: Course, staff: Mapping[str, Role], *, new: bool) -> Block:
    teachers, assistants = ([user for user in staff if staff[user] == role] for role in (Role.TEACHER, Role.ASSISTANT))
    cases = "For this course's staff only. With none, each teacher gets a direct message."
    contacts = "Told at once if a student writes that they are at risk of harm. With nobody named, the teachers are."
    help_text = "Sent to that student: whom they can talk to at your school, and a helpline."
    letters = f"Each letter, and the percentage at which it starts: {EXAMPLE}"
    return inputs.form(
        CourseForm.COURSE,
        "Set up a course" if new else "Edit the course",
        "Save",
        field("name", "Name", inputs.text(course.name, limit=60), "Such as: Academic Writing, spring", required=True),
        field("channels", "Class channels", inputs.channels(course.channels), "Their members are its students."),
        field("teachers", "Teachers", inputs.users(teachers), required=True),
        DIVIDER,
        header("More settings"),
        field("guidance", "Guidance", inputs.text(course.guidance, multiline=True), GUIDANCE_HINT),
        field("letter_bands", "Letters for totals", inputs.text(course.letter_bands, limit=500), letters),
        field("assistants", "Assistants", inputs.users(assistants), "They mark, decide cases and export grades."),
        field("sections", "Sections", inputs.channels(list(course.sections)), "A channel for each group of students."),
        field("cases_channel", "Channel for cases", inputs.channel(course.cases_channel), cases),
        field("contacts", "Contact for concerns", inputs.users(course.contacts), contacts),
        field("help_text", "Help text", inputs.text(course.help_text, multiline=True, limit=1000), help_text),
    )


def still_the_contact(details: CourseDetails, leaving: Sequence[str]) -> Block:
    """Return the form as it was filled in, under a question about contacts who are leaving the staff."""
    typed = details.model_dump(exclude={"course", "staff"})
    typed["sections"] = dict.fromkeys(details.sections, "")
    form = course_form(Course(id=details.course, owner="", **typed), details.staff, new=False)
    who = md("Leaving the staff, but also named as the contact for concerns: {}", joined(" ", map(person, leaving)))
    answers = {"no": "No, they should hear of no more concerns", "yes": "Yes, go on telling them"}
    keep = field(KEEP_CONTACT, "Keep them as the contact?", inputs.choice(answers), required=True)
    return form | {"blocks": [section(who), keep, DIVIDER, *form["blocks"]]}


def saved(course: Course, staff: Mapping[str, Role], notes: Sequence[object]) -> Message:
    text = lines(md("{} is saved. /assignment sets its work.", bold(course.title)), _about(course, staff), *notes)
    return notice(text, button("Edit", CourseAction.EDIT_COURSE, course.id))


def listing(courses: Sequence[tuple[Course, Mapping[str, Role]]]) -> Message:
    blocks: list[Block | None] = []
    for course, staff in courses[:_MOST_LISTED]:
        warning = "Its assignments will close. Its grades stay."
        archiving = (
            button("Restore", CourseAction.ARCHIVE_COURSE, course.id, "no", confirm=_RESTORING)
            if course.archived
            else button("Archive", CourseAction.ARCHIVE_COURSE, course.id, "yes", confirm=warning)
        )
        title = joined(" ", [bold(course.title), course.archived and "(archived)"])
        controls = actions(button("Edit", CourseAction.EDIT_COURSE, course.id), export_button(course), archiving)
        blocks += [section(lines(title, _about(course, staff))), controls]
    return message("Courses", *blocks or [section("You have no course yet. Type /course to set one up.")])


def _about(course: Course, staff: Mapping[str, Role]) -> Markup:
    cases = (
        md("cases go to {}", channel(course.cases_channel)) if course.cases_channel else "cases go by direct message"
    )
    concerns = md("concerns go to {}", joined(" ", map(person, course.contacts)) or "its teachers")
    channels = joined(" ", map(channel, dict.fromkeys([*course.channels, *course.sections])))
    return joined(" · ", [channels, joined(" ", map(person, staff)), cases, concerns, course.letter_bands])
