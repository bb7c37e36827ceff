"""What a rubric is."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from storage.records import digest

Trait = Literal["overall", "cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions"]


class Level(BaseModel, frozen=True):
    points: float
    min_points: float | None = None  # set for a range such as 8-10, whose top is `points`
    name: str = ""
    description: str = ""

    @property
    def floor(self) -> float:
        """The fewest points that reach this level."""
        return self.points if self.min_points is None else self.min_points


class Criterion(BaseModel, frozen=True):
    name: str
    description: str = ""
    weight: float  # its share of the total, in the rubric's own units: its top points, unless weights are given
    levels: list[Level] = Field(min_length=1)
    trait: Trait | None = None  # the writing trait that the shipped scorer estimates for it
    teacher_only: bool = False  # the essay cannot show it: lateness, taking part
    id: str = ""  # set once the name alone no longer tells which criterion this is

    @property
    def key(self) -> str:
        """What marks are kept under. It starts as the name, and outlives it."""
        return self.id or self.name

    @property
    def max(self) -> float:
        return max(level.points for level in self.levels)

    @property
    def min(self) -> float:
        """A criterion with one level only gives its top, and is marked from zero."""
        if len(self.levels) == 1:
            return self.levels[0].min_points or 0
        return min(level.floor for level in self.levels)


class Rubric(BaseModel, frozen=True):
    """Criterion names are unique."""

    title: str = ""
    criteria: list[Criterion] = Field(min_length=1)
    notes: list[str] = Field(default=[], exclude_if=lambda notes: not notes)  # what was left out of its file, and why
    drafted: bool = Field(default=False, exclude_if=lambda drafted: not drafted)  # by the model, and not by a teacher

    @property
    def max(self) -> float:
        return sum(criterion.weight for criterion in self.criteria)

    @property
    def version(self) -> str:
        aside: dict[str, Any] = {"notes": True, "drafted": True, "criteria": {"__all__": {"id"}}}
        return digest(self.model_dump_json(exclude_defaults=True, exclude=aside))
