"""Rubrics: their shape, the built-in ones, and reading a teacher's own."""

from graphs.rubrics.editable import as_text
from graphs.rubrics.reading import read_rubrics, reads_as_rubric
from graphs.rubrics.schema import Criterion, Level, Rubric, Trait

__all__ = ["Criterion", "Level", "Rubric", "Trait", "as_text", "read_rubrics", "reads_as_rubric"]
