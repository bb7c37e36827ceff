"""What a teacher can do with the assignment on their desk: the next thing as a button, and the rest in a menu."""

from bot.classroom.assignment_settings import settings_of
from bot.classroom.gradebook import Gradebook
from bot.features.assignments.ids import AssignmentAction
from bot.features.assignments.views import controls, marking_again
from bot.features.guidance.views import guidance_button
from bot.features.home.ids import HomeAction
from bot.features.insights.ids import InsightsAction
from bot.features.marking.announcements import release_marks_button
from bot.features.marking.held_feedback import release_button
from bot.features.marking.ids import MarkingAction
from bot.features.marking.word_views import class_button
from bot.features.privacy.ids import PrivacyAction
from bot.slack.blocks import Block, actions, button, menu


def desk_controls(book: Gradebook, section: str, *, led: bool, cost_again: str) -> Block | None:
    """Return the row under an assignment.

    A step that asks for confirmation stays a button, since an option in a menu cannot ask. When the desk is
    `led` by an invitation, to mark blind or to do with guidance, that is the one that stands out.
    """
    steps = [step for step in (*_next_steps(book, cost_again), _what_to_reteach(book, section)) if step]
    shown = [step for step in steps if step is steps[0] or "confirm" in step]
    rest = [step for step in steps if step not in shown]
    if shown and not led:
        shown[0] = shown[0] | {"style": "primary"}
    return actions(*shown, menu("More…", HomeAction.MORE, *rest, *_at_any_time(book)))


def _next_steps(book: Gradebook, cost_again: str) -> list[Block | None]:
    """Return a button for each thing that waits for the teacher, the most pressing first."""
    assignment = book.assignment
    is_for_reading = settings_of(assignment).feedback_only or any(each.feedback_held for each in book.to_mark[:1])
    look = "Read the next review" if is_for_reading else "Check the next mark"
    again = f"By today's terms. {marking_again(assignment, cost_again)}"
    return [
        button(look, MarkingAction.OPEN_DRAFT, book.to_mark[0].draft.id) if book.to_mark else None,
        release_button(book),
        release_marks_button(book),
        button("Mark again", AssignmentAction.REMARK, assignment.id, confirm=again) if book.out_of_date else None,
    ]


def _what_to_reteach(book: Gradebook, section: str) -> Block | None:
    reviewed = any(each.reviewed for student in book.counting for each in book.drafts[student])
    return button("What to reteach", InsightsAction.RETEACH, book.assignment.id, section) if reviewed else None


def _at_any_time(book: Gradebook) -> list[Block | None]:
    """Return a button for each thing that is always in the menu."""
    assignment = book.assignment
    return [
        button("Open a student's work", MarkingAction.FIND_STUDENT, assignment.id),
        class_button(book),
        guidance_button(assignment),
        *controls(assignment),
        button("Delete imported essays", PrivacyAction.DELETE_IMPORTS, assignment.id),
    ]
