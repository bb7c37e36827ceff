"""The form in which a teacher ties each criterion to a writing trait, or to none."""

from collections.abc import Mapping

from bot.features.assignments.ids import AssignmentForm
from bot.slack import inputs
from bot.slack.blocks import Block, context
from graphs.marking.outlook import TRAIT_NAMES
from graphs.rubrics import Rubric

_UNTIED = "none"
_OPTIONS = {_UNTIED: "Not measured: it needs a reader"} | {str(t): n.capitalize() for t, n in TRAIT_NAMES.items()}


def ties_form(rubric: Rubric) -> Block:
    """Return the form that ties criteria to measures. Each field is named by its criterion's place in the rubric."""
    return inputs.form(
        AssignmentForm.TIES,
        "Change what is measured",
        "Preview",
        context("I can measure a criterion that is about language. One about ideas needs you, or a language model."),
        *(
            inputs.field(str(number), c.name, inputs.choice(_OPTIONS, c.trait or _UNTIED), required=True)
            for number, c in enumerate(rubric.criteria)
            if not c.teacher_only
        ),
    )


def as_tied(rubric: Rubric, entries: Mapping[str, str]) -> Rubric:
    traits = {int(number): trait if trait in TRAIT_NAMES else None for number, trait in entries.items()}
    criteria = [c.model_copy(update={"trait": traits.get(n, c.trait)}) for n, c in enumerate(rubric.criteria)]
    return rubric.model_copy(update={"criteria": criteria})
