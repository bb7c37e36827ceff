"""Short ways to write Block Kit."""


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **details):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **details}}


def button(label, **details):
    return {"type": "button", "text": plain(label), "action_id": label.lower(), "value": label.lower(), **details}


def actions(*elements):
    return {"type": "actions", "elements": list(elements)}


def options(*labels):
    return [{"text": plain(label), "value": label.lower()} for label in labels]


def select(id, *labels):
    return {"type": "static_select", "action_id": id, "placeholder": plain("Pick"), "options": options(*labels)}


def field(label, kind, optional=True, **details):
    element = {"type": kind, "action_id": label.lower(), **details}
    return {"type": "input", "block_id": label.lower(), "label": plain(label), "optional": optional, "element": element}


def modal(title, *blocks, **details):
    return {"type": "modal", "title": plain(title), "blocks": list(blocks), **details}


FORM = modal(
    "Every input",
    field("Title", "plain_text_input", optional=False),
    field("Notes", "plain_text_input", multiline=True, initial_value="As before"),
    field("Mark", "number_input", is_decimal_allowed=True, min_value="0", max_value="5"),
    field("Essay", "file_input", max_files=1),
    field("Colour", "static_select", options=options("Red", "Blue")),
    field("Size", "radio_buttons", options=options("Small", "Large"), initial_option=options("Small")[0]),
    field("Extras", "checkboxes", options=options("Facts", "Logic")),
    field("Day", "datepicker"),
    field("Hour", "timepicker"),
    field("Due", "datetimepicker"),
    field("Who", "users_select"),
    field("Group", "multi_users_select"),
    field("Where", "conversations_select"),
    field("Places", "multi_conversations_select"),
    submit=plain("Send"),
    callback_id="form",
)
