"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue, TellFailure
from bot.slack.ids import Action, Form


class AssignmentAction(Action):
    COPY_ASSIGNMENT = "copy_assignment"
    EXPORT = "export"
    EXPORT_COURSE = "export_course"
    EDIT_ASSIGNMENT = "edit_assignment"
    CLOSE_ASSIGNMENT = "close_assignment"
    PICK_RUBRIC = "pick_rubric"
    CONFIRM_RUBRIC = "confirm_rubric"
    CORRECT_RUBRIC = "correct_rubric"
    TIES = "ties"
    TRY_SAMPLE = "try_sample"
    REMARK = "remark"
    IMPORT_MARKS = "import_marks"
    WHOLE_QUESTION = "whole_question"


class AssignmentForm(Form):
    ASSIGNMENT = "assignment"
    CORRECT_RUBRIC = "correct_rubric"
    TIES = "ties"
    SAMPLE = "sample"
    IMPORT_MARKS = "import_marks"
    COPY_ASSIGNMENT = "copy_assignment"


class AssignmentJob(JobName):
    SAVE_ASSIGNMENT = "save_assignment"
    PICK_RUBRIC = "pick_rubric"
    CORRECT_RUBRIC = "correct_rubric"
    TIE_RUBRIC = "tie_rubric"
    CONFIRM_RUBRIC = "confirm_rubric"
    SAMPLE = "sample", Queue.QUICK, TellFailure.IN_THREAD
    START_WORK = "start_work"
    CLOSE_ASSIGNMENT = "close_assignment"
    REMARK = "remark"
    IMPORT_MARKS = "import_marks", Queue.PAPERS
    GRADES = "grades"
    COURSE_GRADES = "course_grades"
    COPY_ASSIGNMENT = "copy_assignment"
