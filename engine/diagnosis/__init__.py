"""Read a run and say, in its own numbers, how it is going and what to try next."""

from descent_lab.engine.diagnosis.rules import diagnose
from descent_lab.engine.diagnosis.steady import Steady
from descent_lab.engine.diagnosis.verdict import Diagnosis, Kind, Remedy, apply_remedy

__all__ = ["Diagnosis", "Kind", "Remedy", "Steady", "apply_remedy", "diagnose"]
