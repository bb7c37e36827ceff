"""Asking to be forgotten."""

from collections.abc import Sequence

from bot.features.privacy.ids import PrivacyAction, PrivacyForm
from bot.slack import inputs
from bot.slack.blocks import Block, Message, button, notice, section
from bot.slack.markup import bold, joined, md, person
from storage.records.courses import FIRST

IN_COURSE = "@"  # between a student and their course, in a button
SLACK_KEEPS = "The messages and files in Slack itself stay until you delete them there."


def forget_form() -> Block:
    text = (
        "This deletes your essays, reviews, papers and questions from my records, for good. "
        f"Work handed in for an assignment is deleted only if a teacher agrees. {SLACK_KEEPS}"
    )
    return inputs.form(PrivacyForm.FORGET, "Delete your work?", "Delete", section(text))


def consent(student: str, asked_at: float, assignments: Sequence[str], course_id: str) -> Message:
    """Return the question to a course's teachers: may this student's assessed work be deleted?"""
    text = md(
        "{} asks to have their work deleted, with their marks on {}.",
        person(student),
        joined(", ", map(bold, assignments)),
    )
    whose = student if course_id == FIRST else f"{student}{IN_COURSE}{course_id}"
    return notice(
        text,
        button(
            "Delete it", PrivacyAction.CONSENT, whose, asked_at, "yes", style="danger", confirm="This cannot be undone."
        ),
        button("Keep the marks", PrivacyAction.CONSENT, whose, asked_at, "no"),
    )
