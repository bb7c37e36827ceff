"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue, TellFailure
from bot.slack.ids import Action, Form


class PaperAction(Action):
    MATRIX_AGAIN = "matrix_again"
    PAPER_EXPLORER = "paper_explorer"
    PAPER_FILES = "paper_files"
    PAPER_TO_LIBRARY = "paper_to_library"


class PaperForm(Form):
    PAPERS = "papers"


class PaperJob(JobName):
    ASK_PAPERS = "ask_papers", Queue.INTAKE
    COMPARE_PAPERS = "compare_papers", Queue.PAPERS
    MATRIX_AGAIN = "matrix_again", Queue.PAPERS
    EXTEND_MATRIX = "extend_matrix", Queue.PAPERS, TellFailure.IN_THREAD
    PAPER_EXPLORER = "paper_explorer"
    PAPER_FILES = "paper_files"
    PAPER_TO_LIBRARY = "paper_to_library", Queue.PAPERS
    PAPER_QUESTION = "paper_question", Queue.REVIEWS, TellFailure.IN_THREAD
    FIND_ENTITY = "find_entity"
