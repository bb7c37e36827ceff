"""The limit on one student's practice reviews in a day."""

import math

from bot.services import Services
from storage import clock
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.messages import DAY, Request
from storage.records.spending import Practice, practice_today


def is_used_up(services: Services, student: str) -> bool:
    """Say whether a student has had all of today's practice reviews."""
    return len(practice_today(services.db, digest(student))) >= services.settings.daily_practice


def require_one_left(services: Services, request: Request) -> None:
    """Refuse a request for practice past the limit.

    The request is given back, so that trying in vain cannot use up the allowance that hand-ins need.
    """
    if not is_used_up(services, request.owner):
        return
    services.db.change(request, charged=False)
    limit = services.settings.daily_practice
    free_at = practice_today(services.db, digest(request.owner))[-limit:][0].created + DAY
    hours = math.ceil((free_at - clock.now()) / 3600)
    raise Refused(
        f"You have had {limit} practice review{'' if limit == 1 else 's'} in 24 hours, which is the limit. You can "
        f"practise again in {hours} hour{'' if hours == 1 else 's'}. Work for an assignment is still taken."
    )


def use_one(services: Services, student: str, run_id: str) -> None:
    """Count a run as practice, once. The count names nobody, so it outlasts a request to be forgotten."""
    if student not in services.courses.every_teacher():
        services.db.add(Practice(id=run_id, owner="", lane=digest(student)))


def give_back(db: Database, run_id: str) -> None:
    """Stop counting a run as practice."""
    db.delete(Practice, run_id)
