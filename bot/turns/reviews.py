"""Reviewing an essay, and what follows in its thread."""

from collections.abc import Callable
from typing import Any

from bot import workflows
from bot.classroom.standing import out_of_drafts, standing_of, summarise
from bot.tasks import Job, Task
from bot.turns import cases
from bot.turns.bot import Bot, place_of
from bot.turns.runs import follow, lane_of_run, research_for
from bot.turns.showing import draft_of, previous, shown, upload_marked_up
from bot.views import intake as intake_views
from bot.views import review as views
from bot.views.markup import Markup, joined, md
from graphs.essay import answers
from graphs.essay.graph import was_skipped
from graphs.essay.state import Submission
from graphs.gate import Decision
from storage.errors import Refused
from storage.records.classwork import Draft, drafts_of, work_in_thread
from storage.records.runs import Case, Run, cases_of, open_case_of

REPLACES = "This replaces the review that a teacher was looking at."
LAST_DRAFT = {
    False: "The last draft allowed is under the pass mark.",
    None: "The last draft allowed has no mark that can decide a pass.",
}


def review(bot: Bot, task: Task) -> list[Task]:
    run = bot.db.get(Run, task.id)
    try:
        return proceed(bot, run)
    except Refused:  # such as a rubric that cannot be read, which must not use up a draft
        if draft := bot.db.find(Draft, run.id):
            bot.db.change(draft, withdrawn=True)
        raise


def proceed(bot: Bot, run: Run, decision: Decision | None = None) -> list[Task]:
    """Run or resume the graph, then post what the student should see."""
    resume(bot, run, decision)
    if run.state not in ("paused", "done"):
        return []
    draft, replaced = draft_of(bot.db, run), False
    if draft:
        older = [d.run_id for d in drafts_of(bot.db, work_id=draft.work_id) if d.created <= draft.created]
        replaced = any([cases.replace_case(bot, bot.db.get(Run, i), by=run.id) for i in older if i != run.id])  # noqa: C419
        summarise(bot.db, draft, run)
    key, place, lead = (
        f"{run.id}:review:{run.loop}",
        place_of(run),
        joined(" ", [run.inputs.get("lead"), replaced and REPLACES]),
    )
    if run.state == "paused":
        if not run.loop:
            bot.poster.post(key, place, views.with_a_teacher(shown(bot.db, run).review, lead))
        return cases.open_case(bot, run, cases.pause_case(run))
    bot.poster.post(key, place, views.review_message(shown(bot.db, run), run.id, lead=lead, can_ask=draft is not None))
    if draft:
        _raise_last_draft(bot, run, draft)
    return [Task(Job.REVIEW_FILE, run.id, lane_of_run(run), tag=str(run.loop))]


def resume(bot: Bot, run: Run, decision: Decision | None) -> None:
    submission, before = Submission.model_validate(run.inputs["submission"]), previous(bot.db, draft_of(bot.db, run))
    earlier, guidance = before[1] if before else None, run.inputs.get("guidance", "")
    workflow = workflows.review(bot.services, submission, research_for(bot, run), earlier, guidance)
    show = _progress(bot, run)
    try:
        follow(bot, run, workflow, decision, show)
    finally:
        show("end", None)


def review_file(bot: Bot, task: Task) -> list[Task]:
    run = bot.db.get(Run, task.id)
    upload_marked_up(bot, task.key, place_of(run), run)
    return []


def repeat(bot: Bot, task: Task) -> list[Task]:
    """An identical draft gets the same review."""
    request = bot.request(task)
    draft = bot.db.get(Draft, request.fields["same_as"])
    run, lead = (
        bot.db.get(Run, draft.run_id),
        f"This is the same text as draft {draft.number}, so it does not use up a draft.",
    )
    if run.state == "failed":
        return [Task(Job.REVIEW, run.id, task.lane, tag=request.id)]
    if run.state == "done":
        bot.poster.post(task.key, place_of(request), views.review_message(shown(bot.db, run), run.id, lead=lead))
    else:
        bot.say(request, joined(" ", [lead, run.state == "paused" and views.LOOKING]))
    return []


def answer(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    place = place_of(request)
    work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
    drafts = drafts_of(bot.db, work_id=work.id) if work else []
    run = bot.db.get(Run, drafts[-1].run_id) if drafts else None
    if run is None or run.state != "done":
        bot.say(
            request,
            views.LOOKING if run and run.state == "paused" else "There is no review here to answer from. Send a draft.",
        )
        return []
    seen = shown(bot.db, run)
    reply = answers.answer(
        request.text, seen.essay, seen.review, bot.services.asker(request.owner), show_marks=seen.marks
    )
    bot.poster.post(task.key, place, views.answer(reply))
    return []


def ask_teacher(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    case_id = request.fields["case"]
    run = bot.db.get(Run, cases.run_id_of(case_id))
    if (waiting := open_case_of(bot.db, run.id)) and waiting.id != case_id:
        cases.replace_case(bot, run, by=request.id)
    bot.say(run, md("I have passed on your question. {}", views.LOOKING), key=f"asked:{case_id}")
    return cases.open_case(
        bot, run, Case(id=case_id, owner=run.owner, run_id=run.id, kind="question", reason=request.text)
    )


def _raise_last_draft(bot: Bot, run: Run, draft: Draft) -> None:
    """These cases only gather on the desk: after a deadline there can be a hundred."""
    passes = standing_of(bot.db, draft).passes
    last = drafts_of(bot.db, work_id=draft.work_id)[-1].id == draft.id and out_of_drafts(bot.db, draft)
    if last and not passes and not draft.approved_by and not any(c.kind == "drafts" for c in cases_of(bot.db, run.id)):
        bot.db.add(
            Case(id=f"{run.id}/drafts", owner=run.owner, run_id=run.id, kind="drafts", reason=LAST_DRAFT[passes])
        )


def _progress(bot: Bot, run: Run) -> Callable[[str, Any], None]:
    """Fills in the receipt as the graph's nodes finish."""
    receipt = bot.poster.find(f"{run.id}:receipt") if run.state == "queued" else None
    done: set[str] = set()
    skipped: set[str] = set()

    def show(node: str, update: Any) -> None:
        (skipped if was_skipped(node, update) else done).add(node)
        stages = {"synthesize": "Checking my draft…", "revise": "Checking my revision…", "red_team": "Revising…"}
        if receipt and node != "screen" and not (node == "red_team" and update["step"] != "revise"):
            filled = intake_views.progress(Markup(run.inputs["receipt"]), done, stages.get(node, ""), skipped)
            bot.progress.show(receipt, filled, last=node == "end")

    return show
