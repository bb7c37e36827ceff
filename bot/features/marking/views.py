"""What a teacher decides on, and the forms behind the buttons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.actions.cases import OUT_OF_DATE, decision_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.letter_bands import with_letter
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.slack import inputs
from bot.slack.blocks import DIVIDER, Block, Message, actions, button, context, message, modal, section, sections
from bot.slack.decisions import outcome
from bot.slack.markup import Markup, bold, joined, lines, md, person, quoted
from graphs.gate import Decision
from storage.documents import Document
from storage.records.runs import Case, CaseKind, RunKind

KINDS: dict[str, str] = {
    CaseKind.QUALITY: "The quality loop ran out",
    CaseKind.SUSPICION: "Possible instructions to the grader",
    CaseKind.QUESTION: "A student's question",
    CaseKind.DRAFTS: "Last draft without a pass",
    CaseKind.NEWER: "A new draft after your grade",
    CaseKind.DECLINED: "The model declined an essay",
    CaseKind.DESK: "Opened from the desk",
}
_MOST_SHOWN = 40_000  # characters of an essay, which leaves a window room for the rest


@dataclass(frozen=True)
class Card:
    case_id: str
    kind: str
    reason: str
    student: str
    title: str
    workflow: str = "essay"
    can_send_back: bool = True
    can_allow_draft: bool = False
    can_edit: bool = True
    warning: str = ""
    version: str = ""  # of the work, as it is drawn

    @property
    def values(self) -> list[str]:
        """What each of its buttons carries."""
        return [self.case_id, *filter(None, [self.version])]

    @property
    def heading(self) -> Markup:
        about = md("*{}:* {} from {}", KINDS[self.kind], bold(self.title, 80), person(self.student))
        return lines(about, self.reason and quoted(self.reason, 1500), self.warning)


def card_message(card: Card, body: Iterable[Block | None], call: Sequence[str] = ()) -> Message:
    """Return an open case's card. `call` names the teachers to notify, where the thread is not theirs."""
    called = context(joined(" ", ["For", *map(person, call)])) if call else None
    return message(f"For a teacher: {KINDS[card.kind]}", section(card.heading), called, *body, _buttons(card))


def closed_card(card: Card, decision: Decision | None) -> Message:
    heading = replace(card, warning="").heading
    return message(outcome(decision), section(heading), section(outcome(decision)))


def why_closed(case: Case) -> str:
    """Return what to tell a teacher who presses a button on a case that is no longer open."""
    decision = decision_of(case)
    return md("That has already been decided. {}", outcome(decision)) if decision else OUT_OF_DATE


def sheet(card: Card, body: Iterable[Block | None], essay: Document, more: Iterable[Block | None] = ()) -> Block:
    """Return a draft opened from the desk, with what can be done above its review and the whole essay."""
    top = (section(card.heading), _buttons(card), *more, DIVIDER)
    return modal("A student's work", *top, *body, DIVIDER, *whole_essay(essay))


def aside(card: Card) -> list[Block | None]:
    """Return a sheet's blocks for a case that is not about the review."""
    return [DIVIDER, section(lines(bold(KINDS[card.kind]), quoted(card.reason, 1500))), actions(*_answers(card))]


def whole_essay(essay: Document, room: int = _MOST_SHOWN) -> list[Block | None]:
    """Return an essay's blocks, as far as there is `room` for its characters."""
    end = min(len(essay.text), room, _MOST_SHOWN)
    text = (
        essay.text[i : min(i + 1400, p.end)] for p in essay.paragraphs for i in range(p.start, min(p.end, end), 1400)
    )
    rest = end < len(essay.text) and "The rest is more than Slack can show here. It is in the Word file."
    return [section(bold("The essay")), *sections(text, "\n\n"), context(rest)]


def history(drafts: Sequence[DraftGrade]) -> Block | None:
    return (
        context(lines(*map(draft_line, drafts)))
        if len(drafts) > 1 or drafts[0].late or drafts[0].feedback_held
        else None
    )


