"""Opening a case for the teachers, and taking its buttons away again."""

from collections.abc import Iterable

from bot.classroom.standing import Standing, out_of_drafts
from bot.classroom.terms import terms_of
from bot.slack.posting import Place, Posted
from bot.tasks import Job, Task
from bot.turns.bot import Bot, Turn, place_of
from bot.turns.showing import draft_of, shown, upload_marked_up
from bot.views import cases as views
from bot.views import review as review_views
from bot.views.blocks import Block
from bot.views.markup import count
from bot.views.research import brief_body
from bot.views.rounds import rounds
from graphs.brief import Brief
from graphs.gate import Decision, Round, exhausted
from storage.records import Database
from storage.records.classwork import Assignment, drafts_of
from storage.records.runs import Case, Run, cases_of, close_case, open_case_of

NO_TEACHERS = "No teacher is set up to decide on this yet. Whoever runs this app needs to set RUBRICATE_TEACHERS."


def run_id_of(case_id: str) -> str:
    return case_id.rpartition("/")[0]


def next_case_id(db: Database, run: Run) -> str:
    """Two people who act at once get the same id, and so share one case and one decision."""
    return f"{run.id}/{len(cases_of(db, run.id))}"


def assignment_for(db: Database, run: Run) -> Assignment | None:
    return db.find(Assignment, run.inputs.get("submission", {}).get("assignment_id") or "")


def pause_case(run: Run) -> Case:
    suspicion = run.result.get("suspicion", "")
    reason = f"No round passed my check in {count(len(run.result['rounds']), 'attempt')}."
    if run.loop and not any(r["loop"] == run.loop for r in run.result["rounds"]):
        reason = "I could not revise it: the model failed, or the run is out of attempts."
    kind = "suspicion" if suspicion and not run.loop else "quality"
    return Case(
        id=_pause_id(run.id, run.loop),
        owner=run.owner,
        run_id=run.id,
        kind=kind,
        reason=suspicion if kind == "suspicion" else reason,
    )


def up_to_its_pause(turn: Turn) -> Turn:
    """A job that runs again after opening its case only finishes the cards: a teacher may have moved the run on."""

    def guarded(bot: Bot, task: Task) -> list[Task]:
        loop = bot.db.get(Case, task.tag).decision["loop"] + 1 if task.job == Job.SEND_BACK else 0
        case = bot.db.find(Case, _pause_id(task.id, loop))
        return open_case(bot, bot.db.get(Run, task.id), case) if case else turn(bot, task)

    return guarded


def open_case(bot: Bot, run: Run, case: Case) -> list[Task]:
    """Store a case and post its card wherever the teachers can see it."""
    bot.db.add(case)
    case = bot.db.get(Case, case.id)
    if case.state == "replaced":
        return []
    cards = []
    places = _places(bot, run)
    for place in places:
        in_class = not place.private and bool(place.thread_ts)
        call = bot.people.teachers if in_class else ()
        card = views.card_message(card_of(bot, run, case), body_of(bot.db, run, public=in_class), call)
        posted = bot.poster.post(f"{case.id}:card:{place.channel}", place, card)
        cards.append({"channel": posted.channel, "ts": posted.ts, "thread_ts": place.thread_ts or posted.ts})
    if not places:
        bot.say(run, NO_TEACHERS, key="no teachers")
    bot.db.change(case, cards=cards)
    retire_cards(bot, run, bot.db.get(Case, case.id))  # one teacher may have decided while the others were being told
    return [Task(Job.CASE_FILE, run.id, case.id, tag=case.id)] if run.kind == "essay" else []


def case_file(bot: Bot, task: Task) -> list[Task]:
    """The essay, marked up, under each card that is not in the essay's own thread."""
    run, case = bot.db.get(Run, task.id), bot.db.get(Case, task.tag)
    for card in case.cards:
        if (card["channel"], card["thread_ts"]) != (run.channel, run.thread_ts):
            place = Place(run.owner, card["channel"], card["thread_ts"])
            upload_marked_up(bot, f"{case.id}:file:{place.channel}", place, run, for_teacher=True)
    return []


def replace_case(bot: Bot, run: Run, by: str) -> bool:
    """Close the run's open case because something newer stands, and say whether people knew of it."""
    if case := open_case_of(bot.db, run.id):
        close_case(bot.db, case.id, by, "replaced", {})
    replaced = [case for case in cases_of(bot.db, run.id) if case.closed_by == by and case.state == "replaced"]
    for case in replaced:
        retire_cards(bot, run, case)
    if replaced and run.state == "paused":
        bot.services.saver.delete_thread(run.checkpoint)
        bot.db.change(run, state="replaced")
    return any(case.cards for case in replaced)


def retire_cards(bot: Bot, run: Run, case: Case) -> None:
    if case.state != "open":
        closed = views.closed_card(card_of(bot, run, case), decision_of(case))
        for card in case.cards:
            bot.poster.edit(Posted(card["channel"], card["ts"]), closed)


def decision_of(case: Case) -> Decision | None:
    return Decision.model_validate(case.decision) if case.decision else None


def card_of(bot: Bot, run: Run, case: Case) -> views.Card:
    draft, assignment = draft_of(bot.db, run), assignment_for(bot.db, run)
    spent = run.state == "paused" and (
        run.result.get("exhausted")
        or exhausted([Round.model_validate(r) for r in run.result["rounds"]], bot.services.policy)
    )
    return views.Card(
        case.id,
        case.kind,
        case.reason,
        student=run.owner,
        title=f"{assignment.name}, draft {draft.number}" if assignment and draft else run.title,
        workflow=run.kind,
        can_send_back=not spent and (run.kind == "paper" or bot.services.model is not None),
        can_allow_draft=draft is not None and run.state != "paused" and out_of_drafts(bot.db, draft),
    )


def body_of(db: Database, run: Run, *, public: bool = False) -> Iterable[Block | None]:
    if run.kind == "brief":
        return brief_body(Brief.model_validate(run.result), for_teacher=not public)
    if run.kind == "paper" or (public and run.state != "paused"):  # the result is just above
        return []
    seen, draft = shown(db, run, for_teacher=True), draft_of(db, run)
    terms = terms_of(assignment_for(db, run))
    history = views.history([Standing(d, terms) for d in drafts_of(db, work_id=draft.work_id)]) if draft else None
    return [
        history,
        None if public else rounds(seen.review.rounds, "feedback"),
        *review_views.body(seen, flags=not public),
    ]


def _pause_id(run_id: str, loop: int) -> str:
    return f"{run_id}/pause{loop}"


def _places(bot: Bot, run: Run) -> list[Place]:
    own = place_of(run)
    # Teachers cannot see a student's DM, and the class must not see a suspicion.
    in_own_thread = (
        not run.result.get("suspicion")
        if not own.private
        else run.kind == "paper" or (run.kind == "brief" and bot.people.teaches(run.owner))
    )
    if in_own_thread or (run.kind == "essay" and not run.draft_id):
        return [own]
    return bot.teachers_places(run.owner, terms_of(assignment_for(bot.db, run)).assistant)
