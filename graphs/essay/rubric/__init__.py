"""Rubrics: their shape, the built-in ones, and reading a teacher's own."""

from graphs.essay.rubric.editable import as_text
from graphs.essay.rubric.reading import reads_as_rubric
from graphs.essay.rubric.schema import Criterion, Level, Rubric, Trait
from graphs.essay.rubric.ties import read_rubrics

__all__ = ["Criterion", "Level", "Rubric", "Trait", "as_text", "read_rubrics", "reads_as_rubric"]
