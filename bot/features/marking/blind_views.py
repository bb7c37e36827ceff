"""Asking a teacher for blind marks, and showing them beside the bot's."""

from collections.abc import Sequence
from statistics import mean

from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.blind import Ask, Compared
from bot.classroom.gradebook import Gradebook
from bot.features.marking.announcements import release_marks_button
from bot.features.marking.ids import MarkingAction
from bot.slack.blocks import Block, Message, actions, button, context, header, message, modal, section, sections
from bot.slack.markup import Markup, bold, count, joined, lines, md, person, short
from graphs.marking.calibration import Calibration
from graphs.marking.evidence import FEWEST
from storage.records.classwork import Assignment

NOTHING_TO_MARK = "I have no essay for you to mark blind just now. Home says how our marks compare."
_ROOM = 1200  # characters, for one essay's criteria


def asking(assignment: Assignment, ask: Ask) -> Block | None:
    if ask.check:
        text = "Time for a check? Mark one essay without seeing my marks, and I will show you how close I was."
        return section(text, button("Mark one blind", MarkingAction.MARK_BLIND, assignment.id))
    some, settings = "five" if ask.count == FEWEST else f"{ask.count} more", settings_of(assignment)
    text = lines(
        md("*Mark {}, and I will mark the rest your way.*", some),
        "I have chosen essays that span the class. You will not see my marks until yours are saved.",
        ask.partly and "I can mark only some of this rubric's criteria, so the others are left to you.",
        settings.hold and "You then see how well we agree, and decide whether to release my marks.",
        settings.until_calibrated
        and not (settings.hold or settings.hold_feedback)
        and "Students have their feedback, and get their marks after that.",
    )
    return section(text, button(f"Mark {some} blind", MarkingAction.MARK_BLIND, assignment.id, style="primary"))


def invitation(assignment: Assignment, ask: Ask) -> Message:
    text = md("Enough of {} is in for me to learn how you mark it.", bold(assignment.name))
    return message(text, section(text), asking(assignment, ask))


def hidden(to_come: int) -> Markup:
    return md("_You are marking blind: my marks are hidden.{}_", f" {to_come} more after this." if to_come else "")


def finished() -> Block:
    said = "Once enough are marked blind, I will send my marks beside yours by direct message, with how we agree."
    return modal("Your marks are saved", section(said))


def side_by_side(book: Gradebook, essays: Sequence[Compared], calibration: Calibration, moved: int) -> Message:
    """Return the teacher's marks beside the bot's, how well they agree, and the choice that this leaves them."""
    assignment = book.assignment
    title, settings = f"Your marks and mine: {assignment.name}", settings_of(assignment)
    gap = round(mean(essay.totals[1] - essay.totals[0] for essay in essays), 1)
    lean = f"{abs(gap):g} {'above' if gap > 0 else 'below'}" if gap else "level with"
    told = "They stay held until you approve or release them." if settings.hold else "I am telling the students."
    if book.held_feedback and not settings.hold:
        told = "Each student sees theirs once you have released their feedback."
    outcome = f"I have moved the provisional grades of {count(moved, 'student')} to your scale. {told}"
    check = button("Check the next mark", MarkingAction.OPEN_DRAFT, book.to_mark[0].draft.id) if book.to_mark else None
    return message(
        title,
        header(title),
        *sections(_essay(essay, len(rubric_of(assignment).criteria) > 1) for essay in essays),
        context("Mine are as I gave them before I saw yours. Yours stand."),
        section(
            lines(
                f"I was {lean} you{' on average' * (len(essays) > 1)}.",
                calibration.agreement(settings.total),
                outcome if moved else calibration.calibrated and "No other grade needed to move.",
                bold(calibration.expectation(settings.total), 400),
            )
        ),
        actions(check, release_marks_button(book) if calibration.calibrated else None),
    )


def _essay(essay: Compared, by_criterion: bool) -> Markup:
    yours, mine, out_of = (f"{round(points, 1):g}" for points in (*essay.totals, essay.out_of))
    room = max(_ROOM // len(essay.pairs) - 20, 12)
    each = (f"{short(a.name, room)}: you {a.score:g}, me {round(b.score or 0, 2):g}" for a, b in essay.pairs)
    total = md("{}: *you {}, me {}*, out of {}", person(essay.student), yours, mine, out_of)
    return lines(total, by_criterion and md("> {}", joined(" · ", each)))
