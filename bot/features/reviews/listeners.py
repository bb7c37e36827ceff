"""The buttons on a receipt and under a review: Withdraw, Ask a teacher and Try again."""

from bot.actions.cases import OUT_OF_DATE, decides_on
from bot.actions.run_again import check_retry
from bot.actions.withdraw_draft import check_withdrawal
from bot.classroom.cases import open_on
from bot.features.reviews import views
from bot.features.reviews.ids import ReviewAction, ReviewForm, ReviewJob
from bot.features.reviews.payloads import Asking
from bot.payloads import OnRun
from bot.slack.ids import SharedAction
from bot.slack.people import NOT_YOURS
from bot.slack.router import Act, Router
from storage import clock
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.courses import in_slack
from storage.records.runs import CaseKind, Run, RunState, cases_of

_NOW_A_GROUPS = "This is now your group's work. Ask your question in a new direct message, and I can pass it on."


def register(router: Router) -> None:
    router.click(ReviewAction.WITHDRAW, _withdraw)
    router.click(ReviewAction.ASK_TEACHER, _open_question_form)
    router.form(ReviewForm.ASK_TEACHER, _ask_teacher)
    router.click(SharedAction.RERUN, _try_again)


def _withdraw(act: Act) -> None:
    draft = act.bot.db.get(Draft, act.values[0])
    if act.user != draft.owner:
        raise Refused(NOT_YOURS)
    check_withdrawal(act.bot.db, draft, clock.now())
    act.enqueue(ReviewJob.WITHDRAW, OnRun(run=draft.id))


def _open_question_form(act: Act) -> None:
    _review_to_ask_about(act)
    act.open(views.question_form())


def _ask_teacher(act: Act) -> None:
    run = _review_to_ask_about(act)
    case_id = f"{run.id}/question{sum(case.kind == CaseKind.QUESTION for case in cases_of(act.bot.db, run.id))}"
    act.enqueue(ReviewJob.ASK_TEACHER, Asking(case=case_id), text=act.inputs["note"] or "")


def _try_again(act: Act) -> None:
    run = act.bot.db.get(Run, act.values[0])
    if act.user != run.owner and not decides_on(act.bot.services, act.user, run):
        raise Refused(NOT_YOURS)
    act.enqueue(ReviewJob.RERUN, OnRun(run=run.id, again=check_retry(act.bot.db, run)))


def _review_to_ask_about(act: Act) -> Run:
    """Return the draft's review of today, which may be later than the one that the button is under, or refuse."""
    db = act.bot.db
    pressed = db.get(Run, act.values[0])
    if act.user != pressed.owner:
        raise Refused(NOT_YOURS if in_slack(pressed.owner) else _NOW_A_GROUPS)
    if not pressed.draft_id or (draft := db.get(Draft, pressed.draft_id)).withdrawn:
        raise Refused(OUT_OF_DATE)
    run = db.get(Run, draft.run_id)
    if run.state == RunState.PAUSED or any(case.kind == CaseKind.QUESTION for case in open_on(db, draft.id)):
        raise Refused(views.LOOKING)
    if not run.result:
        raise Refused("That draft has no review yet. Ask when it has one.")
    return run
