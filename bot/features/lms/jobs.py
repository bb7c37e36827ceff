"""An LMS's files, from Home: work in, and grades out."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sqlalchemy import func, select

from bot.actions.fill_sheet import Filled, fill_sheet, save_answers
from bot.actions.import_submissions import import_submissions
from bot.actions.likely_cost import likely_cost
from bot.actions.return_feedback import feedback_zip
from bot.actions.runs import give_thread
from bot.classroom.work import work_on
from bot.features.concerns.delivery import remind_contacts
from bot.features.lms import views
from bot.features.lms.ids import LmsJob
from bot.features.lms.payloads import FromLms
from bot.features.lms.questions import asking
from bot.features.marking.announcements import marks_again
from bot.features.marking.cards import remove_buttons
from bot.features.reviews.imported import unposted_reviews
from bot.features.reviews.showing import marked_up
from bot.jobs import deferred_jobs
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job, SharedJob
from bot.lms.archive import ZIP, open_download
from bot.lms.columns import WhichColumn
from bot.lms.csv_style import SHEET
from bot.lms.identity import Identity
from bot.lms.questions import NeedsAnswers, Questions
from bot.lms.report import Report
from bot.lms.sheet import Sheet, read_sheet
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.failures import passed_over
from bot.slack.files import fetch, name_of
from bot.slack.posting import Place
from storage import clock
from storage.records.classwork import OF_A_CLASS, Assignment, bind_thread, thread_of
from storage.records.courses import in_slack
from storage.records.messages import Request
from storage.records.runs import Run, RunState

_LANES = 4  # of the reviews' workers, with a model. The rest stay free for students in Slack.
_STEP = 10  # essays between two counts
_WAITING = "The rest of these reviews have to wait: Home says why. I will carry on by myself as soon as I can."


def begin(bot: Bot, job: Job) -> list[Job]:
    """Start the jobs that the form asks for, in the assignment's own lane so that two imports cannot cross."""
    asked = FromLms.of(bot.request(job))
    jobs = {LmsJob.IMPORT_SUBMISSIONS: asked.zip, LmsJob.FILL_SHEET: asked.sheet and not asked.zip}
    jobs[LmsJob.RETURN_FEEDBACK] = asked.feedback
    return [Job(name, job.id, asked.assignment) for name, wanted in jobs.items() if wanted]


def offer_import(bot: Bot, job: Job) -> list[Job]:
    """Ask a teacher which assignment the zip in their message is for."""
    request = bot.request(job)
    zipped = next(file for file in request.files if name_of(file).casefold().endswith(".zip"))
    essays, courses = len(open_download(*fetch(bot.api, zipped, ZIP)).submissions), bot.people.courses
    running = {course.id: course.title for course in courses.running()}
    taught = [each for each in courses.taught_by(request.owner) if each.course_id in running]
    cost = likely_cost(bot.services, taught[0], essays) if taught else ""
    bot.poster.post(job.key, place_of(request), views.which_assignment(taught, running, essays, cost, request.id))
    return []


