"""Marking in Word: its buttons, its form, and the preview of what returned copies change."""

from collections.abc import Iterator

from bot.actions.mark_in_word import Copies, Marked
from bot.classroom.gradebook import Gradebook
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, message, notice, section, sections
from bot.slack.markup import bold, count, joined, lines, md, person

_ROOM = 9000  # characters of a preview. A longer one is sent as a file too.
_HOW = (
    "Edit the letter, the comments and the marks in Word. Then send {} back to me here, or use the button. "
    "I will show you what changed before I save anything."
)


def class_button(book: Gradebook) -> Block | None:
    """Return the desk's button for the copies of the whole class, once there are any."""
    is_any = any(draft_grade.reviewed for draft_grade in book.counting.values())
    return button("Mark the class in Word", MarkingAction.CLASS_IN_WORD, book.assignment.id) if is_any else None


def how_to_mark(assignment_id: str, *, several: bool) -> Message:
    sending = button("Send marked files", MarkingAction.SEND_COPIES, assignment_id)
    return notice(_HOW.format("the files, or a zip of them," if several else "the file"), sending)


def files_form() -> Block:
    files = inputs.field("files", "Marked files", inputs.files(), "Word files, or a zip of them.", required=True)
    return inputs.form(MarkingForm.SEND_COPIES, "Send marked files", "Preview", files)


def preview(copies: Copies, request_id: str) -> Message:
    """Return what saving would change, what is left out, and the one button that saves it."""
    number, describe = len(copies.marked), _in_brief if is_long(copies) else _changes
    parts = [*_warnings(copies), *(line for marked in copies.marked for line in describe(marked))]
    held = sum(marked.releases for marked in copies.marked)
    lead = joined(
        " ",
        [
            bold(
                f"{count(number, 'file changes', 'files change')} a review." if number else "There is nothing to save."
            ),
            number and "Saving approves each review, with any marks, and sends it to its student.",
            held and f"That releases {count(held, 'held review')}.",
            is_long(copies) and "Every change is in the file below.",
        ],
    )
    save = button(f"Save {count(number, 'review')}", MarkingAction.SAVE_COPIES, request_id, style="primary")
    return message(lead, section(lead), *sections(parts), actions(save if number else None))


def is_long(copies: Copies) -> bool:
    return len(whole_preview(copies)) > _ROOM


def whole_preview(copies: Copies) -> str:
    """Return the preview as plain text."""
    marked = ("\n".join([each.name, *(f"- {change}" for change in each.changes)]) for each in copies.marked)
    refused = (f"{name} is refused. {why}" for name, why in copies.refused)
    return "\n\n".join([*refused, *marked, *(f"{name} has no changes." for name in copies.unchanged)])


def saved(number: int, overtaken: list[str]) -> Message:
    late = overtaken and md(
        "Not saved, as the work has changed since the preview. Send again: {}", ", ".join(overtaken)
    )
    return notice(lines(number and f"Saved {count(number, 'review')}.", late))


def _changes(marked: Marked) -> Iterator[object]:
    yield joined(" · ", [person(marked.run.owner), bold(marked.name)])
    yield from (md("• {}", change) for change in marked.changes)


def _in_brief(marked: Marked) -> Iterator[object]:
    yield md("{}: {}", person(marked.run.owner), count(len(marked.changes), "change"))


def _warnings(copies: Copies) -> Iterator[object]:
    yield from (md("⚠ {} is refused. {}", bold(name), why) for name, why in copies.refused)
    yield from (md("⚠ {} is of a draft that does not count.", bold(m.name)) for m in copies.marked if not m.counts)
    if copies.unchanged:
        names = bold(copies.unchanged[0]) if len(copies.unchanged) == 1 else count(len(copies.unchanged), "file")
        yield md("No changes, so left as before, and neither approved nor released: {}", names)
