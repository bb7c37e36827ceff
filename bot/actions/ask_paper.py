"""Answers questions from one paper alone."""

from collections.abc import Iterator, Sequence

from bot.actions.read_paper import open_paper
from bot.actions.workflow import Workflow
from bot.services import Services
from graphs.brief.result import brief_of
from graphs.brief.state import BriefContext
from graphs.brief.writer import checked_question
from graphs.clients.model import ModelSession
from graphs.paper.questions import Answer, Inquiry


def ask_paper(services: Services, inquiry: Inquiry, question: str, session: ModelSession) -> Answer:
    """Answer one question. Someone is waiting, so a model gets one revision and no teacher."""
    question = checked_question(question)
    if session.model is None:
        return inquiry.answer(question)
    policy = services.policy.model_copy(update={"teacher": False, "revisions": min(services.policy.revisions, 1)})
    context = BriefContext(services.research(session), policy, inquiry.evidence(question))
    inputs = {"question": question, "guidance": "Answer in three sentences at most."}
    return inquiry.answer(question, Workflow("brief", inputs, context, lambda end: brief_of(end.state)).run_once())


def answers_from(services: Services, source: str, questions: Sequence[str]) -> Iterator[Answer]:
    """Yield the answer to each question about the paper at a path, or at an arXiv id or link."""
    questions = [checked_question(question) for question in questions]  # before any is paid for
    inquiry = Inquiry(open_paper(services, source)[0])
    return (ask_paper(services, inquiry, question, services.session()) for question in questions)
