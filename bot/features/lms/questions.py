"""Asking a teacher what an LMS's files leave open, and reading their answers."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from bot.classroom.lateness import HOW_TO_COUNT, MOST_DAYS
from bot.features.lms.ids import LmsAction, LmsForm
from bot.lms.questions import Answers, Questions
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, context, message, notice, sections

_IN_A_MENU = 100
_MOST_DAYS_ASKED, _MOST_GROUPS_ASKED = 60, 12  # in one form. The sheet is then filled again, and the rest are asked.
_DAYS, _GROUP, _NEW = "days {}", "group {}", "new {}"
_LATER = "Leave empty what you do not know yet, and I will ask again."


def asking(questions: Questions, *values: str) -> Message:
    """Return the open questions or, when there are none, a way to change the groups."""
    if not (asked := [question for question, _ in questions.asked()]):
        return notice("Each group's members have its mark.", button("Change the groups", LmsAction.LMS_ANSWER, *values))
    then = "Nothing is imported until you answer." if questions.namesakes else "I will then fill in the sheet again."
    answer = button("Answer", LmsAction.LMS_ANSWER, *values, style="primary")
    return message(asked[0], *sections(asked, "\n\n"), context(then), actions(answer))


def answers_form(questions: Questions) -> Block:
    submit = "Import" if questions.namesakes else "Fill it in again"
    return inputs.form(LmsForm.LMS_ANSWERS, "Canvas or Moodle", submit, *_fields(questions))


def answers_in(given: Mapping[str, Any], questions: Questions, earlier: Answers) -> Answers:
    """Return a form's answers. Of the `earlier` ones, only that which is stored nowhere else is kept."""
    days = {number: given.get(_DAYS.format(number)) for number in questions.days_late}
    groups = {number: given.get(_GROUP.format(number)) for number in questions.groups}
    typed = {n: re.findall(r"\d+", each) if isinstance(each, str) else each for n, each in groups.items() if each}
    return Answers(
        same_people=bool(questions.namesakes),
        new_people=[number for name, chosen in given.items() if name.startswith(_NEW.format("")) for number in chosen],
        days_late={number: int(each) for number, each in days.items() if each is not None},
        without_penalty=earlier.without_penalty or bool(given.get("without_penalty")),
        groups={number: [each for each in members if each != number] for number, members in typed.items()},
    )


def _fields(questions: Questions) -> Iterator[Block | None]:
    namesakes = list(questions.namesakes.items())
    for first in range(0, len(namesakes), _IN_A_MENU):
        menu = inputs.choices(dict(namesakes[first : first + _IN_A_MENU]))
        hint = "Leave this empty if each is the person of that name in your earlier assignments."
        yield inputs.field(_NEW.format(first), "Who is someone new?", menu, hint)
    yield context((questions.days_late or questions.groups) and _LATER)
    for number, name in islice(questions.days_late.items(), _MOST_DAYS_ASKED):
        days = inputs.number(None, 0, MOST_DAYS, whole=True)
        yield inputs.field(_DAYS.format(number), f"Days late: {name}", days, HOW_TO_COUNT)
    if questions.penalised:
        box = inputs.choices({"yes": "Send their points without the penalty"}, kind="checkboxes")
        yield inputs.field("without_penalty", "Late work", box, "Or fill in the gradebook, which takes the total.")
    open_first = sorted(questions.groups.items(), key=lambda group: group[1].members is not None)
    for number, group in open_first[:_MOST_GROUPS_ASKED]:
        label, chosen = f"Who else is in {group.label}?", [number] if group.members == [] else group.members or []
        if len(questions.without_work) < _IN_A_MENU:
            menu = inputs.choices({number: "Nobody else", **questions.without_work}, chosen)
            yield inputs.field(_GROUP.format(number), label, menu)
        else:
            hint = f"Their IDs in the sheet, with commas between. For nobody else, type {number}."
            yield inputs.field(_GROUP.format(number), label, inputs.text(", ".join(chosen)), hint)
