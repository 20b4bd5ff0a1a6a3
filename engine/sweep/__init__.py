"""Vary one or two fields of a spec over several seeds.

request -> plan (checked, and costed) -> tasks, through any `concurrent.futures` executor -> summary -> figure
"""

from descent_lab.engine.sweep.figure import sweep_figure
from descent_lab.engine.sweep.plan import Plan, SweepRequest
from descent_lab.engine.sweep.presets import PRESETS, Preset
from descent_lab.engine.sweep.running import Sweep, Task, advance
from descent_lab.engine.sweep.summary import Summary

__all__ = ["PRESETS", "Plan", "Preset", "Summary", "Sweep", "SweepRequest", "Task", "advance", "sweep_figure"]
