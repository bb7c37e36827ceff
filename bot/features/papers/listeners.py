"""`/paper`, and the buttons under a graph."""

from bot.features.papers.ids import PaperAction, PaperForm, PaperJob
from bot.features.papers.views import papers_form
from bot.payloads import OnRun
from bot.slack.blocks import Message, notice
from bot.slack.files import linked_file
from bot.slack.router import Act, Router
from graphs.clients.arxiv_wikipedia import arxiv_id
from storage.errors import Refused
from storage.records.runs import Run

MOST_PAPERS = 10
HELP = (
    f"Give /paper up to {MOST_PAPERS} arXiv ids or links, or links to files in Slack, or nothing to upload files. "
    "/paper find NAME looks for a method, dataset or task in your papers and the library."
)


def register(router: Router) -> None:
    router.command("/paper", paper)
    router.form(PaperForm.PAPERS, submit)
    router.click(PaperAction.PAPER_EXPLORER, explore)
    router.click(PaperAction.PAPER_FILES, files)
    router.click(PaperAction.PAPER_TO_LIBRARY, to_library)
    router.click(PaperAction.MATRIX_AGAIN, matrix_again)


def paper(act: Act) -> Message | None:
    words = act.text.replace(",", " ").split()
    if not words:
        act.open(papers_form())
    elif words[0].lower() == "find" and words[1:]:
        act.enqueue(PaperJob.FIND_ENTITY, text=" ".join(words[1:]))
    elif len(words) <= MOST_PAPERS and all(arxiv_id(word) or linked_file(word) for word in words):
        act.enqueue(PaperJob.ASK_PAPERS, text=" ".join(words))
    else:
        return notice(HELP)
    return None


def submit(act: Act) -> None:
    act.enqueue(PaperJob.ASK_PAPERS, files=act.inputs["papers"])


def explore(act: Act) -> None:
    act.enqueue(PaperJob.PAPER_EXPLORER, OnRun(run=act.values[0]))


def files(act: Act) -> None:
    act.enqueue(PaperJob.PAPER_FILES, OnRun(run=act.values[0]))


def matrix_again(act: Act) -> None:
    if act.bot.db.get(Run, act.values[0]).owner != act.user:
        raise Refused("Only whoever sent these papers can try their matrix again.")
    act.enqueue(PaperJob.MATRIX_AGAIN, OnRun(run=act.values[0]))


def to_library(act: Act) -> None:
    run = act.bot.db.get(Run, act.values[0])
    act.bot.people.require_teacher(act.user)
    if act.user != run.owner:
        act.bot.people.course_led_by(act.user, run.course_id)
    act.enqueue(PaperJob.PAPER_TO_LIBRARY, OnRun(run=run.id))
