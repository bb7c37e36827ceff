"""Asking to be forgotten, and what a teacher can export or delete."""

from collections.abc import Sequence

from bot.features.privacy.ids import PrivacyAction, PrivacyForm
from bot.features.privacy.payloads import DeletingImports, OnStudent
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, modal, notice, section
from bot.slack.markup import bold, count, joined, md, person
from storage.records.courses import FIRST

IN_COURSE = "@"  # between a student and their course, in a button
SLACK_KEEPS = "The messages and files in Slack itself stay until you delete them there."
COMING = "I will send you the data in a message."
DELETING = "I am deleting it, and will tell you when it has gone."
ABOUT_THE_STAFFS_COPY = (
    "This holds unreleased marks too, and may leave out their messages. They get their own copy with /essay export."
)
ABOUT_YOUR_COPY = "This is what you have sent me, with the feedback and marks that you have been given."
IMPORTS_STAY = "Essays that you imported belong to their assignment: choose Delete imported essays under it on Home."
A_REQUEST = "Asks to have their work deleted"


def forget_form() -> Block:
    text = (
        "This deletes your essays, reviews, papers and questions from my records, for good. "
        f"Work handed in for an assignment is deleted only if a teacher agrees. {SLACK_KEEPS}"
    )
    return inputs.form(PrivacyForm.FORGET, "Delete your work?", "Delete", section(text))


def consent(student: str, asked_at: float, assignments: Sequence[str], course_id: str, group: Sequence[str]) -> Message:
    """Return the question to a course's teachers: may this student's assessed work be deleted?"""
    text = md(
        "{} asks to have their work deleted, with their marks on {}.",
        person(student),
        joined(", ", map(bold, assignments)),
    )
    whose = student if course_id == FIRST else f"{student}{IN_COURSE}{course_id}"
    return notice(
        joined(" ", [text, _also_lost(group)]),
        button(
            "Delete it", PrivacyAction.CONSENT, whose, asked_at, "yes", style="danger", confirm="This cannot be undone."
        ),
        button("Keep the marks", PrivacyAction.CONSENT, whose, asked_at, "no"),
    )


def data_button(course_id: str, student: str) -> Block | None:
    return actions(button("Export or delete their data", PrivacyAction.STUDENT_DATA, course_id, student))


def student_data(about: OnStudent, group: Sequence[str]) -> Block:
    text = md(
        "I hold the essays, reviews, marks and messages of {}. This covers all their work in this course.",
        person(about.student),
    )
    whose, warning = (about.course, about.student), "Their marks on every assignment go too. This cannot be undone."
    return modal(
        "A student's data",
        section(joined(" ", [text, _also_lost(group)])),
        actions(
            button("Export it", PrivacyAction.EXPORT_STUDENT, *whose),
            button("Delete it", PrivacyAction.DELETE_STUDENT, *whose, style="danger", confirm=warning),
        ),
    )


def imports_form(title: str, marked: int, submissions: int) -> Block:
    kinds = {
        "marked": marked and f"{count(marked, 'essay')} from sheets of marks",
        "submissions": submissions
        and f"{count(submissions, 'draft')} from Canvas or Moodle, with grades and class list",
    }
    choices = inputs.choices({kind: label for kind, label in kinds.items() if label}, kind="checkboxes")
    return inputs.form(
        PrivacyForm.DELETE_IMPORTS,
        "Imported essays",
        "Delete",
        section(md("This deletes what was imported for {}, for good.", bold(title))),
        inputs.field("kinds", "What to delete", choices, required=True),
    )


def imports_deleted(title: str, asked: DeletingImports) -> Message:
    kinds = [asked.marked and "the essays from sheets of marks", asked.submissions and "the work from Canvas or Moodle"]
    return notice(md("For {}, I have deleted {}.", bold(title), joined(" and ", kinds)))


def _also_lost(group: Sequence[str]) -> str:
    """Return the warning that others' marks rest on this student's work, if any do."""
    said = "⚠ This is a group's work, so deleting it also takes that mark from {}."
    return md(said, joined(", ", map(person, group))) if group else ""
