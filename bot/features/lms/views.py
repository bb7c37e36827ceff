"""Canvas and Moodle: the form that takes their files, and what comes of it."""

from collections.abc import Iterator, Mapping, Sequence

from bot.features.lms.ids import LmsAction, LmsForm
from bot.lms.report import Report
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, context, message, notice, section, sections
from bot.slack.markup import bold, count, joined, md, short
from storage.records.classwork import Assignment

PROVISIONAL, FEEDBACK = "provisional", "feedback"
_THE_ZIP = "As the LMS downloads it. Send one of over 100 MB to me in a direct message."
MOST_LISTED = 30  # under one heading. The whole report then comes as a file.
_MOST_TO_CHOOSE_FROM = 1000  # a longer menu would not fit in a form
_IN_A_ROW, _MOST_COLUMNS, _IN_A_GROUP = 25, 200, 100


def form(assignment: Assignment, cost: str) -> Block:
    options = {FEEDBACK: "Send me the marked-up Word files too", PROVISIONAL: "Include work that is not approved"}
    return inputs.form(
        LmsForm.LMS,
        "Canvas or Moodle",
        "Send",
        section(
            md("{}: give the zip to bring work in, or the sheet alone to get it filled in.", bold(assignment.name))
        ),
        inputs.field("zip", "Zip of submissions", inputs.files(1), f"{_THE_ZIP} {cost}".strip()),
        inputs.field(
            "sheet",
            "Grade sheet",
            inputs.files(1),
            "Canvas's gradebook or rubric assessments, or Moodle's grading worksheet. With a zip it gives names and "
            "emails, and a student whose email is in Slack gets their review there.",
        ),
        inputs.field("options", "When grades go out", inputs.choices(options, kind="checkboxes")),
    )


def outside_slack(names: Mapping[str, str]) -> Block:
    """A field for choosing one of the students whom Slack's own menu lacks."""
    label, listed = "Or one who is not in Slack", list(names.items())
    if len(listed) > _MOST_TO_CHOOSE_FROM:
        return inputs.field("imported", label, inputs.text(limit=100), "Their name, or their number in the LMS.")
    groups = (inputs.choice(dict(listed[n : n + _IN_A_GROUP]))["options"] for n in range(0, len(listed), _IN_A_GROUP))
    labelled = [{"label": options[0]["text"], "options": options} for options in groups]
    menu = {"options": labelled[0]["options"]} if len(labelled) == 1 else {"option_groups": labelled}
    return inputs.field("imported", label, {"type": "static_select", **menu})


def progress(assignment: Assignment, doing: str, done: int, total: int) -> Message:
    return notice(md("{} the submissions for {}: {} of {}.", doing, bold(assignment.name), done, total))


def reviewed(assignment: Assignment, done: int, total: int) -> Message:
    rest = done < total and f"The other {total - done} failed or wait for a service: import the zip again to retry."
    said = md("I have reviewed {} of {} for {}. They are on your desk, in Home.", done, total, bold(assignment.name))
    return notice(joined(" ", [said, rest]))


def brought_in(assignment: Assignment) -> Message:
    return notice(
        md("Your teacher has brought in what you handed in for {}. I will review it here.", bold(assignment.name))
    )


def which_assignment(
    taught: Sequence[Assignment], courses: Mapping[str, str], essays: int, cost: str, request_id: str
) -> Message:
    """Ask which of the latest assignments a zip is for. Their courses are named if there are several."""
    if not taught:
        return notice("That zip is from Canvas or Moodle. Set its assignment with /assignment, and send it again.")
    several = len({assignment.course_id for assignment in taught}) > 1
    choices = (
        button(each.name + f" · {courses[each.course_id]}" * several, LmsAction.LMS_IMPORT, each.id, request_id)
        for each in taught[:_IN_A_ROW]
    )
    return notice(f"That zip has {count(essays, 'submission')}. Which assignment is it for? {cost}".strip(), *choices)


def which_column(question: str, headings: Mapping[str, str], *values: str) -> Message:
    choices = [button(heading, LmsAction.LMS_COLUMN, *values, number) for number, heading in headings.items()]
    rows = (actions(*choices[n : n + _IN_A_ROW]) for n in range(0, min(len(choices), _MOST_COLUMNS), _IN_A_ROW))
    return message(question, section(question), *rows)


def summary(report: Report) -> Message:
    return message(report.headline, section(report.headline), *_groups(report), *map(context, report.notes))


def is_cut(report: Report) -> bool:
    return len(str(report)) > 8000 or any(len(entries) > MOST_LISTED for entries in report.groups.values())


def _groups(report: Report) -> Iterator[Block | None]:
    for heading, entries in report.groups.items():
        more = len(entries) > MOST_LISTED and f"and {len(entries) - MOST_LISTED} more, in the file below"
        shown = [short(entry, 400) for entry in entries[:MOST_LISTED]]
        sentences = any(entry.endswith(".") for entry in shown)
        listed = [*(md("• {}", entry) for entry in shown), more] if sentences else [joined(" · ", [*shown, more])]
        yield from sections([bold(f"{heading} ({len(entries)})", 200), *listed])
