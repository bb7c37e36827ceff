"""`rubricate brief`."""

import textwrap
from typing import Annotated

import typer

from bot.cli.console import AsJson, InCourse, open_course, print_json, warn
from bot.cli.library import cited


def brief(
    question: Annotated[list[str], typer.Argument(help="What the brief should answer.")],
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Answer a question from the library and the web, with a source for every sentence."""
    from bot.actions.write_brief import write_brief

    with open_course(course) as services:
        result = write_brief(services, " ".join(question))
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
