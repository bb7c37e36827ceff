"""The last changes to whatever is sent to Slack: the names of students who are not in it, and of the commands."""

import re
from collections.abc import Callable
from typing import Any

from sqlalchemy import select

from bot.manifest import prefixed
from bot.slack.markup import clip, short
from storage.records import Database
from storage.records.courses import NOT_IN_SLACK
from storage.records.messages import Person

_MENTION = re.compile(rf"<@({NOT_IN_SLACK}\w+)\|\.+>")  # nobody's own text can hold one, as its “<” is escaped


def named(db: Database, command_prefix: str, payload: Any) -> Any:
    """Return a payload with its students and its commands named as this workspace knows them."""
    payload = _with_students_named(db, payload)
    return _with_commands_prefixed(payload, command_prefix) if command_prefix else payload


def _with_commands_prefixed(value: Any, prefix: str) -> Any:
    """Change only the words that are shown, and no button's value or field's contents."""
    if isinstance(value, dict):
        return {
            key: _with_commands_prefixed(item, prefix) if key == "text" or not isinstance(item, str) else item
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_with_commands_prefixed(item, prefix) for item in value]
    return prefixed(value, prefix) if isinstance(value, str) else value


def _with_students_named(db: Database, payload: Any) -> Any:
    """Put a name in place of each mention of a student who is not in Slack, which could not show it.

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
