"""Has the model draft a rubric for a sheet that has none."""

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.prompts import prompt, tagged
from graphs.rubrics import Criterion, Level, Rubric, build
from storage.documents import one_line


class DraftedCriterion(BaseModel):
    name: str
    description: str
    share: int
    strong: str
    good: str
    developing: str
    beginning: str


class DraftedRubric(BaseModel):
    criteria: list[DraftedCriterion]


def draft_rubric(sheet: str, session: ModelSession) -> Rubric:
    """Returns a rubric out of 100 from the sheet's aims, marked as a draft. Raises `ModelError` or `Refused`."""
    drafted = session.ask(DraftedRubric, prompt("graphs.assignments", "draft"), tagged("sheet", sheet)).criteria
    drafted = [criterion for criterion in drafted if criterion.share > 0]
    whole = sum(criterion.share for criterion in drafted)
    weights = [round(100 * criterion.share / whole) for criterion in drafted[1:]]
    criteria = list(map(_criterion, drafted, [100 - sum(weights), *weights]))
    return build.rubric("", criteria).model_copy(update={"drafted": True})


def _criterion(drafted: DraftedCriterion, weight: int) -> Criterion:
    steps = {
        "Strong": drafted.strong,
        "Good": drafted.good,
        "Developing": drafted.developing,
        "Beginning": drafted.beginning,
    }
    levels = [
        Level(points=len(steps) - at, name=name, description=one_line(description))
        for at, (name, description) in enumerate(steps.items())
    ]
    return build.criterion(drafted.name, levels, str(weight), drafted.description)
