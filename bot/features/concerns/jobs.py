"""Closing a concern that a person has followed up."""

from bot.actions.raise_concern import delete_if_forgotten
from bot.features.concerns.delivery import update_cards
from bot.features.concerns.ids import ConcernJob
from bot.features.concerns.payloads import OnConcern
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.slack.context import Bot, Handlers
from storage.records.concerns import Concern, close_concern


def follow_up(bot: Bot, job: Job) -> list[Job]:
    """Close a concern for everyone who was told of it."""
    request = bot.request(job)
    if bot.db.find(Concern, concern_id := OnConcern.of(request).concern):
        concern = close_concern(bot.db, concern_id, request.owner)
        update_cards(bot, concern)
        delete_if_forgotten(bot.db, concern)
    return [refresh_home(bot.db, request.owner)]


HANDLERS: Handlers = {ConcernJob.FOLLOW_UP: follow_up}
