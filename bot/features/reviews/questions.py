"""A student's question about their review: answered in its thread, or put to a teacher."""

from bot.actions.answer_question import answer_question
from bot.actions.cases import open_question, run_id_of
from bot.classroom.history import last_spoken_of
from bot.classroom.work import StudentWork
from bot.features.reviews import views
from bot.features.reviews.delivery import private_place
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.payloads import Asking
from bot.features.reviews.showing import is_held, shown
from bot.jobs.names import Job
from bot.jobs.run_jobs import post_cards
from bot.reports.shown import FEEDBACK_HELD
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.markup import md
from bot.slack.model_sessions import session_on
from storage.records.classwork import work_in_thread
from storage.records.runs import Run, RunState

_NO_REVIEW = "There is no review here to answer from. Send a draft, or put your question to your teacher."


def answer(bot: Bot, job: Job) -> list[Job]:
    """Answer a question from the review that its sender last heard of. Intake has checked it for a concern."""
    request = bot.request(job)
    place = place_of(request)
    work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
    if work is None or not (theirs := StudentWork.of(bot.db, work)).live:
        bot.say(request, _NO_REVIEW)
        return []
    draft = last_spoken_of(bot.db, theirs).draft
    run = bot.db.get(Run, draft.run_id)
    if is_held(bot.db, run):
        bot.poster.post(f"{request.id}:reply", place, views.held(FEEDBACK_HELD, run.id))
        return []
    if run.state != RunState.DONE:
        bot.say(request, views.LOOKING if run.state == RunState.PAUSED else _NO_REVIEW)
        return []
    session = session_on(bot, request, draft.assignment_id)
    reply = answer_question(bot.services, request, run, theirs, shown(bot.db, run, work=theirs), session)
    if reply.declined:
        return _put_to_a_teacher(bot, run, f"{run.id}/question-{request.id}", request.text)
    said = views.answer(reply, run.id, about=f"About draft {draft.number}." if theirs.live[1:] else "")
    bot.poster.post(job.key, place if place.private else private_place(bot, run, place), said)
    if not place.private:
        bot.whisper(request, "An answer can hold marks, so it is in your direct messages from me.")
    return []


def ask_teacher(bot: Bot, job: Job) -> list[Job]:
    """Open a case for what a student typed into Ask a teacher. Intake has checked it for a concern."""
    request = bot.request(job)
    case_id = Asking.of(request).case
    return _put_to_a_teacher(bot, bot.db.get(Run, run_id_of(case_id)), case_id, request.text)


def _put_to_a_teacher(bot: Bot, run: Run, case_id: str, question: str) -> list[Job]:
    bot.say(run, md("I have passed on your question. {}", views.LOOKING), key=f"asked:{case_id}")
    return [post_cards(run, open_question(bot.db, run, case_id, question))]


HANDLERS: Handlers = {ReviewJob.ANSWER: answer, ReviewJob.ASK_TEACHER: ask_teacher}
