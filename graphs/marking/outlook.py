"""How each criterion of a rubric will be marked, for a teacher to check before the class hands in."""

from dataclasses import dataclass
from typing import Literal

from graphs.marking import Calibration, calibrate
from graphs.marking.evidence import markable
from graphs.rubrics import Criterion, Rubric, Trait

TRAIT_NAMES: dict[Trait, str] = {
    "overall": "the writing as a whole",
    "cohesion": "organization and flow",
    "syntax": "sentence structure",
    "vocabulary": "vocabulary",
    "phraseology": "natural phrasing",
    "grammar": "grammar",
    "conventions": "spelling and punctuation",
}

_Marker = Literal["model", "measures", "teacher", "nobody"]


@dataclass(frozen=True)
class Outlook:
    criterion: Criterion
    by: _Marker


def tie_of(criterion: Criterion) -> str:
    return f"measured as {TRAIT_NAMES[criterion.trait]}" if criterion.trait and not criterion.teacher_only else ""


def outlook(rubric: Rubric, has_model: bool, calibration: Calibration | None = None) -> list[Outlook]:
    """With the assignment's `calibration`, a criterion that the teacher's marks have taught counts as measured."""
    learned = (calibration or calibrate(rubric, [])).by_measures

    def marker(criterion: Criterion) -> _Marker:
        if criterion.teacher_only:
            return "teacher"
        if has_model:
            return "model"
        return "measures" if criterion.trait or criterion.name in learned or not markable(criterion) else "nobody"

    return [Outlook(criterion, marker(criterion)) for criterion in rubric.criteria]


def unmarked_warning(outlooks: list[Outlook]) -> str:
    """Empty when every criterion that is not left to the teacher will get a mark."""
    names = [f"“{found.criterion.name}”" for found in outlooks if found.by == "nobody"]
    if not names:
        return ""
    return (
        f"No language model is set up, so {', '.join(names)} will get no mark from me, and there will be no total "
        "until you mark the essay."
    )
