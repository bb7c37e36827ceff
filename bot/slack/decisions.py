"""How a teacher's decision on a review, a paper's graph or a brief is put into words."""

from bot.slack.blocks import Message, message, section
from bot.slack.markup import Markup, joined, lines, md, person, quoted
from graphs.gate import Decision

_OUTCOMES = {
    "approve": "Approved",
    "edit": "Marked",
    "send_back": "Sent back",
    "reject": "Rejected",
    "allow_draft": "Another draft allowed",
    "reply": "Answered",
    "accept_draft": "New draft accepted",
    "keep_grade": "Earlier grade kept",
}
REPLACED = "There is nothing left to decide here: the work has changed, or has been withdrawn or deleted."


def outcome(decision: Decision | None) -> Markup:
    """Return what was decided and by whom or, with no decision, that the case was replaced."""
    return md("{} by {}.", _OUTCOMES[decision.action], person(decision.by)) if decision else md(REPLACED)


def withdrawn(what: str, decision: Decision, which: str = "", then: str = "") -> Message:
    """Return the message that tells a run's owner that a teacher has rejected its result."""
    text = md("{} withdrew {}.", person(decision.by), which or f"this {what}")
    after = "It gives no mark, which is not a zero, and it does not use up a draft." if what == "review" else ""
    return message(
        text, section(lines(joined(" ", [text, after, then]), decision.note and quoted(decision.note, 1500)))
    )
