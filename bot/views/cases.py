"""What a teacher decides on, and the forms behind the buttons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.classroom.standing import Standing
from bot.views import inputs
from bot.views.blocks import DIVIDER, Block, Message, actions, button, context, message, modal, section, sections
from bot.views.ids import Action, Form
from bot.views.markup import Markup, bold, joined, lines, md, person, quoted
from graphs.essay.review import Review
from graphs.gate import Decision
from storage.documents import Document

OUTCOMES = {
    "approve": "Approved",
    "edit": "Marked",
    "send_back": "Sent back",
    "reject": "Rejected",
    "allow_draft": "Another draft allowed",
}
KINDS = {
    "quality": "The quality loop ran out",
    "suspicion": "Possible instructions to the grader",
    "question": "A student's question",
    "drafts": "Last draft without a pass",
    "desk": "Opened from the desk",
}
REPLACED = "Replaced by a newer draft or review, so there is nothing to decide here."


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

    @property
    def heading(self) -> Markup:
        about = md("*{}:* {} from {}", KINDS[self.kind], bold(self.title, 80), person(self.student))
        return lines(about, self.reason and quoted(self.reason, 1500))


def card_message(card: Card, body: Iterable[Block | None], call: Sequence[str] = ()) -> Message:
    """`call` names the teachers to notify, where the thread is not theirs."""
    called = context(joined(" ", ["For", *map(person, call)])) if call else None
    return message(
        f"For a teacher: {KINDS[card.kind]}", section(card.heading), called, *body, _buttons(card), _hint(card)
    )


def closed_card(card: Card, decision: Decision | None) -> Message:
    return message(outcome(decision), section(card.heading), section(outcome(decision)))


def outcome(decision: Decision | None) -> Markup:
    return md("{} by {}.", OUTCOMES[decision.action], person(decision.by)) if decision else md(REPLACED)


def sheet(card: Card, body: Iterable[Block | None], essay: Document) -> Block:
    """A draft opened from the desk, with the whole essay below the buttons."""
    text = (essay.text[i : min(i + 1400, p.end)] for p in essay.paragraphs for i in range(p.start, p.end, 1400))
    top = [section(card.heading), *body, _buttons(card), _hint(card), DIVIDER, section(bold("The essay"))]
    return modal("A student's work", *top, *sections(text, "\n\n"))


def history(drafts: Sequence[Standing]) -> Block | None:
    return context(lines(*map(draft_line, drafts))) if len(drafts) > 1 or drafts[0].late else None


def draft_line(standing: Standing, with_marks: bool = True) -> str:
    summary, draft = standing.summary, standing.draft
    if not standing.reviewed:
        mark = "review withdrawn" if draft.withdrawn else "being reviewed"
    elif not with_marks:
        mark = "with a teacher" if summary.waiting else "marks held"
    elif summary.total is not None:
        mark = f"{summary.total:g} / {summary.max:g}, {'approved' if draft.approved_by else 'provisional'}"
    else:
        mark = f"subtotal {summary.subtotal:g} / {summary.subtotal_max:g}" if summary.subtotal_max else "no marks yet"
    return f"Draft {draft.number}: {mark}{', late' * standing.late}"


def edit_form(review: Review, comment: str) -> Block:
    """Not bounded below by the rubric: a teacher may give nothing."""
    fields = [
        inputs.field(
            f"mark {n}", mark.name, inputs.number(mark.score, 0, mark.max), f"Out of {mark.max:g}. {mark.flag}"
        )
        for n, mark in enumerate(review.marks)
    ]
    note = inputs.field("note", "Comment", inputs.text(comment, multiline=True, limit=2000), "The student will see it.")
    return inputs.form(Form.EDIT, "Edit the marks", "Save and approve", *fields, note)


def send_back_form() -> Block:
    hint = "What to do differently. I will try again, for a bounded number of rounds."
    guidance = inputs.field("note", "Guidance", inputs.text(multiline=True, limit=1500), hint, required=True)
    return inputs.form(Form.SEND_BACK, "Send back", "Send back", guidance)


def reject_form() -> Block:
    hint = "The student will see it. The result is withdrawn; this is never a mark of zero."
    reason = inputs.field("note", "Reason", inputs.text(multiline=True, limit=1500), hint, required=True)
    return inputs.form(Form.REJECT, "Reject", "Reject", reason)


def student_form() -> Block:
    return inputs.form(
        Form.FIND_STUDENT,
        "Open a student's work",
        "Open",
        inputs.field("student", "Student", inputs.user(), required=True),
    )


def withdrawn(what: str, decision: Decision) -> Message:
    text = md("{} withdrew this {}.", person(decision.by), what)
    after = "It gives no mark, which is not a zero, and it does not use up a draft." if what == "review" else ""
    return message(text, section(lines(joined(" ", [text, after]), decision.note and quoted(decision.note, 1500))))


def _buttons(card: Card) -> Block | None:
    paper = card.workflow == "paper"
    return actions(
        button("Accept" if paper else "Approve", Action.APPROVE, card.case_id, style="primary"),
        button("Edit", Action.EDIT, card.case_id) if card.workflow == "essay" else None,
        button("Retry" if paper else "Send back", Action.SEND_BACK, card.case_id) if card.can_send_back else None,
        button("Reject", Action.REJECT, card.case_id, style="danger"),
        button("Allow another draft", Action.ALLOW_DRAFT, card.case_id) if card.can_allow_draft else None,
    )


def _hint(card: Card) -> Block | None:
    return context("To reply to the student, choose Edit and write a comment.") if card.kind == "question" else None
