"""`/essay` and its form, and the buttons with which a student answers the bot or runs a command."""

from bot.features.intake import views
from bot.features.intake.ids import IntakeAction, IntakeForm, IntakeJob, answer_id
from bot.features.intake.stated_intent import ASKS_TO_BE_FORGOTTEN
from bot.features.privacy.listeners import ask_for_own_data
from bot.features.privacy.views import forget_form
from bot.jobs.names import Job, lane_of
from bot.payloads import Sent
from bot.slack.blocks import Message
from bot.slack.ids import SharedAction
from bot.slack.people import NOT_YOURS
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.messages import Request


def register(router: Router) -> None:
    router.command("/essay", _open_essay_form)
    router.form(IntakeForm.ESSAY, _submit_essay)
    router.click(IntakeAction.CHOOSE, _choose)
    router.click(IntakeAction.COMMAND, router.as_command)
    router.click(SharedAction.LINK, lambda act: None)


def _open_essay_form(act: Act) -> Message | None:
    if act.text.lower() == "help":
        return views.how_to()
    if act.text.lower() == "export":
        return ask_for_own_data(act)
    act.open(forget_form() if ASKS_TO_BE_FORGOTTEN.fullmatch(act.text) else views.essay_form(act.text))
    return None


def _submit_essay(act: Act) -> None:
    given = act.inputs
    sent = Sent(form=True, question=given.get("question"), rubric=given.get("rubric") or [])
    act.enqueue(IntakeJob.ESSAY_FORM, sent, files=given["essay"], by_dm=True)


def _choose(act: Act) -> None:
    """Store an answer as the first request again, dated when that was sent. Only the first answer counts."""
    asked = act.bot.db.get(Request, act.values[0])
    if act.user != asked.owner:
        raise Refused(NOT_YOURS)
    same = {name: getattr(asked, name) for name in ("owner", "channel", "text", "files")}
    fields = Sent.of(asked).stored(choice=act.values[1], label=act.text, card=act.message_ts, unplaced=False)
    answer = Request(
        id=answer_id(asked), thread_ts=asked.thread_ts or asked.ts, fields=fields, created=asked.sent_at, **same
    )
    act.bot.db.add(answer)
    act.jobs.enqueue(Job(IntakeJob.CHOICE, answer.id, lane_of(act.user)))
