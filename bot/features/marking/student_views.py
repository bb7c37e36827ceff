"""One student's work, as a teacher changes it: extensions, excusing, the draft that counts, and its history."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.history import Entry
from bot.classroom.lateness import HOW_TO_COUNT, MOST_DAYS, how_late
from bot.classroom.work import StudentWork
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.features.marking.views import draft_line
from bot.services import TERMINAL
from bot.slack import inputs
from bot.slack.blocks import Block, actions, button, context, modal, section, sections
from bot.slack.markup import Markup, bold, joined, md, person, short
from storage import clock

_MOST_DRAFTS = 10
_TOLD = {
    Adjusting.EXTEND: "{teacher} has given you until {due} for {title}.",
    Adjusting.EXCUSE: "{teacher} has excused you from {title}.",
    Adjusting.STOP_EXCUSING: "{teacher} no longer excuses you from {title}.",
    Adjusting.CHOOSE: "{teacher} has made draft {draft} the one that counts for {title}.",
    Adjusting.KEEP: "{teacher} has kept your grade, so draft {draft} does not count.",
    Adjusting.DAYS_LATE: "{teacher} has recorded draft {draft} of {title} as {late}.",
    Adjusting.ALLOW: "{teacher} has allowed you another draft of {title}.",
}
_NOT_IN_SLACK = {"": "I", TERMINAL: "Someone at a terminal"}
_NO_EXTENSION = "{teacher} has taken away your extension for {title}."
_STILL_EXCUSED = "You are still excused from {title}, with your whole group."


def not_counting(work: StudentWork, draft_id: str) -> str:
    counting = work.instead_of(draft_id)
    return f"⚠ This draft does not count: draft {counting.draft.number} does." if counting else ""


def own_settings(work: StudentWork) -> str:
    extended = work.extended_until and f"Extension until {work.settings.moment(work.extended_until)}."
    excused = work.excused and ("Excused." if work.work.excused else "Excused with the whole group.")
    return joined(" ", [excused, extended])


def controls(work: StudentWork, shown: DraftGrade | None = None) -> list[Block | None]:
    """Return the buttons that change the work as a whole, and that open its other drafts."""
    row = work.work
    whose = (row.assignment_id, row.owner)
    others = [s.draft for s in work.live if s is not shown and s.reviewed][-_MOST_DRAFTS:]
    opening = (button(f"Open draft {draft.number}", MarkingAction.OPEN_DRAFT, draft.id) for draft in others)
    if work.assignment is None:
        return [actions(*opening)]
    excusing = ("Stop excusing", Adjusting.STOP_EXCUSING) if row.excused else ("Excuse", Adjusting.EXCUSE)
    shut_out = shown is None and not work.takes_a_draft_at(clock.now())
    return [
        context(own_settings(work)),
        actions(
            button(
                "Make this draft count", MarkingAction.ADJUST, *whose, Adjusting.CHOOSE, shown.draft.id, work.version
            )
            if shown and work.instead_of(shown.draft.id)
            else None,
            button("Mark in Word", MarkingAction.DRAFT_IN_WORD, shown.draft.id) if shown else None,
            button("Give an extension", MarkingAction.EXTEND, *whose),
            button("Days late", MarkingAction.DAYS_LATE, *whose, shown.draft.id)
            if shown and shown.draft.imported
            else None,
            button(excusing[0], MarkingAction.ADJUST, *whose, excusing[1], ""),
            button("Allow a draft", MarkingAction.ADJUST, *whose, Adjusting.ALLOW, "") if shut_out else None,
            button("History", MarkingAction.HISTORY, *whose),
            *opening,
        ),
    ]


def without_a_review(work: StudentWork, of_the_group: DraftGrade | None, more: Sequence[Block | None]) -> Block:
    nothing = "All that they handed in has been withdrawn." if work.drafts else "They have not handed anything in."
    state = "Their draft has no review yet." if work.live else nothing
    opening = None
    if of_the_group:
        said = "They handed in with {}. {}" if work.excused else "They share the mark of {}. {}"
        state = md(said, person(of_the_group.draft.owner), draft_line(of_the_group))
        if of_the_group.reviewed:
            opening = button("Open the group's work", MarkingAction.OPEN_DRAFT, of_the_group.draft.id)
    return modal("A student's work", section(md("{} {}", _whose(work), state), opening), *controls(work), *more)


def extension_form(work: StudentWork, zone: str) -> Block:
    due = datetime.fromtimestamp(work.extended_until, ZoneInfo(zone)) if work.extended_until else None
    return inputs.form(
        MarkingForm.EXTENSION,
        "Give an extension",
        "Save",
        section(_whose(work)),
        *inputs.deadline(due, zone),
        context("Until then their drafts are on time, even if the assignment is closed."),
        context(due and "To take the extension away, clear the date."),
    )


def days_late_form(work: StudentWork, draft_grade: DraftGrade) -> Block:
    days = inputs.number(draft_grade.days_late, 0, MOST_DAYS, whole=True)
    asked = inputs.field("days", f"Days late, for draft {draft_grade.draft.number}", days, HOW_TO_COUNT, required=True)
    return inputs.form(MarkingForm.DAYS_LATE, "Days late", "Save", section(_whose(work)), asked)


def history(work: StudentWork, counting: DraftGrade | None, entries: Sequence[Entry]) -> Block:
    said = (
        md(
            "{} · {} {}",
            work.settings.moment(e.at) if e.at else "Earlier",
            _NOT_IN_SLACK.get(e.by) or person(e.by),
            short(e.what, 700),
        )
        for e in reversed(entries)
    )
    now = joined(" ", [counting and f"What counts now is {draft_line(counting)}.", own_settings(work)])
    return modal(
        "History", section(_whose(work)), section(now), *sections(said if entries else ["Nothing has happened yet."])
    )


def told(work: StudentWork, change: Change) -> Markup:
    """Return what the student is told of a teacher's change."""
    template = _NO_EXTENSION if change.kind == Adjusting.EXTEND and change.due is None else _TOLD[change.kind]
    if change.kind == Adjusting.STOP_EXCUSING and work.excused:
        template = _STILL_EXCUSED
    return Markup(
        template.format(
            teacher=person(change.by),
            late=how_late(change.days),
            title=bold(work.assignment.name) if work.assignment else "this",
            due=work.settings.moment(work.extended_until or 0),
            draft=change.draft_id and work[change.draft_id].draft.number,
        )
    )


def _whose(work: StudentWork) -> Markup:
    return joined(" · ", [person(work.work.owner), work.assignment and bold(work.assignment.name)])