def read_submissions(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked, assignment = FromLms.of(request), bot.assignment(request)
    sheet, place = _sheet(bot, request) if asked.sheet else None, Place(request.owner)

    def track(everyone: Sequence[Identity]) -> Iterator[Identity]:
        shown = partial(views.progress, assignment, "Reading", total=len(everyone))
        posted = bot.poster.post(f"{request.id}:reading", place, shown(0))
        for done, who in enumerate(everyone, 1):
            yield who
            if done % (5 * _STEP) == 0 or done == len(everyone):
                bot.progress.show(posted, shown(done), last=done == len(everyone))

    download, runs = fetch(bot.api, asked.zip or {}, ZIP), asked.runs
    try:
        with import_submissions(
            bot.services,
            assignment,
            download,
            sheet,
            cause=request.id,
            by=request.owner,
            answers=asked.answers,
            track=track,
        ) as importing:
            if runs is None:  # picked once, so that another try counts the same
                runs = [run.id for run in importing.take_reviews()]
                bot.db.change(request, fields=asked.stored(runs=runs))
    except NeedsAnswers as doubt:
        _ask(bot, job, request, doubt.questions)
        return []
    finally:
        remind_contacts(bot, clock.now())  # which delivers the new ones
    importing.notes += filter(None, [likely_cost(bot.services, assignment, len(runs))])
    _tell(bot, job, request, importing.report)
    for run in bot.db.all(select(Run).where(Run.id.in_(runs))):
        _open_thread(bot, assignment, run)
    if runs:
        bot.poster.post(f"{request.id}:reviewing", place, views.progress(assignment, "Reviewing", 0, len(runs)))
    return [
        *_reviews(request, assignment, runs, _LANES if bot.services.model else 1),
        *unposted_reviews(bot.db, assignment.course_id, request.id),
        *marks_again(importing.regraded, request),
        refresh_home(bot.db, request.owner),
    ]


def track_import(bot: Bot, job: Job) -> list[Job]:
    """Show how far an import's reviews have got.

    Its tag is the teacher's request, and its record a run, by whose id it takes its turn among the reviews.
    """
    request_id, _, last = job.tag.partition("/")
    if (request := bot.db.find(Request, request_id)) is None:
        return []
    runs, assignment = FromLms.of(request).runs or [], bot.assignment(request)
    with bot.db.read() as session:
        states = dict(
            session.execute(select(Run.state, func.count()).where(Run.id.in_(runs)).group_by(Run.state)).all()
        )
    queued, total = states.get(RunState.QUEUED, 0), sum(states.values())
    done = total - queued - states.get(RunState.FAILED, 0)
    if posted := bot.poster.find(f"{request.id}:reviewing"):
        bot.progress.show(posted, views.progress(assignment, "Reviewing", done, total), last=bool(last))
    if last and not queued:
        bot.poster.post(f"{request.id}:reviewed", Place(request.owner), views.reviewed(assignment, done, total))
        return [refresh_home(bot.db, request.owner)]
    if last and deferred_jobs.defer_behind(bot, job, runs):
        bot.poster.post(f"{request.id}:waiting", Place(request.owner), notice(_WAITING))
    return []


def send_filled_sheet(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked, assignment, sheet = FromLms.of(request), bot.assignment(request), _sheet(bot, request)
    answered = save_answers(bot.services, assignment, sheet, asked.answers, by=request.owner, cause=request.id)
    remove_buttons(bot, answered.closed)
    try:
        filled = fill_sheet(
            bot.db, assignment, sheet, provisional=asked.provisional, column=asked.column, answers=asked.answers
        )
    except WhichColumn as doubt:
        question = views.which_column(doubt.question, doubt.headings, assignment.id, request.id)
        bot.poster.post(job.key, Place(request.owner), question)
        return []
    _send(bot, job, request, filled, filled.files_for(sheet.name))
    if filled.questions or filled.questions.groups:
        _ask(bot, job, request, filled.questions)
    return [*unposted_reviews(bot.db, assignment.course_id, request.id), *marks_again(answered.regraded, request)]


def return_feedback(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    assignment, provisional = bot.assignment(request), FromLms.of(request).provisional
    made = feedback_zip(bot.db, assignment, partial(marked_up, bot.db), provisional=provisional)
    _send(bot, job, request, made, {f"{assignment.name.replace('/', '-')} - feedback.zip": made.data})
    return []


def _sheet(bot: Bot, request: Request) -> Sheet:
    """Fetch and read the LMS's sheet, and list the class, whose emails link the sheet's rows to Slack."""
    sheet = read_sheet(*fetch(bot.api, FromLms.of(request).sheet or {}, SHEET))
    bot.people.update_roster(bot.assignment(request), names=True)
    return sheet


def _open_thread(bot: Bot, assignment: Assignment, run: Run) -> None:
    """Open a thread for an imported draft, so that a student who is in Slack gets their review and can ask about it."""
    if run.channel or not in_slack(run.owner):
        return
    work = work_on(assignment, run.owner)
    thread = thread_of(bot.db, work)
    place = Place(run.owner, thread.channel, thread.ts) if thread else Place(run.owner)
    with passed_over():
        posted = bot.poster.post(f"{run.id}:brought in", place, views.brought_in(assignment))
        bind_thread(bot.db, posted.channel, root := place.thread_ts or posted.ts, work)
        give_thread(bot.db, run, posted.channel, root)


def _reviews(request: Request, assignment: Assignment, runs: Sequence[str], lanes: int) -> list[Job]:
    """Return the jobs that review the runs and count them.

    A run's lane is the same in any import, so that it is never reviewed twice at once.
    """
    by_lane: dict[str, list[str]] = {}
    for run in sorted(runs):
        by_lane.setdefault(f"{assignment.id}:{zlib.crc32(run.encode()) % lanes}", []).append(run)
    following = []
    for lane, ids in by_lane.items():
        for number, run in enumerate(ids, 1):
            following.append(Job(SharedJob.REVIEW, run, lane, tag=request.id))
            if (last := number == len(ids)) or number % _STEP == 0:
                following.append(Job(LmsJob.TRACK_IMPORT, run, lane, tag=request.id + "/last" * last))
    return following


def _send(bot: Bot, job: Job, request: Request, made: Filled, files: Mapping[str, bytes]) -> None:
    _tell(bot, job, request, made.report)
    if made.count:
        contents = {name: partial(bytes, data) for name, data in files.items()}
        bot.poster.upload(f"{job.key}:file", Place(request.owner), contents, "Ready to upload.")


def _ask(bot: Bot, job: Job, request: Request, questions: Questions) -> None:
    """Keep the questions for the form that answers them, and post them. They name students, so go when one does."""
    asked = FromLms.of(request)
    fields = asked.stored() | {"questions": questions.model_dump()}
    bot.db.change(request, fields=fields, about=OF_A_CLASS + asked.assignment)
    bot.poster.post(f"{job.key}:questions", Place(request.owner), asking(questions, asked.assignment, request.id))


def _tell(bot: Bot, job: Job, request: Request, report: Report) -> None:
    bot.poster.post(job.key, Place(request.owner), views.summary(report))
    if views.is_cut(report):
        bot.poster.upload(f"{job.key}:whole", Place(request.owner), {"summary.txt": str(report).encode})


HANDLERS: Handlers = {
    LmsJob.LMS: begin,
    SharedJob.OFFER_IMPORT: offer_import,
    LmsJob.IMPORT_SUBMISSIONS: read_submissions,
    LmsJob.TRACK_IMPORT: track_import,
    LmsJob.FILL_SHEET: send_filled_sheet,
    LmsJob.RETURN_FEEDBACK: return_feedback,
}
