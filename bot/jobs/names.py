"""The kinds of job. Their names are stored data."""

import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from storage.records import digest


class JobName(StrEnum):
    MESSAGE = "message"
    ESSAY_FORM = "essay_form"
    CHOICE = "choice"
    EDITED = "edited"
    HEED_COMMAND = "heed_command"
    HEED_FORGOTTEN = "heed_forgotten"
    REVIEW = "review"
    REVIEW_FILE = "review_file"
    LOOK_UP = "look_up"
    REPEAT = "repeat"
    ANSWER = "answer"
    WITHDRAW = "withdraw"
    RERUN = "rerun"
    ASK_TEACHER = "ask_teacher"
    CASE_FILE = "case_file"
    DECIDE = "decide"
    SEND_BACK = "send_back"
    ANNOUNCE_MARKS = "announce_marks"
    RELEASE = "release"
    HOME = "home"
    COMPARE_HAND_INS = "compare_hand_ins"
    SAVE_ASSIGNMENT = "save_assignment"
    PICK_RUBRIC = "pick_rubric"
    CORRECT_RUBRIC = "correct_rubric"
    TIE_RUBRIC = "tie_rubric"
    CONFIRM_RUBRIC = "confirm_rubric"
    SAMPLE = "sample"
    START_WORK = "start_work"
    CLOSE_ASSIGNMENT = "close_assignment"
    REMARK = "remark"
    MEND = "mend"
    IMPORT_MARKS = "import_marks"
    ASK_FOR_MARKS = "ask_for_marks"
    SCORE_EXAMPLES = "score_examples"
    RECALIBRATE = "recalibrate"
    ANNOUNCE_TERMS = "announce_terms"
    ANNOUNCE_SCALE = "announce_scale"
    GRADES = "grades"
    LMS = "lms"
    IMPORT_SUBMISSIONS = "import_submissions"
    TRACK_IMPORT = "track_import"  # sorts after "review", which it must follow
    FILL_SHEET = "fill_sheet"
    RETURN_FEEDBACK = "return_feedback"
    COPY_ASSIGNMENT = "copy_assignment"
    ADJUST = "adjust"
    SAVE_COURSE = "save_course"
    ARCHIVE_COURSE = "archive_course"
    COURSE_GRADES = "course_grades"
    FOLLOW_UP = "follow_up"
    FORGET = "forget"
    CONSENT = "consent"
    LIBRARY_ADD = "library_add"
    LIBRARY_SEARCH = "library_search"
    ASK_BRIEF = "ask_brief"
    BRIEF = "brief"
    ASK_PAPERS = "ask_papers"
    PAPER = "paper"
    COMPARE_PAPERS = "compare_papers"
    PAPER_EXPLORER = "paper_explorer"
    PAPER_FILES = "paper_files"
    PAPER_TO_LIBRARY = "paper_to_library"
    PAPER_QUESTION = "paper_question"
    FIND_ENTITY = "find_entity"
    HOUSEKEEPING = "housekeeping"


class Queue(StrEnum):
    QUICK = "quick"  # clicks and commands
    INTAKE = "intake"  # reading what was sent, and the receipt
    REVIEWS = "reviews"
    PAPERS = "papers"  # and other slow reading
    FILES = "files"  # Slack takes uploads more slowly than posts, so no result waits for one


_QUEUES = {
    Queue.INTAKE: (JobName.MESSAGE, JobName.ESSAY_FORM, JobName.CHOICE, JobName.EDITED, JobName.ASK_PAPERS),
    Queue.REVIEWS: (
        JobName.REVIEW,
        JobName.TRACK_IMPORT,
        JobName.REPEAT,
        JobName.ANSWER,
        JobName.PAPER_QUESTION,
        JobName.SEND_BACK,
        JobName.BRIEF,
        JobName.ANNOUNCE_MARKS,
        JobName.ANNOUNCE_TERMS,
        JobName.ANNOUNCE_SCALE,
    ),
    Queue.PAPERS: (
        JobName.PAPER,
        JobName.COMPARE_PAPERS,
        JobName.COMPARE_HAND_INS,
        JobName.LOOK_UP,
        JobName.LIBRARY_ADD,
        JobName.PAPER_TO_LIBRARY,
        JobName.IMPORT_MARKS,
        JobName.IMPORT_SUBMISSIONS,
        JobName.FILL_SHEET,
        JobName.RETURN_FEEDBACK,
        JobName.SCORE_EXAMPLES,
    ),
    Queue.FILES: (JobName.REVIEW_FILE, JobName.CASE_FILE),
}


@dataclass(frozen=True)
class Job:
    """A job on one record. Tasks in the same lane of a queue run one at a time, in order."""

    name: JobName
    id: str
    lane: str
    tag: str = ""  # tells apart several tasks of one job on one record
    retry: str = ""  # tells a user's retry from the task that failed

    @property
    def queue(self) -> Queue:
        return next((queue for queue, jobs in _QUEUES.items() if self.name in jobs), Queue.QUICK)

    @property
    def key(self) -> str:
        """The same for a task and its retries, so that what it posts is posted once."""
        return f"{self.id}:{self.name}:{self.tag}"


class Jobs(Protocol):
    def enqueue(self, job: Job) -> None:
        """Return only when the task is stored."""


def new_id(*parts: str, at: str = "") -> str:
    """Ids sort by time, because SQLite runs the jobs of one second in the order of their ids."""
    return f"{at or f'{time.time():.6f}'}-{digest(*parts)[:8]}"


def lane_of(user: str) -> str:
    """One person's lane. Jobs outlive a request to be forgotten, so they name nobody."""
    return digest(user)
