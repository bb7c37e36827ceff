"""Turns what a person enters into a view's state, with the checks that Slack makes before the app sees it."""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.sandbox.limits import options_of
from bot.sandbox.slack_objects import Json, SlackError, View, controls
from bot.sandbox.workspace import Workspace

# For each kind of control, the field that holds its value. Its first value is in the matching `initial_` field.
VALUE_FIELD = {
    "plain_text_input": "value",
    "number_input": "value",
    "url_text_input": "value",
    "email_text_input": "value",
    "file_input": "files",
    "static_select": "selected_option",
    "radio_buttons": "selected_option",
    "overflow": "selected_option",
    "multi_static_select": "selected_options",
    "checkboxes": "selected_options",
    "datepicker": "selected_date",
    "timepicker": "selected_time",
    "datetimepicker": "selected_date_time",
    "users_select": "selected_user",
    "multi_users_select": "selected_users",
    "channels_select": "selected_channel",
    "conversations_select": "selected_conversation",
    "multi_conversations_select": "selected_conversations",
}


class Invalid(SlackError):
    """An entry that Slack's own form would not let through."""


def fill(workspace: Workspace, view: View, entries: Json) -> tuple[Json, dict[str, str]]:
    """Returns the view's `state.values`, and the errors by block id. An input with no entry keeps its first value."""
    values: Json = {}
    errors = {}
    for block, element in controls(view.blocks):
        id = block["block_id"]
        if field := VALUE_FIELD.get(element["type"]):
            initial = element.get("initial_" + field.removeprefix("selected_"), [] if field.endswith("s") else None)
            state = {"type": element["type"], field: initial}
            try:
                if id in entries:
                    state = enter(workspace, view.user, element, entries[id])
                if block["type"] == "input" and not block.get("optional") and state[field] in (None, "", []):
                    raise Invalid("Please complete this required field.")
            except Invalid as error:
                errors[id] = str(error)
            values.setdefault(id, {})[element["action_id"]] = state
    return values, errors


def enter(workspace: Workspace, user: str, element: Json, entry: Any) -> Json:
    """Returns one control's state. An option is named by its value or its label, and a file is a name and bytes."""
    kind = element["type"]
    field = VALUE_FIELD[kind]
    value: Any
    if entry in (None, "", []):
        value = [] if field.endswith("s") else None
    elif kind == "file_input":
        value = _files(workspace, user, element, [entry] if isinstance(entry[0], str) else entry)
    elif field.endswith("s"):
        entries = [entry] if isinstance(entry, str) else entry
        value = [_option(element, one) if field == "selected_options" else one for one in entries]
    elif field == "selected_option":
        value = _option(element, entry)
    elif kind == "datetimepicker":
        value = entry if isinstance(entry, int) else _moment(str(entry), workspace.users[user].tz)
    elif kind == "number_input":
        value = _number(element, str(entry))
    elif kind == "plain_text_input":
        value = _text(element, str(entry))
    else:
        value = str(entry)
    return {"type": kind, field: value}


def _option(element: Json, entry: object) -> Json:
    options = options_of(element)
    named = [o for o in options if o["value"] == str(entry)] or [o for o in options if o["text"]["text"] == str(entry)]
    if not named:
        raise Invalid(f"Choose one of: {', '.join(option['text']['text'] for option in options)}.")
    return named[0]


def _files(workspace: Workspace, user: str, element: Json, uploads: Any) -> list[Json]:
    if len(uploads) > (most := element.get("max_files", 10)):
        raise Invalid(f"Attach no more than {most}.")
    files = [workspace.add_file(user, name, data) for name, data in uploads]
    if (kinds := element.get("filetypes")) and any(
        file.suffix not in kinds and file.as_json()["filetype"] not in kinds for file in files
    ):
        raise Invalid(f"Attach one of these kinds of file: {', '.join(kinds)}.")
    return [file.as_json() for file in files]


def _moment(entry: str, tz: str) -> int:
    """Returns a date and time as seconds since 1970. One with no zone is in the person's own."""
    try:
        moment = datetime.fromisoformat(entry)
    except ValueError:
        raise Invalid("Enter a date and a time.") from None
    return int(moment.replace(tzinfo=moment.tzinfo or ZoneInfo(tz)).timestamp())


def _number(element: Json, entry: str) -> str:
    decimal = element["is_decimal_allowed"]
    if not re.fullmatch(r"-?\d*\.?\d+" if decimal else r"-?\d+", entry):
        raise Invalid("Enter a number." if decimal else "Enter a whole number.")
    if float(entry) < float(element.get("min_value", "-inf")):
        raise Invalid(f"Enter {element['min_value']} or more.")
    if float(entry) > float(element.get("max_value", "inf")):
        raise Invalid(f"Enter {element['max_value']} or less.")
    return entry


def _text(element: Json, entry: str) -> str:
    least, most = element.get("min_length", 0), element.get("max_length", 3000)
    if not least <= len(entry) <= most:
        raise Invalid(f"Enter {least} to {most} characters.")
    return entry
