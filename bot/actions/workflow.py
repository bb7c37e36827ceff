"""A graph put together with its inputs, so that Slack, the command line and the API run it alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from bot.services import Services
from graphs.gate import Decision, Outcome, drive
from storage.checkpoints import Saver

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
        """Run the graph from its last checkpoint to its end or its next pause."""
        outcome = drive(graph, thread, self.inputs, self.context, decision, on_node)
        return self.result_of(outcome), outcome

    def result(self, saver: Saver, thread: str) -> _Result:
        """Run the graph for a caller who waits, and who has no teacher to answer a pause."""
        return self.advance(import_module(f"graphs.{self.kind}.graph").build(saver), thread)[0]

    def run_once(self) -> _Result:
        """Run the graph and store no checkpoint, since nobody will come back to it."""
        return self.result(InMemorySaver(), "once")


def side_by_side(services: Services, work: Callable[[_In], _Out], items: Sequence[_In]) -> Iterator[_Out]:
    """Yield each item's result in order, working on as many at once as the model takes.

    The first goes alone, or every thread would load the word lists.
    """
    yield from map(work, items[:1])
    with ThreadPoolExecutor(services.settings.model_concurrency if services.model else 1) as pool:
        yield from pool.map(work, items[1:])
