"""A teacher's decision: one conditional write, and then its consequences."""

from bot.classroom.gradebook import Gradebook
from bot.classroom.standing import marked_review, summarise
from bot.tasks import Job, Task
from bot.turns import briefs, cases, home, papers, reviews
from bot.turns.bot import Bot, place_of
from bot.turns.runs import again, lane_of_run
from bot.turns.showing import draft_of, shown
from bot.views import review as review_views
from bot.views.cases import outcome, withdrawn
from bot.views.markup import count, md, person
from graphs.essay.examples import learn
from graphs.essay.rubric.builtin import DEFAULT
from graphs.gate import Decision
from storage.records import Database
from storage.records.classwork import Draft, MarkedEssay, Work
from storage.records.messages import Request
from storage.records.runs import Case, Run, close_case

PROCEED = {"essay": reviews.proceed, "paper": papers.proceed, "brief": briefs.proceed}
PAUSES = ("quality", "suspicion")
OUT_OF_DATE = "That is out of date: a newer draft or review has replaced it."


def why_closed(case: Case) -> str:
    decision = cases.decision_of(case)
    return md("That has already been decided. {}", outcome(decision)) if decision else OUT_OF_DATE


def decide(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    case_id = request.fields["case"]
    run = bot.db.get(Run, cases.run_id_of(case_id))
    bot.db.add(
        Case(id=case_id, owner=run.owner, run_id=run.id, kind="desk")
    )  # any mark can be changed, escalated or not
    case = close_case(bot.db, case_id, request.id, "decided", request.fields["decision"])
    if case.closed_by != request.id:
        bot.whisper(request, why_closed(case))
        return []
    tasks = _apply(bot, request, run, case, Decision.model_validate(case.decision))
    cases.retire_cards(bot, run, case)
    home.refresh(bot, request.owner)
    return tasks


def send_back(bot: Bot, task: Task) -> list[Task]:
    run = bot.db.get(Run, task.id)
    return PROCEED[run.kind](bot, run, cases.decision_of(bot.db.get(Case, task.tag)))


def rerun(bot: Bot, task: Task) -> list[Task]:
    """A user's retry, which goes past the cache."""
    request = bot.request(task)
    run = bot.db.get(Run, request.fields["run"])
    bot.charge(request)
    if model := bot.services.model:
        model.breaker.reset()
    bot.whisper(request, "Trying again. The result will appear in the same thread.")
    return [again(bot, run, f"{run.id}r", fresh=True)]


def release(bot: Bot, task: Task) -> list[Task]:
    """Marks released in a batch are not examples: nobody looked at them one by one."""
    request = bot.request(task)
    if "drafts" not in request.fields:
        chosen = [standing.draft.id for standing in Gradebook.of(bot.db, bot.assignment(request)).releasable]
        bot.db.change(request, fields={**request.fields, "drafts": chosen})
    drafts = [draft for draft_id in request.fields["drafts"] if (draft := bot.db.find(Draft, draft_id))]
    for draft in drafts:
        bot.db.change(draft, approved_by=draft.approved_by or request.owner)
    bot.whisper(request, f"Released the marks of {count(len(drafts), 'student')}.")
    home.refresh(bot, request.owner)
    return [Task(Job.ANNOUNCE_MARKS, draft.run_id, draft.work_id) for draft in drafts]


def announce_marks(bot: Bot, task: Task) -> list[Task]:
    run = bot.db.get(Run, task.id)
    bot.poster.post(
        task.key,
        place_of(run),
        review_views.marks_message(shown(bot.db, run), run.id, "Your marks have been released."),
    )
    return [Task(Job.REVIEW_FILE, run.id, task.lane, tag="released")]


def _apply(bot: Bot, request: Request, run: Run, case: Case, decision: Decision) -> list[Task]:
    was_paused, draft, lane = case.kind in PAUSES, draft_of(bot.db, run), lane_of_run(run)
    if decision.action == "send_back" and was_paused:
        return [Task(Job.SEND_BACK, run.id, lane, tag=case.id)]
    if decision.action == "send_back":
        if draft:
            _unapprove(bot.db, draft)
        return [again(bot, run, request.id, guidance=decision.note, lead="A teacher asked me to review this again.")]
    if run.kind != "essay":
        return PROCEED[run.kind](bot, run, decision)
    reviews.resume(bot, run, decision)
    key, place, teacher = f"{case.id}:decision", place_of(run), person(decision.by)
    if decision.action == "reject":
        bot.db.change(run, state="rejected")
        if draft:
            _unapprove(bot.db, draft, withdrawn=True)
        bot.poster.post(key, place, withdrawn("review", decision))
        return []
    if draft and decision.action == "allow_draft":
        work = bot.db.get(Work, draft.work_id)
        bot.db.change(work, extra_drafts=sorted({*work.extra_drafts, case.id}))
        bot.say(run, md("{} has allowed you another draft. Send it in this thread.", teacher), key=key)
        return []
    if draft:
        _adopt_marks(bot.db, run, draft, decision)
    lead = md("{} has {} this review.", teacher, "approved" if decision.action == "approve" else "marked")
    seen = shown(bot.db, run)
    whole = review_views.review_message(seen, run.id, lead=lead, can_ask=draft is not None)
    bot.poster.post(key, place, whole if was_paused else review_views.marks_message(seen, run.id, lead))
    return [Task(Job.REVIEW_FILE, run.id, lane, tag=case.id)]


def _adopt_marks(db: Database, run: Run, draft: Draft, decision: Decision) -> None:
    """Marks that a teacher approves or edits become the teacher's own, and an example to learn from."""
    review = marked_review(run, draft).with_teachers_marks(decision.marks)
    comment = decision.note if decision.action == "edit" else draft.teacher_comment
    own = {mark.name: [mark.score, mark.max] for mark in review.marked}
    was_edited = any(mine.score != bots["score"] for mine, bots in zip(review.marks, run.result["marks"], strict=False))
    db.change(draft, teacher_marks=own, teacher_comment=comment, approved_by=decision.by)
    summarise(db, draft, run)
    learn(
        db,
        example_id=draft.id,
        owner=draft.owner,
        teacher=decision.by,
        assignment_id=draft.assignment_id,
        rubric=review.rubric or DEFAULT,
        document_id=draft.document_id,
        marks={name: score for name, (score, _) in own.items() if score is not None},
        model_marks={mark.name: mark.model_score for mark in review.marks if mark.model_score is not None},
        origin="seen" if was_edited else "approved",
        marker=review.marker,
    )


def _unapprove(db: Database, draft: Draft, withdrawn: bool = False) -> None:
    db.change(draft, approved_by="", teacher_marks={}, withdrawn=withdrawn)
    db.delete(MarkedEssay, draft.id)
