"""Students' commands as buttons, since members from another organisation have no slash commands."""

import re

from bot.features.intake.ids import IntakeAction
from bot.slack.blocks import Block, actions, button

_TYPED = re.compile(r"/?(essay|paper|library|brief)\s+(\S.{0,999})", re.IGNORECASE)
_USUAL = {
    "Send an essay": ("/essay", ""),
    "Map a paper": ("/paper", ""),
    "List the readings": ("/library", "list"),
    "Get my data": ("/essay", "export"),
    "Delete my work": ("/essay", "forget"),
}


def usual() -> Block | None:
    """Return a button for each of the commands that students use most."""
    return actions(*(button(label, IntakeAction.COMMAND, *command) for label, command in _USUAL.items()))


def typed(text: str) -> Block | None:
    """Return a button for a message that reads like a command. It may be only talk, so it is not run unasked."""
    if not (match := _TYPED.fullmatch(" ".join(text.split()))):
        return None
    name, rest = f"/{match[1].lower()}", match[2]
    return actions(button(f"Run {name} {rest}", IntakeAction.COMMAND, name, rest, style="primary"))