def draft_line(draft_grade: DraftGrade, with_marks: bool = True, *, overtaken: bool = False) -> str:
    """Say how a draft stands. One that a later draft has `overtaken` has no marks or feedback to wait for."""
    summary, draft = draft_grade.summary, draft_grade.draft
    if not draft_grade.reviewed:
        mark = "review withdrawn" if draft.withdrawn else "being reviewed"
    elif not with_marks and overtaken:
        mark = "reviewed" if draft_grade.shows_feedback else "feedback not sent"
    elif not with_marks:
        mark = "with a teacher" if summary.waiting or draft_grade.feedback_held else "marks held"
    elif draft_grade.settings.feedback_only:
        mark = "reviewed"
    elif summary.total is not None:
        total = with_letter(f"{summary.total:g} / {summary.max:g}", "" if draft_grade.penalty else draft_grade.letter)
        mark = f"{total}, {'approved' if draft_grade.approved_by else 'provisional'}"
    else:
        mark = f"subtotal {summary.subtotal:g} / {summary.subtotal_max:g}" if summary.subtotal_max else "no marks yet"
    left = ", ".join(filter(None, (f"{draft_grade.final or 0:g}", draft_grade.letter)))
    penalty = f" (−{draft_grade.penalty:g}, so {left})" if with_marks and draft_grade.penalty else ""
    held = ", feedback held" * (with_marks and draft_grade.reviewed and draft_grade.feedback_held)
    return f"Draft {draft.number}: {mark}{held}{', late' * draft_grade.late}{penalty}"


def reply_form(question: str, lead: object = "") -> Block:
    hint = "The student will see it. It changes no mark."
    answer = inputs.field("note", "Your reply", inputs.text(multiline=True, limit=2000), hint, required=True)
    return inputs.form(MarkingForm.REPLY, "Reply", "Send", section(lines(lead, quoted(question, 1500))), answer)


def replied(question: str, decision: Decision) -> Message:
    text = md("{} has answered your question.", person(decision.by))
    return message(text, section(lines(text, quoted(question))), section(decision.note))


def send_back_form(can_keep: bool, goes_unread: bool) -> Block:
    """Return the form for sending a result back. With `can_keep`, it offers to keep the guidance for the class."""
    hint = "What to do differently. I will try again, for a bounded number of rounds. Your own marks stand."
    hint += " They have this feedback already, so they get the new letter unread." * goes_unread
    guidance = inputs.field("note", "Guidance", inputs.text(multiline=True, limit=1500), hint, required=True)
    box = inputs.choices({"yes": "Keep this guidance for the whole class"}, kind="checkboxes")
    keep = inputs.field("keep", "Other essays", box, "It joins the assignment's guidance, which every review follows.")
    return inputs.form(MarkingForm.SEND_BACK, "Send back", "Send back", guidance, keep if can_keep else None)


def reject_form(draft_grade: DraftGrade | None) -> Block:
    hint = "The student will see it. The result is withdrawn; this is never a mark of zero."
    reason = inputs.field("note", "Reason", inputs.text(multiline=True, limit=1500), hint, required=True)
    warnings = draft_grade and [
        draft_grade.is_marked_by_a_teacher
        and "⚠ A teacher has marked this draft. Rejecting it withdraws those marks too.",
        draft_grade.draft.imported
        and "⚠ Importing the same text again will not bring it back. To mark it, choose Edit.",
    ]
    return inputs.form(MarkingForm.REJECT, "Reject", "Reject", section(lines(*warnings or ())), reason)


def student_form(others: Block | None = None) -> Block:
    return inputs.form(
        MarkingForm.FIND_STUDENT,
        "Open a student's work",
        "Open",
        inputs.field("student", "Student", inputs.user(), required=others is None),
        others,
    )


def _buttons(card: Card) -> Block | None:
    paper, answers = card.workflow == "paper", _answers(card)
    edit = button("Edit", MarkingAction.EDIT, *card.values) if card.workflow == "essay" and card.can_edit else None
    if card.kind == CaseKind.NEWER or card.workflow == RunKind.QUESTION:
        return actions(*answers, edit)
    return actions(
        *answers,
        button(
            "Accept" if paper else "Approve", MarkingAction.APPROVE, *card.values, style="" if answers else "primary"
        ),
        edit,
        button("Retry" if paper else "Send back", MarkingAction.SEND_BACK, *card.values)
        if card.can_send_back
        else None,
        button("Reject", MarkingAction.REJECT, *card.values, style="danger"),
        button("Allow another draft", MarkingAction.ALLOW_DRAFT, *card.values) if card.can_allow_draft else None,
    )


def _answers(card: Card) -> list[Block]:
    if card.kind == CaseKind.NEWER:
        accept = button("Accept the new draft", MarkingAction.ACCEPT_DRAFT, *card.values, style="primary")
        return [accept, button("Keep the grade", MarkingAction.KEEP_GRADE, *card.values)]
    return (
        [button("Reply", MarkingAction.REPLY, *card.values, style="primary")] if card.kind == CaseKind.QUESTION else []
    )
