"""How a teacher's decision on a review, a paper's graph or a brief is put into words."""

from bot.slack.blocks import Message, message, section
from bot.slack.context import Bot
from bot.slack.markup import Markup, joined, lines, md, person, quoted
from bot.slack.posting import Place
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


def post_withdrawal(
    bot: Bot, key: str, place: Place, what: str, decision: Decision, which: str = "", then: str = ""
) -> None:
    """Tell a run's owner that a teacher has rejected its result. A channel is not told why."""
    if decision.note and not place.private:
        bot.poster.post(f"{key}:why", Place(place.owner), _withdrawn(what, decision, which, then))
        decision = decision.model_copy(update={"note": ""})
    bot.poster.post(key, place, _withdrawn(what, decision, which, then))


def _withdrawn(what: str, decision: Decision, which: str, then: str) -> Message:
    text = md("{} withdrew {}.", person(decision.by), which or f"this {what}")
    after = "It gives no mark, which is not a zero, and it does not use up a draft." if what == "review" else ""
    return message(
        text, section(lines(joined(" ", [text, after, then]), decision.note and quoted(decision.note, 1500)))
    )
