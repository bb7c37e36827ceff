"""Opening a case for the teachers, and taking its buttons away again."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.classroom.assignment_settings import settings_of
from bot.classroom.cases import cases_in, is_moot
from bot.classroom.grading import Marking
from bot.classroom.work import StudentWork
from bot.features.library.views import brief_body
from bot.features.marking import views
from bot.features.marking.ids import MarkingJob
from bot.features.marking.student_views import not_counting
from bot.features.reviews import views as review_views
from bot.features.reviews.showing import shown, upload_marked_up, work_of
from bot.jobs.names import Job
from bot.payloads import EssayInputs
from bot.slack.blocks import Block
from bot.slack.context import Bot, Handlers, JobHandler, place_of
from bot.slack.markup import count
from bot.slack.posting import Place, Posted
from bot.slack.rounds import rounds
from bot.slack.telling_teachers import tell_teachers
from graphs.brief import Brief
from graphs.gate import Decision, Round, exhausted
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.runs import CardPlace, Case, CaseKind, CaseState, Run, RunKind, RunState, cases_of, close_case

NO_TEACHERS = "No teacher is set up to decide on this yet. Whoever runs this app needs to set RUBRICATE_TEACHERS."


def run_id_of(case_id: str) -> str:
    return case_id.rpartition("/")[0]


def assignment_for(db: Database, run: Run) -> Assignment | None:
    assignment_id = run.kind == RunKind.ESSAY and EssayInputs.of(run).submission.assignment_id
    return db.find(Assignment, assignment_id) if assignment_id else None


def decides_on(bot: Bot, user: str, run: Run) -> bool:
    """Whether they are on the staff that this run's cases go to."""
    return user in bot.people.courses.staff(run.course_id) or user == settings_of(assignment_for(bot.db, run)).assistant


def pause_case(run: Run) -> Case:
    suspicion, tried = run.result.get("suspicion", ""), _rounds(run)
    reason = f"No round passed my check in {count(len(tried), 'attempt')}."
    if run.loop and not any(r.loop == run.loop for r in tried):
        reason = "I could not revise it: the model failed, or the run is out of attempts."
    reason = f"{reason} {run.result.get('why_exhausted', '')}".strip()
    kind = CaseKind.SUSPICION if suspicion and not run.loop else CaseKind.QUALITY
    return Case(
        id=_pause_id(run.id, run.loop),
        owner=run.owner,
        run_id=run.id,
        kind=kind,
        reason=suspicion if kind == CaseKind.SUSPICION else reason,
    )


def up_to_its_pause(handler: JobHandler) -> JobHandler:
    """A job that runs again after opening its case only finishes the cards: a teacher may have moved the run on."""

    def guarded(bot: Bot, job: Job) -> list[Job]:
        sent_back = decision_of(bot.db.get(Case, job.tag)) if job.name == MarkingJob.SEND_BACK else None
        case = bot.db.find(Case, _pause_id(job.id, sent_back.loop + 1 if sent_back else 0))
        return open_case(bot, bot.db.get(Run, job.id), case) if case else handler(bot, job)

    return guarded


def open_case(bot: Bot, run: Run, case: Case) -> list[Job]:
    """Store a case and post its card wherever the teachers can see it."""
    bot.db.add(case)
    case = bot.db.get(Case, case.id)
    if case.state == CaseState.REPLACED:
        return []
    if cards := _post_cards(bot, run, case):
        bot.db.change(case, cards=[card.model_dump() for card in cards])
    else:
        bot.say(run, NO_TEACHERS, key="no teachers")
    retire_cards(bot, run, bot.db.get(Case, case.id))  # one teacher may have decided while the others were being told
    return [Job(MarkingJob.CASE_FILE, run.id, case.id, tag=case.id)] if run.kind == RunKind.ESSAY else []


def case_file(bot: Bot, job: Job) -> list[Job]:
    """The essay, marked up, under each card that is not in the essay's own thread."""
    run, case = bot.db.get(Run, job.id), bot.db.get(Case, job.tag)
    for card in case.places:
        if (card.channel, card.thread_ts) != (run.channel, run.thread_ts):
            place = Place(run.owner, card.channel, card.thread_ts)
            upload_marked_up(bot, f"{case.id}:file:{place.channel}", place, run, for_teacher=True)
    return []


def close_moot(bot: Bot, work: StudentWork, by: str) -> list[Case]:
    """Close each case of this work whose subject has gone. Returns all that `by` has closed so, on any try."""
    for case in cases_in(bot.db, work):
        if case.state == CaseState.OPEN and is_moot(work, case, bot.db.get(Run, case.run_id)):
            close_case(bot.db, case.id, by, CaseState.REPLACED, {})
    return _clear_away(bot, cases_in(bot.db, work), by)


