"""A paper's digest in words, for every surface."""

import textwrap
from collections.abc import Iterator, Sequence

from graphs.paper.result import Point, Role

NEAREST = "These passages come nearest, the best first."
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
    """Yield the digest under its headings. A whole abstract stays in its order, whatever its sentences' roles."""
    if any(point.role == "abstract" for point in digest):
        end = max(at for at, point in enumerate(digest, 1) if point.role != "limitation")
        yield "Abstract", list(digest[:end])
        digest = digest[end:]
    for role, label in ROLES.items():
        if points := [point for point in digest if point.role == role]:
            yield label, points


def digest_lines(digest: Sequence[Point]) -> Iterator[str]:
    for label, points in by_role(digest):
        yield f"\n{label}"
        yield from (textwrap.fill(with_page(p), 100, initial_indent="  - ", subsequent_indent="    ") for p in points)
    yield "" if digest else NO_DIGEST
