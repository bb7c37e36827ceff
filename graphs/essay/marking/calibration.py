"""Marks that learn from the teacher's."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from graphs.essay.marking.measures import Measures
from graphs.essay.review import Mark
from graphs.essay.rubric import Criterion, Rubric


class Example(BaseModel, frozen=True):
    """An essay that the teacher has marked."""

    measures: Measures | None = None  # None when it is not in English
    marks: dict[str, float] = {}
    total: float | None = None  # as a share of the maximum, when only a total was given
    model_marks: dict[str, float] = {}


@dataclass(frozen=True)
class Calibration:
    def mark(self, criterion: Criterion, measures: Measures | None, model_score: float | None) -> Mark:
        mark = Mark(
            name=criterion.name, score=None, max=criterion.max, weight=criterion.weight, model_score=model_score
        )
        if criterion.teacher_only:
            return mark.model_copy(update={"reason": "Only your teacher can mark this."})
        if model_score is not None:
            return mark.model_copy(update={"score": model_score, "source": "model"})
        if measures and criterion.trait:
            score = criterion.min + (measures.traits[criterion.trait] - 1) / 4 * (criterion.max - criterion.min)
            return mark.model_copy(update={"score": round(score, 1), "source": "measured"})
        return mark.model_copy(update={"reason": "This needs a teacher or a language model to judge it."})

    def agreement(self) -> str:
        return "There are not yet enough of your marks to compare."


def calibrate(rubric: Rubric, examples: Sequence[Example]) -> Calibration:
    return Calibration()
