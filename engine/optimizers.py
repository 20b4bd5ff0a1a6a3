"""How a gradient becomes a move. Each optimizer is a pure function, and w <- w - move.

An optimizer may remember two running figures per parameter, `mean` and `square`, which start at zero.
It also reports its `reach`: how far a steady gradient of 1 would move that parameter. The L1 penalty pulls
with the same reach, so that training settles where the stated objective is lowest.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Lanes

MEAN_DECAY = 0.9
RMSPROP_DECAY = 0.9
ADAM_DECAY = 0.999
EPSILON = 1e-8


class Pace(NamedTuple):
    """What is the same for every parameter in one step."""

    rate: float
    floor: float  # Added to a gradient's typical size before dividing by it.
    mean_boost: float  # Averages that began at zero are too small at first; these make up for it.
    square_boost: float


class Update(NamedTuple):
    move: Lanes
    reach: Lanes
    mean: Lanes
    square: Lanes


def pace_at(age: int, rate: float, l1: float) -> Pace:
    """The pace of an optimizer's step number `age`, counted from 1. Old boosts are 1 to float precision."""
    mean_boost = 1 / (1 - math.pow(MEAN_DECAY, age)) if age < 200 else 1.0
    square_boost = 1 / (1 - math.pow(ADAM_DECAY, age)) if age < 20_000 else 1.0
    # With l1 in the floor, the penalty never pulls a weight further than `rate` in one step.
    return Pace(rate, EPSILON + l1, mean_boost, square_boost)


def sgd(gradient: Lanes, mean: Lanes, square: Lanes, pace: Pace) -> Update:
    """move = rate x gradient."""
    return Update(pace.rate * gradient, pace.rate * np.ones_like(gradient), mean, square)


def momentum(gradient: Lanes, mean: Lanes, square: Lanes, pace: Pace) -> Update:
    """velocity <- 0.9 velocity + gradient; move = rate x velocity (Polyak 1964)."""
    velocity = MEAN_DECAY * mean + gradient
    return Update(
        pace.rate * velocity, pace.rate / (1 - MEAN_DECAY) * np.ones_like(gradient), velocity, square
    )


def rmsprop(gradient: Lanes, mean: Lanes, square: Lanes, pace: Pace) -> Update:
    """move = rate x gradient / its recent root mean square (Tieleman and Hinton 2012)."""
    square = RMSPROP_DECAY * square + (1 - RMSPROP_DECAY) * gradient * gradient
    reach = pace.rate / (np.sqrt(square) + pace.floor)
    return Update(reach * gradient, reach, mean, square)


def adam(gradient: Lanes, mean: Lanes, square: Lanes, pace: Pace) -> Update:
    """move = rate x recent mean gradient / recent root mean square (Kingma and Ba 2015)."""
    mean = MEAN_DECAY * mean + (1 - MEAN_DECAY) * gradient
    square = ADAM_DECAY * square + (1 - ADAM_DECAY) * gradient * gradient
    reach = pace.rate / (np.sqrt(square * pace.square_boost) + pace.floor)
    return Update(reach * (mean * pace.mean_boost), reach, mean, square)


class Optimizer(NamedTuple):
    function: Callable[[Lanes, Lanes, Lanes, Pace], Update]
    label: str


OPTIMIZERS = {
    "sgd": Optimizer(sgd, "SGD"),
    "momentum": Optimizer(momentum, "Momentum"),
    "rmsprop": Optimizer(rmsprop, "RMSProp"),
    "adam": Optimizer(adam, "Adam"),
}
