"""The daily allowance of requests that each student has."""

from bot.services import Services
from storage.errors import Refused
from storage.records.messages import Request, charged_today


def charge_allowance(services: Services, request: Request) -> None:
    """Count a request against its sender's daily allowance, once, or refuse it. Teachers have no limit."""
    if request.charged or request.owner in services.courses.every_teacher():
        return
    if charged_today(services.db, request.owner) >= (allowance := services.settings.daily_allowance):
        raise Refused(f"You have used your allowance of {allowance} requests in 24 hours. Try again tomorrow.")
    services.db.change(request, charged=True)


def has_allowance(services: Services, request: Request) -> bool:
    """Say whether `charge_allowance` would let this request through."""
    if request.charged or request.owner in services.courses.every_teacher():
        return True
    return charged_today(services.db, request.owner) < services.settings.daily_allowance
