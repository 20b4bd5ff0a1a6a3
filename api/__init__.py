"""Descent Lab: learn how models train by watching one train.

    run = descent_lab.train(dataset="circle", hidden=[8, 8])
    results = descent_lab.sweep(vary={"l2": [0, 0.001, 0.01]}, noise=0.4)

The engine is imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from descent_lab.engine.errors import InputError
    from descent_lab.runs import Run, load, train
    from descent_lab.sweeps import SweepResults, sweep

__all__ = ["InputError", "Run", "SweepResults", "load", "sweep", "train"]
_HOMES = {"InputError": "engine.errors", "SweepResults": "sweeps", "sweep": "sweeps"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'descent_lab' has no attribute '{name}'")
    return getattr(import_module(f"descent_lab.{_HOMES.get(name, 'runs')}"), name)


def __dir__() -> list[str]:
    return __all__
