"""From a task to its turn, and what happens when the turn fails."""

import logging
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from bot.slack.api import TokenRefused, passed_over
from bot.slack.posting import Place
from bot.tasks import Job, Task
from bot.turns import (
    _edits,
    _heeding,
    _parking,
    assignments,
    briefs,
    calibration,
    cases,
    concerns,
    courses,
    decisions,
    home,
    intake,
    library,
    lms,
    look_ups,
    mending,
    messages,
    paper_questions,
    papers,
    privacy,
    reviews,
    withdrawal,
    work,
)
from bot.turns.bot import Bot, Turn, WhichCourse, place_of
from bot.views.blocks import Message, notice
from bot.views.courses import which
from bot.views.intake import failed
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
_IN_A_THREAD = (Job.MESSAGE, Job.ESSAY_FORM, Job.CHOICE, Job.ANSWER, Job.REPEAT, Job.SAMPLE, Job.PAPER_QUESTION)

TURNS: dict[Job, Turn] = {
    Job.MESSAGE: messages.message,
    Job.ESSAY_FORM: intake.essay_form,
    Job.CHOICE: intake.choice,
    Job.EDITED: _edits.edited,
    Job.HEED_COMMAND: _heeding.command,
    Job.HEED_FORGOTTEN: _heeding.forgotten,
    Job.REVIEW: cases.up_to_its_pause(reviews.review),
    Job.REVIEW_FILE: reviews.review_file,
    Job.LOOK_UP: look_ups.look_up_sources,
    Job.REPEAT: reviews.repeat,
    Job.WITHDRAW: withdrawal.withdraw,
    Job.ANSWER: reviews.answer,
    Job.ASK_TEACHER: reviews.ask_teacher,
    Job.CASE_FILE: cases.case_file,
    Job.DECIDE: decisions.decide,
    Job.SEND_BACK: cases.up_to_its_pause(decisions.send_back),
    Job.RERUN: decisions.rerun,
    Job.RELEASE: decisions.release,
    Job.ANNOUNCE_MARKS: decisions.announce_marks,
    Job.ANNOUNCE_TERMS: decisions.announce_terms,
    Job.HOME: home.home,
    Job.COMPARE_HAND_INS: home.compare_hand_ins,
    Job.SAVE_ASSIGNMENT: assignments.save,
    Job.PICK_RUBRIC: assignments.pick_rubric,
    Job.CORRECT_RUBRIC: assignments.correct_rubric,
    Job.TIE_RUBRIC: assignments.tie_rubric,
    Job.CONFIRM_RUBRIC: assignments.confirm_rubric,
    Job.SAMPLE: assignments.sample,
    Job.START_WORK: assignments.start_work,
    Job.CLOSE_ASSIGNMENT: assignments.close,
    Job.REMARK: assignments.remark,
    Job.MEND: mending.mend,
    Job.IMPORT_MARKS: assignments.import_marks,
    Job.ASK_FOR_MARKS: calibration.ask_for_marks,
    Job.SCORE_EXAMPLES: calibration.score_examples,
    Job.RECALIBRATE: calibration.recalibrate,
    Job.ANNOUNCE_SCALE: calibration.announce,
    Job.GRADES: assignments.grades,
    Job.LMS: lms.begin,
    Job.IMPORT_SUBMISSIONS: lms.import_submissions,
    Job.TRACK_IMPORT: lms.track_import,
    Job.FILL_SHEET: lms.fill_sheet,
    Job.RETURN_FEEDBACK: lms.return_feedback,
    Job.COPY_ASSIGNMENT: assignments.copy,
    Job.ADJUST: work.adjust,
    Job.SAVE_COURSE: courses.save,
    Job.ARCHIVE_COURSE: courses.archive,
    Job.COURSE_GRADES: courses.grades,
    Job.FOLLOW_UP: concerns.follow_up,
    Job.FORGET: privacy.forget,
    Job.CONSENT: privacy.consent,
    Job.HOUSEKEEPING: privacy.housekeeping,
    Job.LIBRARY_ADD: library.add,
    Job.LIBRARY_SEARCH: concerns.unless_disclosing(library.search),
    Job.ASK_BRIEF: concerns.unless_disclosing(briefs.ask),
    Job.BRIEF: cases.up_to_its_pause(briefs.brief),
    Job.ASK_PAPERS: papers.ask,
    Job.PAPER: cases.up_to_its_pause(papers.paper),
    Job.COMPARE_PAPERS: papers.compare,
    Job.PAPER_EXPLORER: papers.explore,
    Job.PAPER_FILES: papers.files,
    Job.PAPER_TO_LIBRARY: papers.to_library,
    Job.PAPER_QUESTION: paper_questions.answer,
    Job.FIND_ENTITY: concerns.unless_disclosing(papers.find),
}


def perform(bot: Bot, task: Task) -> list[Task]:
    """Never raises: a refusal is told to the user, and a failure is tried again and then offered for a retry."""
    tries = 0
    while True:
        try:
            return TURNS[task.job](bot, task)
        except Exception as error:
            fault = needs_person(error)
            if fault and _parking.can_wait_for(fault):
                return _see_through(bot, task, partial(_parking.park, bot, task, fault))
            if isinstance(error, WhichCourse):
                return _give_up(bot, task, which(error.courses, error.request_id, task))
            if isinstance(error, Refused):
                return _give_up(bot, task, notice(str(error)))
            log_failure(task.key, error)
            if _sat_out_an_outage(bot, error):
                continue
            if (tries := tries + 1) >= (len(BACK_OFF) + 1 if isinstance(error, PASSING) else TRIES_ON_A_FAULT):
                cause = fault.advice if fault else str(error) if isinstance(error, RubricateError) else ""
                return _give_up(bot, task, failed(cause, task.job, task.id, task.lane, task.tag))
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


def _give_up(bot: Bot, task: Task, said: Message) -> list[Task]:
    return _see_through(bot, task, partial(_tell, bot, task, said))


def _see_through(bot: Bot, task: Task, ending: Callable[[], None]) -> list[Task]:
    """The user has to hear of it, so this outlasts any outage."""
    for wait in _ever_longer():
        try:
            ending()
            break
        except Exception as error:
            log_failure(task.key, error)
            if not isinstance(error, _OUTLASTED):
                break
            _pause(bot, wait)
    return []


def _tell(bot: Bot, task: Task, said: Message) -> None:
    run, request = bot.db.find(Run, task.id), bot.db.find(Request, task.id)
    if run and run.state == RunState.QUEUED:
        bot.db.change(run, state=RunState.FAILED)
    if (about := run or request) is None:
        return
    # What went wrong with a click or a command is its sender's business, not the channel's.
    in_thread = run or task.job in _IN_A_THREAD
    for place in (place_of(about) if in_thread else Place(about.owner), Place(about.owner)):
        with passed_over():
            bot.poster.post(f"{task.key}:{task.retry}:failed:{place.channel}", place, said)
            return
