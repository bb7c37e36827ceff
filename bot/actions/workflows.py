"""Each workflow put together once, for Slack, the command line, the Python API and the benchmarks alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from bot.services import TERMINAL, Services
from graphs.clients.model import ModelSession
from graphs.facts import Research
from graphs.gate import Decision, Outcome, drive
from storage.checkpoints import Saver
from storage.documents import Document
from storage.records.classwork import Assignment, MarkedEssay

if TYPE_CHECKING:  # each workflow is imported on use, so that a command loads only its own
    from graphs.brief import Brief
    from graphs.essay.state import Earlier, Submission
    from graphs.paper import Paper
    from graphs.paper.questions import Answer, Inquiry
    from graphs.review import Review

_Result = TypeVar("_Result", bound=BaseModel, covariant=True)
_In = TypeVar("_In")
_Out = TypeVar("_Out")


@dataclass(frozen=True)
class Workflow(Generic[_Result]):
    """One piece of work, ready to run: its graph's inputs and context, and how to read what comes out."""

    kind: str
    inputs: Mapping[str, Any]
    context: object
    result_of: Callable[[Outcome], _Result]

    def advance(
        self,
        graph: CompiledStateGraph[Any, Any, Any, Any],
        thread: str,
        decision: Decision | None = None,
        on_node: Callable[[str, Any], None] = lambda name, update: None,
    ) -> tuple[_Result, Outcome]:
        """To its end or its next pause."""
        outcome = drive(graph, thread, self.inputs, self.context, decision, on_node)
        return self.result_of(outcome), outcome

    def result(self, saver: Saver, thread: str) -> _Result:
        """For a caller who waits, and has no teacher to answer a pause."""
        return self.advance(import_module(f"graphs.{self.kind}.graph").build(saver), thread)[0]


def review(
    services: Services,
    submission: "Submission",
    research: Research,
    earlier: "Earlier | None" = None,
    guidance: str = "",
) -> "Workflow[Review]":
    from graphs.essay.result import review_of
    from graphs.essay.state import EssayContext

    context = EssayContext(research, services.policy, earlier, looks_up=services.registry is not None)
    inputs = {"submission": submission.model_dump(), "guidance": guidance}
    return Workflow("essay", inputs, context, lambda end: review_of(end.state, context, end.paused))


def looked_up(services: Services, essay: Document, result: "Review") -> "Review":
    """With what Crossref says of its sources, for a caller who waits."""
    from graphs.citations.look_ups import look_up, with_look_ups

    if services.registry is None:
        return result
    return with_look_ups(result, essay, services.db, look_up(essay, services.registry, services.db, TERMINAL))


def unattended_review(services: Services, submission: "Submission", research: Research) -> "Review":
    """A review that nobody will come back to, so it leaves no checkpoint."""
    return review(services, submission, research).result(InMemorySaver(), "unattended")


def score_examples(services: Services, assignment: Assignment) -> None:
    """Have the model review the marked essays that it has not scored: imported ones, or all after it has changed."""
    from bot.classroom.assignment_settings import rubric_of, settings_of, submission_for
    from graphs.marking.examples import add_scores, marker_of, unscored

    def score(example: MarkedEssay) -> None:
        research = services.research(
            services.session(example.owner, assignment_id=assignment.id), settings_of(assignment).readings
        )
        result = unattended_review(services, submission_for(assignment, example.document_id), research)
        add_scores(services.db, example.id, assignment.id, result)

    waiting = unscored(services.db, rubric_of(assignment), assignment.id, marker_of(services.model))
    list(side_by_side(services, score, waiting))


def side_by_side(services: Services, work: Callable[[_In], _Out], items: Sequence[_In]) -> Iterator[_Out]:
    """As many at once as the model takes. The first goes alone, or every thread would load the word lists."""
    yield from map(work, items[:1])
    with ThreadPoolExecutor(services.settings.model_concurrency if services.model else 1) as pool:
        yield from pool.map(work, items[1:])


def paper(services: Services, document_id: str, session: ModelSession) -> "Workflow[Paper]":
    from graphs.paper import PaperContext, paper_of

    context = PaperContext(session, services.settings.paper)
    return Workflow("paper", {"document_id": document_id}, context, lambda end: paper_of(end.state, services.db))


def brief(services: Services, question: str, research: Research) -> "Workflow[Brief]":
    from graphs.brief import BriefContext, brief_of

    context = BriefContext(research, services.policy)
    return Workflow("brief", {"question": question}, context, lambda end: brief_of(end.state))


def answer(services: Services, inquiry: "Inquiry", question: str, session: ModelSession) -> "Answer":
    """From one paper alone. Someone is waiting, so a model gets one revision and no teacher."""
    from graphs.brief import BriefContext, brief_of
    from graphs.brief.writer import checked

    question = checked(question)
    if session.model is None:
        return inquiry.answer(question)
    policy = services.policy.model_copy(update={"teacher": False, "revisions": min(services.policy.revisions, 1)})
    context = BriefContext(services.research(session), policy, inquiry.evidence(question))
    inputs = {"question": question, "guidance": "Answer in three sentences at most."}
    written = Workflow("brief", inputs, context, lambda end: brief_of(end.state)).result(InMemorySaver(), "answer")
    return inquiry.answer(question, written)
