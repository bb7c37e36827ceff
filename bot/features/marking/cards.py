"""A case's cards: posting them where the teachers can see them, and taking their buttons away again."""

from collections.abc import Iterable

from bot.actions.cases import decides_on, decision_of, note_cards, rounds_of
from bot.actions.runs import assignment_for, work_of
from bot.features.library.views import brief_body
from bot.features.marking import views
from bot.features.marking.ids import MarkingJob
from bot.features.marking.student_views import not_counting
from bot.features.reviews.showing import shown, upload_marked_up
from bot.features.reviews.views import body
from bot.jobs.names import Job, SharedJob
from bot.slack.blocks import Block, notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.posting import Place, Posted
from bot.slack.rounds import rounds, still_open
from bot.slack.telling_teachers import tell_teachers
from graphs.brief.result import Brief
from graphs.gate import exhausted
from storage import clock
from storage.records import Database
from storage.records.runs import CardPlace, Case, CaseKind, CaseState, Run, RunKind, RunState, open_cases

_MOVED = "This case has moved, since the course's staff or its channel has changed. Its staff have it on Home."
NO_TEACHERS = "No teacher is set up to decide on this yet. Whoever runs this app needs to set RUBRICATE_TEACHERS."


def post_cards(bot: Bot, job: Job) -> list[Job]:
    """Post a case's card wherever the teachers can see it, unless the case has been replaced or deleted since."""
    if (case := bot.db.find(Case, job.tag)) is None or case.state == CaseState.REPLACED:
        return []
    run = bot.db.get(Run, job.id)
    if cards := _post_to_the_teachers(bot, run, case):
        note_cards(bot.db, case, cards)
    else:
        bot.say(run, NO_TEACHERS, key="no teachers")
    remove_buttons(bot, [bot.db.get(Case, case.id)])  # one teacher may have decided while the others were being told
    return [Job(MarkingJob.CASE_FILE, run.id, case.id, tag=case.id)] if run.kind == RunKind.ESSAY else []


def close_cards(bot: Bot, job: Job) -> list[Job]:
    """Take the buttons off the cards of a case that a review or a withdrawal has closed."""
    if case := bot.db.find(Case, job.tag):
        remove_buttons(bot, [case])
    return []


def attach_word_file(bot: Bot, job: Job) -> list[Job]:
    """Upload the essay, marked up, under each card that is not in the essay's own thread."""
    run, case = bot.db.get(Run, job.id), bot.db.get(Case, job.tag)
    for card in case.places:
        if (card.channel, card.thread_ts) != (run.channel, run.thread_ts):
            place = Place(run.owner, card.channel, card.thread_ts)
            upload_marked_up(bot, f"{case.id}:file:{place.channel}", place, run, for_teacher=True)
    return []


def remove_buttons(bot: Bot, cases: Iterable[Case]) -> None:
    """Replace the cards of those of these cases that are closed with what became of them."""
    for case in cases:
        if case.state != CaseState.OPEN and case.cards:
            closed = views.closed_card(card_of(bot, bot.db.get(Run, case.run_id), case), decision_of(case))
            for card in case.places:
                bot.poster.edit(Posted(card.channel, card.ts), closed)


def move_cards(bot: Bot, course_id: str) -> None:
    """Show a course's open cases where today's staff read them, and empty their cards everywhere else."""
    for case in open_cases(bot.db):
        run = bot.db.get(Run, case.run_id)
        if case.cards and run.course_id == course_id and (cards := _post_to_the_teachers(bot, run, case)):
            for card in (card for card in case.places if card not in cards):
                bot.poster.edit(Posted(card.channel, card.ts), notice(_MOVED))
            note_cards(bot.db, case, cards)
            remove_buttons(bot, [bot.db.get(Case, case.id)])  # it may have been decided meanwhile


def card_of(bot: Bot, run: Run, case: Case) -> views.Card:
    """Return a case's heading, and what a teacher may do about it."""
    work, is_paused, is_paper = work_of(bot.db, run), run.state == RunState.PAUSED, run.kind == RunKind.PAPER
    is_spent = is_paused and (run.result["exhausted"] if is_paper else exhausted(rounds_of(run), bot.services.policy))
    title, is_edited = run.title, work is not None and bool(work[run.draft_id].margin.words)
    if work and work.assignment:
        title = f"{work.assignment.name}, draft {work[run.draft_id].draft.number}"
    return views.Card(
        case.id,
        case.kind,
        case.reason,
        student=run.owner,
        title=title,
        workflow=run.kind,
        can_send_back=not is_spent and not is_edited and (is_paper or bot.services.model is not None),
        can_allow_draft=work is not None and not is_paused and not work.takes_a_draft_at(clock.now()),
        can_edit=work is not None,
        warning=not_counting(work, run.draft_id) if work and case.kind != CaseKind.NEWER else "",
        version=work.version if work else "",
    )


def body_of(db: Database, run: Run, *, public: bool = False) -> Iterable[Block | None]:
    """Return what a card shows of a run's result. A `public` one, of a brief, leaves out what is only for teachers."""
    if run.kind == RunKind.BRIEF:
        return brief_body(Brief.model_validate(run.result), for_teacher=not public)
    if run.kind != RunKind.ESSAY:  # a paper's result is just above, and a question has none
        return []
    seen, work = shown(db, run, for_teacher=True), work_of(db, run)
    return [
        views.history(work.drafts) if work else None,
        rounds(seen.review.rounds, "feedback"),
        still_open(seen.open_issues),
        *body(seen),
    ]


def _post_to_the_teachers(bot: Bot, run: Run, case: Case) -> list[CardPlace]:
    own, key, card = place_of(run), f"{case.id}:card", card_of(bot, run, case)
    if _goes_in_its_own_thread(bot, run, case):
        call = () if own.private else bot.people.courses.teachers(run.course_id)
        said = views.card_message(card, body_of(bot.db, run, public=not own.private), call)
        posted = bot.poster.post(f"{key}:{own.channel}", own, said)
        return [CardPlace(channel=posted.channel, ts=posted.ts, thread_ts=own.thread_ts)]
    said = views.card_message(card, body_of(bot.db, run))
    posts = tell_teachers(bot, key, said, run.owner, run.course_id, assignment_for(bot.db, run))
    for posted in posts:
        if case.cards and posted.ts not in [card.ts for card in case.places]:  # it may have been emptied there before
            bot.poster.edit(posted, said)
    return [CardPlace(channel=posted.channel, ts=posted.ts, thread_ts=posted.ts) for posted in posts]


def _goes_in_its_own_thread(bot: Bot, run: Run, case: Case) -> bool:
    """Say whether a card is posted under its run.

    Teachers cannot see a student's DM, and the class must see nothing of an essay's case.
    """
    if not place_of(run).private:
        return run.kind != RunKind.ESSAY and case.kind == CaseKind.QUALITY and not run.result.get("suspicion")
    return run.kind == RunKind.PAPER or (not run.draft_id and decides_on(bot.services, run.owner, run))


HANDLERS: Handlers = {
    SharedJob.POST_CARDS: post_cards,
    SharedJob.CLOSE_CARDS: close_cards,
    MarkingJob.CASE_FILE: attach_word_file,
}
