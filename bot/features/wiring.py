"""Connects every feature's listeners to the router."""

from bot.features.assignments import listeners as assignments
from bot.features.concerns import listeners as concerns
from bot.features.courses import listeners as courses
from bot.features.home import shared_wording_listeners
from bot.features.intake import events
from bot.features.intake import listeners as essays
from bot.features.library import listeners as library
from bot.features.lms import listeners as lms
from bot.features.marking import form_listeners, student_listeners
from bot.features.marking import listeners as cases
from bot.features.papers import listeners as papers
from bot.slack.router import Router


def register(router: Router) -> None:
    for surface in (
        events,
        essays,
        cases,
        form_listeners,
        assignments,
        concerns,
        courses,
        student_listeners,
        shared_wording_listeners,
        lms,
        library,
        papers,
    ):
        surface.register(router)
