"""`rubricate ask`."""

import textwrap
from typing import Annotated

import typer

from bot.cli.console import AsJson, open_services, print_json
from bot.cli.library import cited


def ask(
    source: Annotated[str, typer.Argument(help="A paper: a file, or an arXiv id or link.", metavar="FILE")],
    questions: Annotated[list[str], typer.Argument(help="Each in its own quotation marks.", metavar="QUESTION...")],
    as_json: AsJson = False,
) -> None:
    """Find the passages of a paper that answer each question, best first."""
    from bot.actions.ask_paper import answers_from
    from bot.reports.digests import NEAREST

    if all(len(question.split()) == 1 for question in questions) and not any(q.endswith("?") for q in questions[:-1]):
        questions = [" ".join(questions)]  # one question, typed without quotation marks
    with open_services() as services:
        for answer in answers_from(services, source, questions):
            if as_json:
                print_json(answer.model_dump(mode="json"))
            else:
                lead = (answer.question, answer.answer or NEAREST, answer.left_open)
                said = [textwrap.fill(line, 100) for line in lead if line]
                passages = [cited(n, p.whole, "", p.page, "") for n, p in enumerate(answer.passages, 1)]
                print("\n\n".join([*said, *passages, *answer.notes]), end="\n\n", flush=True)
