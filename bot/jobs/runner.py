"""From a task to its turn, and what happens when the turn fails."""

import logging
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from bot.features.assignments import jobs as assignments
from bot.features.concerns import disclosure_checks
from bot.features.concerns import jobs as concerns
from bot.features.courses import jobs as courses
from bot.features.courses.views import which
from bot.features.home import jobs as home
from bot.features.intake import edits, messages, withdrawal
from bot.features.intake import jobs as intake
from bot.features.intake.views import failed
from bot.features.library import briefs
from bot.features.library import jobs as library
from bot.features.lms import jobs as lms
from bot.features.marking import adjustments, calibration, cases
from bot.features.marking import jobs as decisions
from bot.features.outages import retry_failed
from bot.features.papers import jobs as papers
from bot.features.papers import questions
from bot.features.privacy import jobs as privacy
from bot.features.reviews import jobs as reviews
from bot.features.reviews import look_ups
from bot.jobs import deferred_jobs
from bot.jobs.names import Job, JobName
from bot.slack.api import TokenRefused, passed_over
from bot.slack.blocks import Message, notice
from bot.slack.context import Bot, JobHandler, WhichCourse, place_of
from bot.slack.posting import Place
from storage.downloads import Unreachable
from storage.errors import Refused, RubricateError, Service, is_full_disk, needs_person
from storage.records.messages import Request
from storage.records.runs import Run, RunState

log = logging.getLogger("rubricate.jobs")

BACK_OFF = (0.5, 1, 2, 4, 8)  # seconds before each further try
TRIES_ON_A_FAULT = 2  # a fault of ours seldom passes
LONGEST_WAIT = 15
PASSING = (Unreachable, OperationalError)
_OUTLASTED = (*PASSING, TokenRefused)
_IN_A_THREAD = (
    JobName.MESSAGE,
    JobName.ESSAY_FORM,
    JobName.CHOICE,
    JobName.ANSWER,
    JobName.REPEAT,
    JobName.SAMPLE,
    JobName.PAPER_QUESTION,
)

HANDLERS: dict[JobName, JobHandler] = {
    JobName.MESSAGE: messages.message,
    JobName.ESSAY_FORM: intake.essay_form,
    JobName.CHOICE: intake.choice,
    JobName.EDITED: edits.edited,
    JobName.HEED_COMMAND: disclosure_checks.command,
    JobName.HEED_FORGOTTEN: disclosure_checks.forgotten,
    JobName.REVIEW: cases.up_to_its_pause(reviews.review),
    JobName.REVIEW_FILE: reviews.review_file,
    JobName.LOOK_UP: look_ups.look_up_sources,
    JobName.REPEAT: reviews.repeat,
    JobName.WITHDRAW: withdrawal.withdraw,
    JobName.ANSWER: reviews.answer,
    JobName.ASK_TEACHER: reviews.ask_teacher,
    JobName.CASE_FILE: cases.case_file,
    JobName.DECIDE: decisions.decide,
    JobName.SEND_BACK: cases.up_to_its_pause(decisions.send_back),
    JobName.RERUN: decisions.rerun,
    JobName.RELEASE: decisions.release,
    JobName.ANNOUNCE_MARKS: decisions.announce_marks,
    JobName.ANNOUNCE_TERMS: decisions.announce_terms,
    JobName.HOME: home.home,
    JobName.COMPARE_HAND_INS: home.compare_hand_ins,
    JobName.SAVE_ASSIGNMENT: assignments.save,
    JobName.PICK_RUBRIC: assignments.pick_rubric,
    JobName.CORRECT_RUBRIC: assignments.correct_rubric,
    JobName.TIE_RUBRIC: assignments.tie_rubric,
    JobName.CONFIRM_RUBRIC: assignments.confirm_rubric,
    JobName.SAMPLE: assignments.sample,
    JobName.START_WORK: assignments.start_work,
    JobName.CLOSE_ASSIGNMENT: assignments.close,
    JobName.REMARK: assignments.remark,
    JobName.MEND: retry_failed.mend,
    JobName.IMPORT_MARKS: assignments.import_marks,
    JobName.ASK_FOR_MARKS: calibration.ask_for_marks,
    JobName.SCORE_EXAMPLES: calibration.score_examples,
    JobName.RECALIBRATE: calibration.recalibrate,
    JobName.ANNOUNCE_SCALE: calibration.announce,
    JobName.GRADES: assignments.grades,
    JobName.LMS: lms.begin,
    JobName.IMPORT_SUBMISSIONS: lms.import_submissions,
    JobName.TRACK_IMPORT: lms.track_import,
    JobName.FILL_SHEET: lms.fill_sheet,
    JobName.RETURN_FEEDBACK: lms.return_feedback,
    JobName.COPY_ASSIGNMENT: assignments.copy,
    JobName.ADJUST: adjustments.adjust,
    JobName.SAVE_COURSE: courses.save,
    JobName.ARCHIVE_COURSE: courses.archive,
    JobName.COURSE_GRADES: courses.grades,
    JobName.FOLLOW_UP: concerns.follow_up,
    JobName.FORGET: privacy.forget,
    JobName.CONSENT: privacy.consent,
    JobName.HOUSEKEEPING: privacy.housekeeping,
    JobName.LIBRARY_ADD: library.add,
    JobName.LIBRARY_SEARCH: concerns.unless_disclosing(library.search),
    JobName.ASK_BRIEF: concerns.unless_disclosing(briefs.ask),
    JobName.BRIEF: cases.up_to_its_pause(briefs.brief),
    JobName.ASK_PAPERS: papers.ask,
    JobName.PAPER: cases.up_to_its_pause(papers.paper),
    JobName.COMPARE_PAPERS: papers.compare,
    JobName.PAPER_EXPLORER: papers.explore,
    JobName.PAPER_FILES: papers.files,
    JobName.PAPER_TO_LIBRARY: papers.to_library,
    JobName.PAPER_QUESTION: questions.answer,
    JobName.FIND_ENTITY: concerns.unless_disclosing(papers.find),
}


