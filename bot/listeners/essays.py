"""`/essay`, and the buttons under a student's own messages."""

from bot.listeners.router import Act, Router
from bot.tasks import Job, Task, lane_of
from bot.turns.cases import assignment_for, next_case_id
from bot.turns.decisions import OUT_OF_DATE
from bot.turns.showing import draft_of
from bot.views import intake, privacy, review
from bot.views.blocks import Message, notice
from bot.views.ids import Action, Form
from storage.errors import Refused
from storage.records.classwork import drafts_of
from storage.records.messages import Request
from storage.records.runs import Run, open_case_of

NOT_YOURS = "Only the person who sent this can do that."


def register(router: Router) -> None:
    router.command("/essay", essay)
    router.form(Form.ESSAY, submit_essay)
    router.form(Form.FORGET, forget)
    router.click(Action.CHOOSE, choose)
    router.click(Action.ASK_TEACHER, open_question)
    router.form(Form.ASK_TEACHER, ask_teacher)
    router.click(Action.RERUN, rerun)
    router.click(Action.RETRY_JOB, retry_job)
    router.click(Action.LINK, lambda act: None)


def essay(act: Act) -> Message | None:
    if act.text.lower() == "help":
        return intake.how_to()
    act.open(privacy.forget_form() if act.text.lower() == "forget" else intake.essay_form(act.text))
    return None


def submit_essay(act: Act) -> None:
    given = act.inputs
    act.enqueue(
        Job.ESSAY_FORM,
        files=given["essay"],
        by_dm=True,
        form=True,
        question=given.get("question"),
        rubric=given.get("rubric") or [],
    )


def forget(act: Act) -> None:
    act.enqueue(Job.FORGET, by_dm=True)


def choose(act: Act) -> None:
    """The answer carries on the first request, at the time that it was sent. Only the first answer counts."""
    asked = act.bot.db.get(Request, act.values[0])
    if act.user != asked.owner:
        raise Refused(NOT_YOURS)
    same = {name: getattr(asked, name) for name in ("owner", "channel", "text", "files", "charged")}
    fields = {**asked.fields, "choice": act.values[1], "label": act.text, "card": act.message_ts}
    answer = Request(
        id=f"{asked.id}c", thread_ts=asked.thread_ts or asked.ts, fields=fields, created=asked.sent_at, **same
    )
    act.bot.db.add(answer)
    act.jobs.enqueue(Task(Job.CHOICE, answer.id, lane_of(act.user)))


def open_question(act: Act) -> None:
    _questionable(act)
    act.open(review.question_form())


def ask_teacher(act: Act) -> None:
    run = _questionable(act)
    act.enqueue(Job.ASK_TEACHER, text=act.inputs["note"] or "", case=next_case_id(act.bot.db, run))


def rerun(act: Act) -> None:
    db = act.bot.db
    run = db.get(Run, act.values[0])
    _require_sender_or_teacher(act, run)
    draft = draft_of(db, run)
    if db.find(Run, f"{run.id}r") or (draft and drafts_of(db, work_id=draft.work_id)[-1].run_id != run.id):
        raise Refused(OUT_OF_DATE)
    case = open_case_of(db, run.id)
    if run.state != "done" or (draft and draft.approved_by) or (case and case.cards):
        raise Refused("This is in a teacher's hands now, so I cannot try it again.")
    act.enqueue(Job.RERUN, run=run.id)


def retry_job(act: Act) -> Message:
    job, record, lane, tag = act.values
    _require_sender_or_teacher(act, act.bot.db.find(Run, record) or act.bot.db.get(Request, record))
    act.jobs.enqueue(Task(Job(job), record, lane, tag, retry=act.message_ts))
    return notice("Trying again.")


def _require_sender_or_teacher(act: Act, row: Run | Request) -> None:
    assignment = assignment_for(act.bot.db, row) if isinstance(row, Run) else None
    if act.user != row.owner and not act.bot.people.teaches(act.user, assignment):
        raise Refused(NOT_YOURS)


def _questionable(act: Act) -> Run:
    db = act.bot.db
    run = db.get(Run, act.values[0])
    draft, case = draft_of(db, run), open_case_of(db, run.id)
    if act.user != run.owner:
        raise Refused(NOT_YOURS)
    if case and case.kind != "drafts":
        raise Refused(review.LOOKING)
    if run.state != "done" or draft is None or draft.run_id != run.id:
        raise Refused(OUT_OF_DATE)
    return run
