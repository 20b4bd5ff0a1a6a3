"""Runs for the descent views to look at."""

import math

from descent_lab.engine.timeline import Timeline
from support.runs import start

LINE = {"dataset": "line", "hidden": []}
HOUSES = {"dataset": "sacramento", "features": ["sqft"], "hidden": []}
FULL = {"batch_size": 10**6}


def watched(until, changes=(), table=None, **fields):
    """A timeline that has been trained up to an epoch."""
    timeline = Timeline(start(changes, table, **{"epochs": 10**6} | fields))
    timeline.advance((until, 0), math.inf)
    return timeline


def columns(trainer, x):
    """The training rows' input and target, in their own units."""
    seen, size = trainer.problem.seen, trainer.problem.training.size
    return seen.column(x).values[:size], seen.column(trainer.spec.target).values[:size]
