"""Marks from measures, a model's scores and the teacher's own marks."""

from graphs.marking.calibration import Calibration, calibrate
from graphs.marking.evidence import Example, Origin
from graphs.marking.measures import VERSION, Measures, measure

__all__ = ["VERSION", "Calibration", "Example", "Measures", "Origin", "calibrate", "measure"]
