"""A paper's digest in words, for every surface."""

import textwrap
from collections.abc import Iterator, Sequence

from graphs.paper.result import Point, Role

ROLES: dict[Role, str] = {
    "question": "Question",
    "method": "Method",
    "finding": "Findings",
    "limitation": "Limitations",
}
NO_DIGEST = "I found no sentence here that states a study's question, method or findings."


def with_page(point: Point) -> str:
    return f"{point.text} (p. {point.page})"


def by_role(digest: Sequence[Point]) -> Iterator[tuple[str, list[Point]]]:
    """Without the roles that the paper lacks."""
    for role, label in ROLES.items():
        if points := [point for point in digest if point.role == role]:
            yield label, points


def digest_lines(digest: Sequence[Point]) -> Iterator[str]:
    for label, points in by_role(digest):
        yield f"\n{label}"
        yield from (textwrap.fill(with_page(p), 100, initial_indent="  - ", subsequent_indent="    ") for p in points)
    yield "" if digest else NO_DIGEST