def perform(bot: Bot, job: Job) -> list[Job]:
    """Never raises: a refusal is told to the user, and a failure is tried again and then offered for a retry."""
    tries = 0
    while True:
        try:
            return HANDLERS[job.name](bot, job)
        except Exception as error:
            fault = needs_person(error)
            if fault and deferred_jobs.can_wait_for(fault):
                return _see_through(bot, job, partial(deferred_jobs.park, bot, job, fault))
            if isinstance(error, WhichCourse):
                return _give_up(bot, job, which(error.courses, error.request_id, job))
            if isinstance(error, Refused):
                return _give_up(bot, job, notice(str(error)))
            log_failure(job.key, error)
            if _sat_out_an_outage(bot, error):
                continue
            if (tries := tries + 1) >= (len(BACK_OFF) + 1 if isinstance(error, PASSING) else TRIES_ON_A_FAULT):
                cause = fault.advice if fault else str(error) if isinstance(error, RubricateError) else ""
                return _give_up(bot, job, failed(cause, job.name, job.id, job.lane, job.tag))
            _pause(bot, BACK_OFF[tries - 1])


def log_failure(what: str, error: BaseException) -> None:
    """Where it failed, and of what kind. Another library's message can quote an essay or a key, so it is left out."""
    if isinstance(said := needs_person(error) or error, RubricateError):
        log.warning("%s: %s", what, said)
    else:
        log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


def _sat_out_an_outage(bot: Bot, error: Exception) -> bool:
    """While Slack or the database cannot be used nobody can be told anything, so a job waits, and uses up no tries."""
    waits, down = _ever_longer(), False
    while not _all_up(bot, is_full_disk(error)):
        _pause(bot, next(waits))
        down = True
    return down


def _all_up(bot: Bot, disk_in_doubt: bool) -> bool:
    try:
        if disk_in_doubt and (full := bot.services.probe(Service.DISK)):
            bot.services.on_failure(full)
            return False
        bot.db.all(select(1))
        bot.api.call("auth.test")
    except Exception as error:
        return not isinstance(error, _OUTLASTED)
    return True


def _pause(bot: Bot, seconds: float) -> None:
    if bot.stopped.wait(seconds):
        raise SystemExit  # not an Exception, so the job stays unfinished, for the next start


def _ever_longer() -> Iterator[float]:
    return chain(BACK_OFF, repeat(LONGEST_WAIT))


def _give_up(bot: Bot, job: Job, said: Message) -> list[Job]:
    return _see_through(bot, job, partial(_tell, bot, job, said))


def _see_through(bot: Bot, job: Job, ending: Callable[[], None]) -> list[Job]:
    """The user has to hear of it, so this outlasts any outage."""
    for wait in _ever_longer():
        try:
            ending()
            break
        except Exception as error:
            log_failure(job.key, error)
            if not isinstance(error, _OUTLASTED):
                break
            _pause(bot, wait)
    return []


def _tell(bot: Bot, job: Job, said: Message) -> None:
    run, request = bot.db.find(Run, job.id), bot.db.find(Request, job.id)
    if run and run.state == RunState.QUEUED:
        bot.db.change(run, state=RunState.FAILED)
    if (about := run or request) is None:
        return
    # What went wrong with a click or a command is its sender's business, not the channel's.
    in_thread = run or job.name in _IN_A_THREAD
    for place in (place_of(about) if in_thread else Place(about.owner), Place(about.owner)):
        with passed_over():
            bot.poster.post(f"{job.key}:{job.retry}:failed:{place.channel}", place, said)
            return
