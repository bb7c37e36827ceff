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
    """A criterion, and who or what will mark it."""

    criterion: Criterion
    by: _Marker


def tie_of(criterion: Criterion) -> str:
    """Says which trait the criterion is measured as, or nothing if it is tied to none."""
    return f"measured as {TRAIT_NAMES[criterion.trait]}" if criterion.trait and not criterion.teacher_only else ""


def outlook(rubric: Rubric, has_model: bool, calibration: Calibration | None = None) -> list[Outlook]:
    """Returns who will mark each criterion. One that `calibration` has learned counts as measured."""
    learned = (calibration or calibrate(rubric, [])).by_measures

    def marker(criterion: Criterion) -> _Marker:
        if criterion.teacher_only:
            return "teacher"
        if has_model:
            return "model"
        return "measures" if criterion.trait or criterion.name in learned or not markable(criterion) else "nobody"

    return [Outlook(criterion, marker(criterion)) for criterion in rubric.criteria]


def unmarked_warning(outlooks: list[Outlook]) -> str:
    """Returns a warning that names the criteria that nobody will mark, or nothing if there are none."""
    names = [f"“{found.criterion.name}”" for found in outlooks if found.by == "nobody"]
    if not names:
        return ""
    which = "every criterion is left to you" if len(names) == len(outlooks) > 1 else ""
    which = which or f"{', '.join(names)} will get no mark from me"
    return f"No language model is set up, so {which}, and there will be no total until you mark the essay."
