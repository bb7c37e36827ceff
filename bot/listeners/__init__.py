"""One file for each Slack surface. A listener checks the sender, then opens a form or enqueues, and acknowledges."""

from bot.listeners import assignments, cases, desk, essays, events, library, papers
from bot.listeners.router import Router


def register(router: Router) -> None:
    for surface in (events, essays, cases, assignments, desk, library, papers):
        surface.register(router)
