"""`rubricate brief`."""

import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import AsJson, InCourse, open_services, print_json, scratch_thread, warn
from bot.cli.library import cited

if TYPE_CHECKING:
    from bot.services import Services
    from graphs.brief import Brief


def brief(
    question: Annotated[list[str], typer.Argument(help="What the brief should answer.")],
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Answer a question from the library and the web, with a source for every sentence."""
    with open_services(course) as services:
        result = brief_on(services, " ".join(question))
    if as_json:
        print_json(result.model_dump(mode="json", exclude={"rounds": {"__all__": {"draft"}}}))
        return
    for closed in result.rounds:
        warn(f"Round {closed.number}: scored {closed.score:.2f}, with {closed.bar:.2f} needed.")
        for issue in closed.issues:
            warn(f"  {issue.message}")
    # Quoted passages are shown once, under their sources.
    blocks = [textwrap.fill(part, 100) for part in (result.left_open if result.quoted else result.text).split("\n\n")]
    blocks += [cited(n, s.quote, s.source, s.page, s.url) for n, s in enumerate(result.sources, 1)]
    print("\n\n".join(filter(None, [*blocks, *result.notes])))


def brief_on(services: "Services", question: str) -> "Brief":
    from bot.actions import workflows

    with scratch_thread(services) as thread:
        return workflows.brief(services, question, services.research(services.session())).result(services.saver, thread)
