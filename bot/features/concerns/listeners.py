"""Saying that a concern has been followed up."""

from bot.features.concerns.delivery import may_read
from bot.features.concerns.ids import ConcernAction, ConcernJob
from bot.features.concerns.payloads import OnConcern
from bot.slack.markup import md, person
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.concerns import Concern


def register(router: Router) -> None:
    router.click(ConcernAction.FOLLOW_UP, _follow_up)


def _follow_up(act: Act) -> None:
    concern = act.bot.db.get(Concern, act.values[0])
    is_just_told = may_read(act.bot, concern, act.user) and act.bot.poster.find(f"{concern.id}:card:{act.user}")
    if act.user not in concern.cards and not is_just_told:
        raise Refused("Only someone who was told of this can do that.")
    if concern.followed_up_by:
        raise Refused(md("{} has already followed this up.", person(concern.followed_up_by)))
    act.enqueue(ConcernJob.FOLLOW_UP, OnConcern(concern=concern.id))
