"""The limit on one student's practice in a day."""

import math
import time

from bot.jobs.names import lane_of
from bot.slack.context import Bot
from bot.slack.markup import count
from storage.errors import Refused
from storage.records.messages import DAY, Request
from storage.records.spending import Practice, practice_today


def is_used_up(bot: Bot, student: str) -> bool:
    return len(practice_today(bot.db, lane_of(student))) >= bot.settings.daily_practice


def refusal(bot: Bot, request: Request) -> Refused:
    """The request is given back, so that trying in vain cannot use up the allowance that hand-ins need."""
    bot.db.change(request, charged=False)
    limit = bot.settings.daily_practice
    free_at = practice_today(bot.db, lane_of(request.owner))[-limit:][0].created + DAY
    return Refused(
        f"You have had {count(limit, 'practice review')} in 24 hours, which is the limit. You can practise again in "
        f"{count(math.ceil((free_at - time.time()) / 3600), 'hour')}. Work for an assignment is still taken."
    )


def use_one(bot: Bot, student: str, run_id: str) -> None:
    if not bot.people.teaches(student):
        bot.db.add(Practice(id=run_id, owner="", lane=lane_of(student)))


def give_back(bot: Bot, run_id: str) -> None:
    bot.db.delete(Practice, run_id)