def replace_case(bot: Bot, run: Run, by: str) -> bool:
    """Close every open case of a run unanswered, and say whether people knew of one."""
    for case in cases_of(bot.db, run.id):
        close_case(bot.db, case.id, by, CaseState.REPLACED, {})
    return any(case.cards for case in _clear_away(bot, cases_of(bot.db, run.id), by))


def set_aside(bot: Bot, run: Run) -> None:
    bot.services.saver.delete_thread(run.checkpoint)
    bot.db.change(run, state=RunState.REPLACED)


def retire_cards(bot: Bot, run: Run, case: Case) -> None:
    if case.state != CaseState.OPEN and case.cards:
        closed = views.closed_card(card_of(bot, run, case), decision_of(case))
        for card in case.places:
            bot.poster.edit(Posted(card.channel, card.ts), closed)


def decision_of(case: Case) -> Decision | None:
    return Marking.model_validate(case.decision) if case.decision else None


def card_of(bot: Bot, run: Run, case: Case) -> views.Card:
    work, paused = work_of(bot.db, run), run.state == RunState.PAUSED
    own_limits = run.kind == RunKind.PAPER
    spent = paused and (run.result["exhausted"] if own_limits else exhausted(_rounds(run), bot.services.policy))
    return views.Card(
        case.id,
        case.kind,
        case.reason,
        student=run.owner,
        title=f"{work.assignment.name}, draft {work[run.draft_id].draft.number}"
        if work and work.assignment
        else run.title,
        workflow=run.kind,
        can_send_back=not spent and (run.kind == RunKind.PAPER or bot.services.model is not None),
        can_allow_draft=work is not None and not paused and not work.takes_a_draft_at(time.time()),
        can_edit=work is not None,
        warning=not_counting(work, run.draft_id) if work and case.kind != CaseKind.NEWER else "",
    )


def body_of(db: Database, run: Run, *, public: bool = False) -> Iterable[Block | None]:
    if run.kind == RunKind.BRIEF:
        return brief_body(Brief.model_validate(run.result), for_teacher=not public)
    if run.kind == RunKind.PAPER or (public and run.state != RunState.PAUSED):  # the result is just above
        return []
    seen, work = replace(shown(db, run, for_teacher=True), public=public), work_of(db, run)
    return [
        views.history(work.drafts) if work else None,
        None if public else rounds(seen.review.rounds, "feedback"),
        *review_views.body(seen, flags=not public),
    ]


def _pause_id(run_id: str, loop: int) -> str:
    return f"{run_id}/pause{loop}"


def _rounds(run: Run) -> list[Round]:
    return [Round.model_validate(entry) for entry in run.result["rounds"]]


def _clear_away(bot: Bot, cases: Sequence[Case], by: str) -> list[Case]:
    replaced = [case for case in cases if case.closed_by == by and case.state == CaseState.REPLACED]
    for case in replaced:
        retire_cards(bot, run := bot.db.get(Run, case.run_id), case)
        if run.state == RunState.PAUSED and case.id == _pause_id(run.id, run.loop):
            set_aside(bot, run)
    return replaced


def _post_cards(bot: Bot, run: Run, case: Case) -> list[CardPlace]:
    own, key, card = place_of(run), f"{case.id}:card", card_of(bot, run, case)
    if _in_own_thread(bot, run, case):
        call = () if own.private else bot.people.courses.teachers(run.course_id)
        said = views.card_message(card, body_of(bot.db, run, public=not own.private), call)
        posted = bot.poster.post(f"{key}:{own.channel}", own, said)
        return [CardPlace(channel=posted.channel, ts=posted.ts, thread_ts=own.thread_ts)]
    said, assistant = views.card_message(card, body_of(bot.db, run)), settings_of(assignment_for(bot.db, run)).assistant
    posts = tell_teachers(bot, key, said, run.owner, run.course_id, assistant)
    return [CardPlace(channel=posted.channel, ts=posted.ts, thread_ts=posted.ts) for posted in posts]


def _in_own_thread(bot: Bot, run: Run, case: Case) -> bool:
    """Teachers cannot see a student's DM, and the class must see neither a suspicion nor a question."""
    if not place_of(run).private:
        return case.kind == CaseKind.QUALITY and not run.result.get("suspicion")
    return run.kind == RunKind.PAPER or (not run.draft_id and decides_on(bot, run.owner, run))


HANDLERS: Handlers = {
    MarkingJob.CASE_FILE: case_file,
}
