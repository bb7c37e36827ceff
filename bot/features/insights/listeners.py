"""Asking what to reteach, and opening a theme to its students."""

from sqlalchemy import select

from bot.features.insights import views
from bot.features.insights.ids import InsightsAction, InsightsJob
from bot.features.insights.payloads import Reteach
from bot.slack.blocks import Message, notice
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.messages import Request


def register(router: Router) -> None:
    router.click(InsightsAction.RETEACH, _ask)
    router.click(InsightsAction.OPEN_THEME, _open_theme)


def _ask(act: Act) -> Message:
    assignment_id, section = act.values
    act.enqueue(InsightsJob.RETEACH, Reteach(assignment=act.taught(assignment_id).id, section=section), by_dm=True)
    return notice("I am reading the class's reviews. What to reteach will be in your messages from me.")


def _open_theme(act: Act) -> None:
    request_id, number = act.values
    if (request := act.bot.db.find(Request, request_id)) is None:
        raise Refused("Some of this work has since been deleted. Choose What to reteach on Home again.")
    sent = Reteach.of(request)
    act.taught(sent.assignment)
    theme = sent.themes[int(number)]
    act.open(views.students_of(theme, act.bot.db.all(select(Draft).where(Draft.id.in_(theme.notes)))))
