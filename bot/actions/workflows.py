"""Each workflow put together once, for Slack, the command line, the Python API and the benchmarks alike."""

from typing import TYPE_CHECKING

from langgraph.checkpoint.memory import InMemorySaver

from bot.actions.workflow import Workflow, side_by_side
from bot.services import TERMINAL, Services
from graphs.facts import Research
from storage.documents import Document
from storage.records.classwork import Assignment, MarkedEssay

if TYPE_CHECKING:  # each workflow is imported on use, so that a command loads only its own
    from graphs.essay.state import Earlier, Submission
    from graphs.review import Review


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
