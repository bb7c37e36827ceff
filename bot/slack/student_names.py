"""Names the students who are not in Slack, which cannot show a mention of them."""

import re
from collections.abc import Callable
from typing import Any

from sqlalchemy import select

from bot.slack.markup import clip, short
from storage.records import Database
from storage.records.courses import NOT_IN_SLACK
from storage.records.messages import Person

_MENTION = re.compile(rf"<@({NOT_IN_SLACK}\w+)\|\.+>")  # nobody's own text can hold one, as its “<” is escaped


def named(db: Database, payload: Any) -> Any:
    """Put a name in place of each such mention.

    A name takes no more room than its mention did, so what fitted still fits.
    """
    if not (students := set(_MENTION.findall(repr(payload)))):
        return payload
    names = {person.id: person.name for person in db.all(select(Person).where(Person.id.in_(students)))}

    def name(mention: re.Match[str]) -> str:
        plain = short(names.get(mention[1], "A student").replace("`", "'"), 100)
        return f"`{clip(plain, len(mention[0]) - 2)}`"

    return _each_text(payload, lambda text: _MENTION.sub(name, text))


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
