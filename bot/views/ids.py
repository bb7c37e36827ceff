"""The names of buttons and forms. They live on in old messages, so they are stored data."""

from enum import StrEnum

SEPARATOR = "|"  # between the parts of a button's value


class Action(StrEnum):
    LINK = "link"
    CHOOSE = "choose"
    ASK_TEACHER = "ask_teacher"
    RERUN = "rerun"
    RETRY_JOB = "retry_job"
    APPROVE = "approve"
    EDIT = "edit"
    SEND_BACK = "send_back"
    REJECT = "reject"
    ALLOW_DRAFT = "allow_draft"
    OPEN_DRAFT = "open_draft"
    FIND_STUDENT = "find_student"
    RELEASE = "release"
    EXPORT = "export"
    SUBMIT = "submit"
    EDIT_ASSIGNMENT = "edit_assignment"
    CLOSE_ASSIGNMENT = "close_assignment"
    PICK_RUBRIC = "pick_rubric"
    CONFIRM_RUBRIC = "confirm_rubric"
    CORRECT_RUBRIC = "correct_rubric"
    TRY_SAMPLE = "try_sample"
    REMARK = "remark"
    IMPORT_MARKS = "import_marks"
    CONSENT = "consent"
    REMOVE_READING = "remove_reading"
    PAPER_FILES = "paper_files"
    PAPER_TO_LIBRARY = "paper_to_library"


class Form(StrEnum):
    ESSAY = "essay"
    ASK_TEACHER = "ask_teacher"
    EDIT = "edit"
    SEND_BACK = "send_back"
    REJECT = "reject"
    FIND_STUDENT = "find_student"
    ASSIGNMENT = "assignment"
    CORRECT_RUBRIC = "correct_rubric"
    SAMPLE = "sample"
    IMPORT_MARKS = "import_marks"
    FORGET = "forget"
    LIBRARY = "library"
    PAPERS = "papers"
