"""Answers questions from one paper alone."""

from collections.abc import Iterator, Sequence

from bot.actions.read_paper import open_paper
from bot.actions.workflow import Workflow
from bot.services import Services
from graphs.brief.result import Brief, brief_of
from graphs.brief.state import BriefContext
from graphs.brief.writer import checked_question
from graphs.clients.model import ModelSession
from graphs.paper.answers import Answer, nearest_passages, written_answer
from graphs.paper.follow_ups import Turn, leans_on_earlier, standing_alone
from graphs.paper.questions import Inquiry
from storage.library import Passage


def ask_paper(
    services: Services, inquiry: Inquiry, question: str, session: ModelSession, earlier: Sequence[Turn] = ()
) -> tuple[Answer, Turn]:
    """Answer one question, and return it also as a turn for the next to follow.

    Someone is waiting, so a model gets one revision and no teacher.
    """
    asked = checked_question(question)
    question = standing_alone(asked, earlier, session)

    def write(passages: Sequence[Passage]) -> Brief:
        policy = services.policy.model_copy(update={"teacher": False, "revisions": min(services.policy.revisions, 1)})
        context = BriefContext(services.research(session), policy, passages)
        inputs = {"question": question, "guidance": "Answer in three sentences at most."}
        return Workflow("brief", inputs, context, lambda end: brief_of(end.state)).run_once()

    answer = written_answer(inquiry, question, session, write) if session.model else nearest_passages(inquiry, question)
    notes = [f"I read that as: “{question}”"] * (question != asked) + answer.notes
    turn = Turn(question=question, answer=answer.answer or "")
    return answer.model_copy(update={"question": asked, "notes": notes}), turn


def answers_from(services: Services, source: str, questions: Sequence[str]) -> Iterator[Answer]:
    """Yield the answer to each question about the paper at a path, or at an arXiv id or link.

    Each stands alone, unless its words show that it follows on.
    """
    questions = [checked_question(question) for question in questions]  # before any is paid for
    inquiry = Inquiry(open_paper(services, source)[0])
    turns: list[Turn] = []
    for question in questions:
        earlier = turns if leans_on_earlier(question) else []
        answer, turn = ask_paper(services, inquiry, question, services.session(), earlier)
        turns.append(turn)
        yield answer
