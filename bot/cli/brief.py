"""`rubricate brief`."""

import textwrap
from typing import Annotated

import typer

from bot.cli.console import AsJson, open_services, print_json, scratch_thread, warn
from bot.cli.library import cited


def brief(
    question: Annotated[list[str], typer.Argument(help="What the brief should answer.")], as_json: AsJson = False
) -> None:
    """Answer a question from the library and the web, with a source for every sentence."""
    from graphs.brief import BriefContext, brief_of, build
    from graphs.gate import drive

    with open_services() as services, scratch_thread(services) as thread:
        context = BriefContext(services.research(services.asker()), services.policy)
        result = brief_of(drive(build(services.saver), thread, {"question": " ".join(question)}, context).state)
    if as_json:
        print_json(result.model_dump(mode="json", exclude={"rounds": {"__all__": {"draft"}}}))
        return
    for closed in result.rounds:
        warn(f"Round {closed.number}: scored {closed.score:.2f}, with {closed.bar:.2f} needed.")
        for issue in closed.issues:
            warn(f"  {issue.message}")
    # Quoted passages are shown once, under their sources.
    blocks = [] if result.quoted else [textwrap.fill(result.text, 100)]
    blocks += [cited(n, s.quote, s.source, s.page, s.url) for n, s in enumerate(result.sources, 1)]
    print("\n\n".join([*blocks, *result.notes]))
