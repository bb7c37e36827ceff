"""One file for each Slack surface. A listener checks the sender, then opens a form or enqueues, and acknowledges."""

from bot.listeners import (
    assignments,
    cases,
    concerns,
    courses,
    desk,
    essays,
    events,
    library,
    lms,
    marking,
    overlap,
    papers,
)
from bot.listeners.router import Router


def register(router: Router) -> None:
    for surface in (
        events,
        essays,
        cases,
        marking,
        assignments,
        concerns,
        courses,
        desk,
        overlap,
        lms,
        library,
        papers,
    ):
        surface.register(router)
