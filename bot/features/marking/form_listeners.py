"""The marking form: opening it, saving it, and going on to the next essay."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile
from typing import Any

from bot.actions.field_error import FieldError
from bot.actions.runs import work_of
from bot.classroom.blind import ask_of, chosen, was_exported
from bot.classroom.cases import BESIDE_THE_REVIEW, stamp
from bot.classroom.courses import section_chosen
from bot.classroom.gradebook import Gradebook
from bot.classroom.grading import Marking
from bot.classroom.marks import GivenMark, words_of
from bot.classroom.work import StudentWork
from bot.features.marking import blind_views, form_views
from bot.features.marking.cards import card_of
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.features.marking.pressed_case import CHANGED, Pressed, run_of
from bot.features.marking.typed_edits import margin_from
from bot.reports.editing import Editable
from bot.slack.blocks import Block
from bot.slack.markup import bold, joined, lines, md, person, short
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records import digest
from storage.records.classwork import Draft
from storage.records.files import load_document
from storage.records.runs import Case, CaseKind, CaseState

_ALONE, _IN_TURN, _BLIND = "alone", "in turn", "blind"
_REMEMBERED = 20  # drafts that the form has saved, whose jobs may not have run yet


def register(router: Router) -> None:
    router.click(MarkingAction.EDIT, open_edit)
    router.click(MarkingAction.MARK_BLIND, _open_blind)
    router.form(MarkingForm.EDIT, _save)


def open_edit(act: Act, lead: str = "") -> None:
    """Open the marking form. From the desk it goes on through the class, and from a card it does not."""
    view, values = _form(act, Pressed.by(act), [] if act.modal_id else None, lead)
    act.open(view, *values)


def _save(act: Act) -> Block | None:
    """Save the marking form, and return the next essay's if it goes on.

    Its values are the case, a stamp of what it showed, whether it goes on, and the drafts that it has saved. Marking
    blind, the drafts are those still to come.
    """
    seen, how, *done = act.values[1:] or ["", _ALONE]
    saved, pressed = done if how == _IN_TURN else None, _still_open(act)
    to_come = done if how == _BLIND else None
    if pressed is None or seen not in ("", _stamp(pressed, blind=to_come is not None)):
        return _refuse(act, saved, to_come)
    pressed.decide(act, _marking(act, pressed, blind=to_come is not None and not pressed.draft_grade.approved_by))
    if to_come is not None:
        return _blind_form(act, to_come, md("Saved {}.", person(pressed.run.owner))) or blind_views.finished()
    saved = None if saved is None else [*saved, pressed.run.draft_id][-_REMEMBERED:]
    if saved is None or (draft := _next_to_mark(act, pressed.students_work, saved)) is None:
        return None
    following = Pressed.on(act.bot.db, StudentWork.holding(act.bot.db, draft), draft.id)
    view, values = _form(act, following, saved, md("Saved {}.", person(pressed.run.owner)))
    return act.holding(view, *values)


def _open_blind(act: Act) -> None:
    book = Gradebook.of(act.bot.db, act.taught(act.values[0]))
    ask = ask_of(act.bot.db, book)
    if (form := _blind_form(act, chosen(act.bot.db, book, ask) if ask else [])) is None:
        raise Refused(blind_views.NOTHING_TO_MARK)
    act.show(form)


def _blind_form(act: Act, drafts: list[str], lead: object = "") -> Block | None:
    """Return the form for the first of these drafts that nobody has marked or taken away meanwhile."""
    for at, draft_id in enumerate(drafts):
        draft = act.bot.db.find(Draft, draft_id)
        work = draft and StudentWork.holding(act.bot.db, draft)
        if work and work[draft_id].reviewed and not work[draft_id].approved_by:
            view, values = _form(act, Pressed.on(act.bot.db, work, draft_id), None, lead, to_come=drafts[at + 1 :])
            return act.holding(view, *values)
    return None


def _still_open(act: Act) -> Pressed | None:
    """Return the form's case, if it can still be decided.

    A case from the desk is named afresh, as its id changes with the bot's marks, which a blind form ignores.
    """
    run, case = run_of(act), act.bot.db.find(Case, act.values[0])
    work = work_of(act.bot.db, run)
    if work is None or (case and case.state != CaseState.OPEN) or not (case or act.values[1:]):
        return None
    return Pressed.on(act.bot.db, work, run.draft_id, case)


def _form(
    act: Act,
    pressed: Pressed,
    saved: list[str] | None,
    lead: object = "",
    typed: Mapping[str, Any] | None = None,
    to_come: list[str] | None = None,
) -> tuple[Block, list[str]]:
    draft_grade, run, work, case = pressed.draft_grade, pressed.run, pressed.students_work, pressed.case
    suspicion = pressed.about_the_review.kind == CaseKind.SUSPICION and f"⚑ {pressed.about_the_review.reason}"
    card = card_of(act.bot, run, case)
    title = joined(" · ", [person(run.owner), bold(card.title, 80), draft_grade.late and "late"])
    hidden = to_come is not None and not draft_grade.approved_by
    held = draft_grade.feedback_held and not hidden and "The student has seen none of this. Saving sends it."
    marker = form_views.Marker(
        _editable(act, pressed),
        draft_grade.comment,
        heading=lines(lead, title, card.warning, held, suspicion, hidden and blind_views.hidden(len(to_come or ()))),
        question=pressed.question,
        can_count=work.instead_of(run.draft_id) is not None,
        counts=case.kind == CaseKind.NEWER,
        has_next=bool(to_come) or (saved is not None and _next_to_mark(act, work, [*saved, run.draft_id]) is not None),
        blind=hidden,
        exported=hidden and was_exported(draft_grade, work.assignment),
    )
    seen = _stamp(pressed, blind=to_come is not None)
    how = [_BLIND, *to_come] if to_come is not None else [_ALONE] if saved is None else [_IN_TURN, *saved]
    return form_views.marking_form(marker, typed, version=digest(run.id, seen)[:8]), [case.id, seen, *how]


def _stamp(pressed: Pressed, blind: bool) -> str:
    """Return a digest of what the form shows, which includes the bot's marks and words unless it is blind."""
    marks = [mark.score for mark in pressed.draft_grade.marks_to_approve]
    bots = "" if blind else repr((marks, words_of(pressed.draft_grade.bots_review(pressed.run))))
    return digest(stamp(pressed.students_work, pressed.cases), bots)[:12]


