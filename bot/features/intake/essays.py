"""The pipeline's last step for an essay: asking about what is in doubt, handing it in, and the receipt."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions import practice
from bot.actions.allowance import charge_allowance
from bot.actions.hand_in import Essay, NamedFile, check_draft, hand_in, hand_in_sample, start_practice
from bot.actions.open_files import session_without_calls
from bot.classroom.assignment_settings import settings_of
from bot.classroom.held_practice import feedback_is_held, marks_are_held
from bot.classroom.work import StudentWork, open_to, work_on
from bot.features.intake import clarifying_questions, views
from bot.features.intake.clarifying_questions import TO_A_TEACHER, Question
from bot.features.intake.ids import Choice
from bot.features.intake.reading import Received, assignments_open_to
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.receipts import post_receipt
from bot.jobs.names import Job
from bot.payloads import Sent
from bot.slack.context import Bot, place_of
from bot.slack.files import fetch
from bot.slack.markup import joined
from bot.slack.model_sessions import quiet_session
from bot.slack.which_course import course_for
from graphs.clients.model import ModelSession
from graphs.paper.recognise import looks_like_paper
from graphs.rubrics import Rubric
from storage.documents import ESSAY, PAPER, RUBRIC, Document, read
from storage.errors import Refused
from storage.records.classwork import Assignment, Draft, Work, bind_thread
from storage.records.messages import Request
from storage.records.runs import Run

_REVIEW_OR_EXTRACT: dict[str, str] = {
    Choice.REVIEW: "Review it as an essay",
    Choice.EXTRACT: "Extract a knowledge graph",
}
_MOST_ASSIGNMENTS = 20  # to choose from


def take_essay(bot: Bot, received: Received) -> list[Job]:
    """Hand a checked essay in and post its receipt, unless its sender must be asked something first."""
    request = received.request
    if bot.db.find(Draft, request.id):  # on an earlier try
        return [post_receipt(bot, bot.db.get(Run, request.id))]
    charge_allowance(bot.services, request, may_refuse=received.is_practice)
    if question := _essay_or_paper(received):
        return ask_sender(bot, request, question)
    if received.is_practice:
        practice.require_one_left(bot.services, request)
    essay = received.require_essay()
    if len(essay.files) > 1 and clarifying_questions.holds_copies(essay.document):
        raise Refused(views.sent_twice([name for name, _ in essay.files]))
    if question := clarifying_questions.paste_or_file(request, essay) or _which_assignment(bot, received, essay):
        return ask_sender(bot, request, question)
    work = StudentWork.of(bot.db, received.work or _start_work(bot, received, essay))
    if not work.assignment and feedback_is_held(bot.db, request.owner, essay.document):
        raise Refused(views.NO_FEEDBACK_YET)
    if same := check_draft(bot.services, work, essay):
        bot.db.change(request, fields=Sent.of(request).stored(same_as=same.id))
        return [Job(ReviewJob.REPEAT, request.id, work.work.id)]
    if question := clarifying_questions.about_a_draft(work, essay, request, _session(bot, received)):
        return ask_sender(bot, request, question)
    if run := hand_in(bot.services, work, essay, request, _receipt_for(bot, request, work, essay)):
        return [post_receipt(bot, run)]
    bot.poster.post(f"{request.id}:reply", place_of(request), views.not_taken(work, request.sent_at))
    return []


def take_sample(bot: Bot, received: Received, *, assignment: Assignment, rubric: Rubric | None) -> list[Job]:
    """Store a teacher's sample for an assignment, to be marked by this version of its rubric, and post its receipt."""
    essay = received.require_essay()
    run = hand_in_sample(bot.db, assignment, rubric, essay, received.request, str(views.received(essay, [])))
    return [post_receipt(bot, run)]


def ask_sender(bot: Bot, request: Request, question: Question) -> list[Job]:
    """Post a question with a button for each answer. No job follows until one is pressed."""
    said = views.choose(question.text, request.id, question.options)
    bot.poster.post(f"{request.id}:choice", place_of(request), said)
    return []


