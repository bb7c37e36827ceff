"""The daily allowance of requests that each student has."""

from bot.services import Services
from storage.errors import Refused
from storage.records.messages import Request, charged_today


def charge_allowance(services: Services, request: Request, *, may_refuse: bool = True) -> None:
    """Count a request against its sender's daily allowance, once, or refuse it. A hand-in is only counted."""
    if may_refuse and not has_allowance(services, request):
        allowance = services.settings.daily_allowance
        raise Refused(
            f"You have used your allowance of {allowance} requests in 24 hours. Try again tomorrow. "
            "Work for an assignment is still taken."
        )
    if not request.charged:
        services.db.change(request, charged=True)


def has_allowance(services: Services, request: Request, *, to_hand_in: bool = False) -> bool:
    """Say whether the model may be used for a request. Teachers have no limit.

    Past the allowance only hand-ins are counted, so as much again is theirs alone, whatever else was sent.
    """
    if request.charged or request.owner in services.courses.every_teacher():
        return True
    return charged_today(services.db, request.owner) < services.settings.daily_allowance * (2 if to_hand_in else 1)
