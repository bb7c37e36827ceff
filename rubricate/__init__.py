"""Rubricate from Python: reviews, papers, answers and briefs, as the commands give them. See docs/api.md."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from storage.errors import Refused, RubricateError

if TYPE_CHECKING:  # the rest is imported on use, so that importing this costs nothing
    from bot.services import Services
    from graphs.brief.result import Brief
    from graphs.matrix.result import Row
    from graphs.paper.answers import Answer
    from graphs.paper.result import Paper
    from graphs.review import Review

__all__ = ["Refused", "RubricateError", "ask", "brief", "connect", "matrix", "paper", "review"]

_Path = str | os.PathLike[str]


def connect() -> AbstractContextManager["Services"]:
    """Open the data folder and the clients that the settings name, to pass to many calls as `services`."""
    import bot.services
    from bot.settings import load_settings

    return bot.services.connect(load_settings())


def review(
    file: _Path | None = None,
    *,
    text: str | None = None,
    rubric: _Path | None = None,
    rubric_title: str | None = None,
    question: str = "",
    assignment: str | None = None,
    course: str | None = None,
    services: "Services | None" = None,
) -> "Review":
    """Review the essay in `file`, or in `text`. `rubric` is a file, or a built-in one's name. Raises `Refused`."""
    from bot.actions.look_up_sources import with_sources_looked_up
    from bot.actions.review_essay import review_essay
    from bot.actions.review_file import review_file, terms_from_options
    from bot.services import TERMINAL
    from storage.documents import ESSAY, from_text

    if (file is None) == (text is None):
        raise TypeError("review() takes either a file or text=.")
    with _opened(services) as opened:
        terms = terms_from_options(opened, os.fspath(rubric or ""), rubric_title, question, assignment, course, _warn)
        if file is not None:
            essay, result = review_file(opened, os.fspath(file), terms, _warn)
        else:
            ESSAY.check(essay := from_text(text or ""))
            result = review_essay(opened, essay, terms, opened.session())
        return with_sources_looked_up(opened, essay, result, TERMINAL)


def paper(source: _Path, *, services: "Services | None" = None) -> "Paper":
    """Return the digest and knowledge graph of a paper: a file, or an arXiv id or link. Raises `Refused`."""
    from bot.actions.map_paper import map_paper
    from bot.actions.read_paper import open_paper

    with _opened(services) as opened:
        return map_paper(opened, *open_paper(opened, os.fspath(source)))


def ask(source: _Path, *questions: str, services: "Services | None" = None) -> list["Answer"]:
    """Return the passages of a paper that answer each question. Raises `Refused`."""
    from bot.actions.ask_paper import answers_from

    with _opened(services) as opened:
        return list(answers_from(opened, os.fspath(source), questions))


def matrix(*sources: _Path, ask: str | Sequence[str] = (), services: "Services | None" = None) -> list["Row"]:
    """Return a row of a literature matrix for each paper. One that cannot be read has an `error`, and no cells."""
    from bot.actions.fill_matrix import fill_matrix, listed

    with _opened(services) as opened:
        papers = listed(opened, [os.fspath(source) for source in sources])
        return list(fill_matrix(opened, papers, [ask] if isinstance(ask, str) else ask))


def brief(question: str, *, course: str | None = None, services: "Services | None" = None) -> "Brief":
    """Answer a question from the library and the web, with a source for every sentence."""
    from bot.actions.write_brief import write_brief

    with _opened(services) as opened:
        return write_brief(opened.within(course), question)


def _opened(services: "Services | None") -> AbstractContextManager["Services"]:
    return nullcontext(services) if services else connect()


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