def _essay_or_paper(received: Received) -> Question | None:
    sent = Sent.of(received.request)
    if not received.files or received.work or sent.choice or sent.form:
        return None
    if _is_a_published_paper(received.files):
        return Question("This looks like a published paper: review or extract?", _REVIEW_OR_EXTRACT)
    return Question("Is this an essay, or another paper?", _REVIEW_OR_EXTRACT) if received.paper else None


def _is_a_published_paper(files: list[NamedFile]) -> bool:
    if len(files) != 1 or not files[0][1].startswith(b"%PDF"):
        return False
    try:
        document = read(*files[0], replace(PAPER, seconds=ESSAY.seconds))  # so not behind the papers
    except Refused:  # reading it as an essay has said why
        return False
    return isinstance(document, Document) and looks_like_paper(document)


def _which_assignment(bot: Bot, received: Received, essay: Essay) -> Question | None:
    among, under_a_paper = received.candidates, received.paper is not None
    if text := clarifying_questions.which_assignment(received.request, essay, among, under_a_paper=under_a_paper):
        if len(among) > 1:
            bot.db.change(received.request, fields=Sent.of(received.request).stored(unplaced=True))
        asking = TO_A_TEACHER if clarifying_questions.is_short_paste(essay) else {}
        return Question(text, asking | _titles(bot, among[:_MOST_ASSIGNMENTS]) | {Choice.PRACTICE: "Just practice"})
    return None


def _session(bot: Bot, received: Received) -> ModelSession:
    """Return the model's session for a request or, past a daily limit, one that makes no call."""
    if received.is_past_a_limit:
        return session_without_calls(bot.services, received.request.owner)
    return quiet_session(bot, received.request, received.assignment.id if received.assignment else "")


def _titles(bot: Bot, among: Sequence[Assignment]) -> dict[str, str]:
    """Return each assignment's title by its id, with its course's if they are not all of one course."""
    several = len({assignment.course_id for assignment in among}) > 1
    return {a.id: f"{a.name} ({bot.people.courses.get(a.course_id).title})" if several else a.name for a in among}


def _start_work(bot: Bot, received: Received, essay: Essay) -> Work:
    """Tie the request's thread to its sender's work on the assignment, or to a new series of practice drafts."""
    request, place = received.request, place_of(received.request)
    if received.assignment:
        return bind_thread(bot.db, place.channel, place.thread_ts, work_on(received.assignment, request.owner))
    course = course_for(bot, request)
    rubric = next((fetch(bot.api, file, RUBRIC) for file in Sent.of(request).rubric), None)
    return start_practice(bot.db, request, course.id, essay.question, rubric)


def _receipt_for(bot: Bot, request: Request, work: StudentWork, essay: Essay) -> str:
    if work.assignment:
        about = views.draft_taken(work, request.sent_at)
    else:
        warning = not work.drafts and not Sent.of(request).choice and _only_practice(bot, request)
        is_held = marks_are_held(bot.db, request.owner, essay.document)
        about = joined(" ", [work.used and f"Draft {work.next_number}.", warning, is_held and views.NO_MARKS_YET])
    aside = essay.rubric and views.rubric_among_files(essay.rubric[0], used=not work.assignment)
    return str(views.received(essay, [about, aside]))


def _only_practice(bot: Bot, request: Request) -> str:
    """Return what to say of practice that its writer may have meant to hand in."""
    if assignments_open_to(bot, request.owner, request.sent_at):
        return views.ONLY_PRACTICE
    own = {course.id for course in bot.people.likely_courses(request.owner)}
    taking = open_to(bot.db, request.owner, request.sent_at)
    theirs = (a for a in taking if a.course_id in own and bot.people.may_hand_in(request.owner, a))
    return views.CLASS_UNSEEN if any(bot.people.lost(settings_of(a).channels) for a in theirs) else ""
