"""`/essay`, and the buttons under a student's own messages."""

import time

from bot.actions.runs import next_try
from bot.classroom.cases import open_on
from bot.classroom.withdrawal import why_not
from bot.classroom.work import StudentWork
from bot.features.intake import views as intake
from bot.features.intake.ids import IntakeAction, IntakeForm, IntakeJob
from bot.features.marking.cases import decides_on
from bot.features.marking.ids import MarkingJob
from bot.features.marking.jobs import OUT_OF_DATE
from bot.features.outages.ids import OutageAction, OutageJob
from bot.features.privacy import views as privacy
from bot.features.privacy.ids import PrivacyForm
from bot.features.reviews import views as review
from bot.features.reviews.ids import ReviewAction, ReviewForm, ReviewJob
from bot.features.reviews.payloads import Asking
from bot.features.reviews.showing import draft_of, work_of
from bot.jobs.names import Job, SharedJob, job_named, lane_of
from bot.payloads import OnRun, Sent
from bot.slack.blocks import Message, notice
from bot.slack.ids import SharedAction
from bot.slack.people import ONLY_A_TEACHER
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.messages import Request
from storage.records.runs import CaseKind, Run, RunState, cases_of, open_case_of

NOT_YOURS = "Only the person who sent this can do that."


def register(router: Router) -> None:
    router.command("/essay", essay)
    router.form(IntakeForm.ESSAY, submit_essay)
    router.form(PrivacyForm.FORGET, forget)
    router.click(IntakeAction.CHOOSE, choose)
    router.click(ReviewAction.ASK_TEACHER, open_question)
    router.form(ReviewForm.ASK_TEACHER, ask_teacher)
    router.click(IntakeAction.WITHDRAW, _withdraw)
    router.click(SharedAction.RERUN, rerun)
    router.click(SharedAction.RETRY_JOB, retry_job)
    router.click(OutageAction.RETRY_FAILED, _mend)
    router.click(IntakeAction.COMMAND, router.as_command)
    router.click(SharedAction.LINK, lambda act: None)


def essay(act: Act) -> Message | None:
    if act.text.lower() == "help":
        return intake.how_to()
    act.open(privacy.forget_form() if privacy.ASKS_TO_BE_FORGOTTEN.fullmatch(act.text) else intake.essay_form(act.text))
    return None


def submit_essay(act: Act) -> None:
    given = act.inputs
    sent = Sent(form=True, question=given.get("question"), rubric=given.get("rubric") or [])
    act.enqueue(IntakeJob.ESSAY_FORM, sent, files=given["essay"], by_dm=True)


def forget(act: Act) -> None:
    act.enqueue(SharedJob.FORGET, by_dm=True)


def choose(act: Act) -> None:
    """The answer carries on the first request, at the time that it was sent. Only the first answer counts."""
    asked = act.bot.db.get(Request, act.values[0])
    if act.user != asked.owner:
        raise Refused(NOT_YOURS)
    same = {name: getattr(asked, name) for name in ("owner", "channel", "text", "files", "charged")}
    fields = Sent.of(asked).stored(choice=act.values[1], label=act.text, card=act.message_ts)
    answer = Request(
        id=f"{asked.id}c", thread_ts=asked.thread_ts or asked.ts, fields=fields, created=asked.sent_at, **same
    )
    act.bot.db.add(answer)
    act.jobs.enqueue(Job(IntakeJob.CHOICE, answer.id, lane_of(act.user)))


def open_question(act: Act) -> None:
    _questionable(act)
    act.open(review.question_form())


def ask_teacher(act: Act) -> None:
    run = _questionable(act)
    case_id = f"{run.id}/question{sum(case.kind == CaseKind.QUESTION for case in cases_of(act.bot.db, run.id))}"
    act.enqueue(ReviewJob.ASK_TEACHER, Asking(case=case_id), text=act.inputs["note"] or "")


def rerun(act: Act) -> None:
    db = act.bot.db
    run = db.get(Run, act.values[0])
    _require_sender_or_teacher(act, run)
    work, again = work_of(db, run), next_try(db, run.id)
    if db.find(Run, again) or (work and work.drafts[-1].draft.run_id != run.id):
        raise Refused(OUT_OF_DATE)
    case = open_case_of(db, run.id)
    if run.state != RunState.DONE or (work and work[run.draft_id].approved_by) or (case and case.cards):
        raise Refused("This is in a teacher's hands now, so I cannot try it again.")
    act.enqueue(MarkingJob.RERUN, OnRun(run=run.id, again=again))


def retry_job(act: Act) -> Message:
    job_name, record, lane, tag = act.values
    _require_sender_or_teacher(act, act.bot.db.find(Run, record) or act.bot.db.get(Request, record))
    act.jobs.enqueue(Job(job_named(job_name), record, lane, tag, retry=act.message_ts))
    return notice("Trying again.")


def _withdraw(act: Act) -> None:
    draft = act.bot.db.get(Draft, act.values[0])
    if act.user != draft.owner:
        raise Refused(NOT_YOURS)
    if fault := why_not(act.bot.db, StudentWork.holding(act.bot.db, draft), draft.id, time.time()):
        raise Refused(fault)
    act.enqueue(IntakeJob.WITHDRAW, OnRun(run=draft.id))


def _mend(act: Act) -> None:
    if not act.bot.people.courses.roles(act.user):
        raise Refused(ONLY_A_TEACHER)
    act.enqueue(OutageJob.RETRY_FAILED)


def _require_sender_or_teacher(act: Act, row: Run | Request) -> None:
    if act.user != row.owner and not (isinstance(row, Run) and decides_on(act.bot, act.user, row)):
        raise Refused(NOT_YOURS)


def _questionable(act: Act) -> Run:
    """The draft's review of today, which may be later than the one that the button is under."""
    db = act.bot.db
    pressed = db.get(Run, act.values[0])
    if act.user != pressed.owner:
        raise Refused(NOT_YOURS)
    if (draft := draft_of(db, pressed)) is None or draft.withdrawn:
        raise Refused(OUT_OF_DATE)
    run = db.get(Run, draft.run_id)
    if run.state == RunState.PAUSED or any(case.kind == CaseKind.QUESTION for case in open_on(db, draft.id)):
        raise Refused(review.LOOKING)
    if not run.result:
        raise Refused("That draft has no review yet. Ask when it has one.")
    return run
