"""What `rubricate doctor` checks. Only `live` posts to Slack."""

from collections.abc import Iterator

from bot.doctor import classes, local, model, slack, web
from bot.doctor.finding import Finding
from bot.settings import Settings


def examine(settings: Settings) -> Iterator[Finding]:
    for area in (local, slack, model, web, classes):
        yield from area.examine(settings)
