"""Gradient descent made visible: the line, the loss surface, races, practice landscapes and a single step.

Each view is a function from a run and a request to plain data. None of them changes the run.
"""

from descent_lab.engine.descent.access import Access, Unwanted
from descent_lab.engine.descent.curve import Curve, CurveRequest, curve
from descent_lab.engine.descent.landscapes import Practice, PracticeRequest, practise
from descent_lab.engine.descent.line import Line, critical_rate, line_of, weights_for
from descent_lab.engine.descent.race import Race, RaceRequest, race
from descent_lab.engine.descent.step import Step, StepRequest, one_step
from descent_lab.engine.descent.surface import Surface, SurfaceRequest, surface
from descent_lab.engine.descent.walk import has_converged, timeline_ending

__all__ = [
    "Access",
    "Curve",
    "CurveRequest",
    "Line",
    "Practice",
    "PracticeRequest",
    "Race",
    "RaceRequest",
    "Step",
    "StepRequest",
    "Surface",
    "SurfaceRequest",
    "Unwanted",
    "critical_rate",
    "curve",
    "has_converged",
    "line_of",
    "one_step",
    "practise",
    "race",
    "surface",
    "timeline_ending",
    "weights_for",
]