def _editable(act: Act, pressed: Pressed) -> Editable:
    return Editable.of(pressed.draft_grade, pressed.run, load_document(act.bot.db, pressed.run.document_id))


def _next_to_mark(act: Act, work: StudentWork, saved: Sequence[str]) -> Draft | None:
    if work.assignment is None:
        return None
    book = Gradebook.of(act.bot.db, work.assignment, section_chosen(act.bot.db, act.user, work.assignment))
    ready = (s for s in book.to_mark if not s.summary.waiting or s.draft.id in book.under_question)
    return next((draft_grade.draft for draft_grade in ready if draft_grade.draft.id not in saved), None)


def _refuse(act: Act, saved: list[str] | None, to_come: list[str] | None) -> Block:
    """Return the form again, on the work as it is now, with the entries that they changed."""
    db, run, case = act.bot.db, run_of(act), act.bot.db.find(Case, act.values[0])
    typed = {act.labels[name]: value for name, value in act.touched.items()}
    beside = case if case and case.state == CaseState.OPEN and case.kind in BESIDE_THE_REVIEW else None
    with suppress(Refused):
        if work := work_of(db, run):
            now = Pressed.on(db, work, run.draft_id, beside)
            homeless = {label: typed.pop(label) for label in _outdated(act, now.draft_grade.marks_to_approve)}
            had, colleague = "; ".join(form_views.as_typed(homeless)), now.draft_grade.approved_by
            lead = lines(
                md("*⚠ {} Nothing was saved.* What you typed is still here. Check it, and save.", CHANGED),
                had and f"For criteria that have since changed, you had: {had}.",
                colleague not in ("", act.user) and md("The other fields now hold what {} gave.", person(colleague)),
            )
            view, values = _form(act, now, saved, lead, typed, to_come)
            return act.holding(view, *values)
    return form_views.unsaved(CHANGED, {act.labels[name]: value for name, value in act.inputs.items()})


def _outdated(act: Act, marks: Sequence[GivenMark]) -> Iterator[str]:
    """Yield the labels of what was typed for a criterion that has gone, or has another name or scale."""
    scales, touched = {(short(mark.name, 200), f"{mark.max:g}") for mark in marks}, act.touched
    for number in takewhile(lambda n: form_views.MARK.format(n) in act.elements, count()):
        level, points, reason = (name.format(number) for name in (form_views.LEVEL, form_views.MARK, form_views.REASON))
        if (act.labels[points], act.elements[points]["max_value"]) not in scales:
            yield from (act.labels[name] for name in (level, points, reason) if name in touched)


def _marking(act: Act, pressed: Pressed, blind: bool) -> Marking:
    given, draft_grade = act.inputs, pressed.draft_grade
    required = pressed.students_work.assignment is not None
    shown = [m.model_copy(update={"score": None}) if blind else m for m in draft_grade.marks_to_approve]
    scores = {m.criterion: _score(act, number, m, required) for number, m in enumerate(shown)}
    if pressed.question and (given["note"] or "") in ("", draft_grade.comment):
        raise FieldError("note", "Answer their question here.")
    margin = margin_from(act, _editable(act, pressed))
    return Marking(
        action="edit",
        by=act.user,
        note=given["note"] or "",
        marks={criterion: score for criterion, score in scores.items() if score is not None},
        margin=None if margin == draft_grade.margin else margin,
        counts=bool(given.get("counts")),
        was_asked_which_counts="counts" in given,
        blind=blind,
        read_before=given.get(form_views.READ_BEFORE) == "yes",
    )


def _score(act: Act, number: int, was: GivenMark, required: bool) -> float | None:
    """Return the mark given for a criterion. A picked level replaces the filled-in points, unless those were typed."""
    name, level = form_views.MARK.format(number), act.inputs.get(form_views.LEVEL.format(number))
    score: float | None = act.inputs.get(name)
    if level is not None and score not in (None, was.score, float(level)):
        raise FieldError(name, "You picked a level and typed other points. Empty this field, or clear the level.")
    score = score if level is None else float(level)
    if (required or was.score is not None) if score is None else not 0 <= score <= was.max:
        raise FieldError(name, f"Give a mark from 0 to {was.max:g}.")
    return score
