"""Marks from measures, a model's scores and the teacher's own marks."""

from graphs.essay.marking.calibration import Calibration, calibrate
from graphs.essay.marking.evidence import Example, Origin
from graphs.essay.marking.measures import VERSION, Measures, measure

__all__ = ["VERSION", "Calibration", "Example", "Measures", "Origin", "calibrate", "measure"]
