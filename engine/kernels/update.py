"""Move every parameter at once, by the optimizer's rule and the penalties."""

import numpy as np

from descent_lab.engine.arrays import Lanes, Singles
from descent_lab.engine.kernels.compiler import inline, switch
from descent_lab.engine.kernels.lanes import WIDTH, load, repeat, store
from descent_lab.engine.kernels.layout import (
    GRADIENT,
    IS_WEIGHT,
    MEAN,
    PARAMETERS,
    SQUARE,
    Rows,
    Settings,
    Wiring,
)
from descent_lab.engine.kernels.passes import layer_at
from descent_lab.engine.optimizers import OPTIMIZERS, pace_at

optimize = switch(entry.function for entry in OPTIMIZERS.values())
inline(pace_at)
SGD = list(OPTIMIZERS).index("sgd")


@inline
def flush(lanes: Lanes) -> Lanes:
    """Fading averages would end as subnormal floats, on which many processors crawl."""
    return np.where(np.abs(lanes) < 1e-30, 0, lanes)


@inline
def update(
    wiring: Wiring, state: Singles, settings: Settings, age: int, rows: Rows, start: int, size: int
) -> None:
    """w <- w - move(gradient + 2 l2 w), then towards zero by l1 but never past it. Clears the gradient."""
    plain = settings.optimizer == SGD and settings.l1 == 0 and settings.l2 == 0
    pace = pace_at(age, settings.learning_rate, settings.l1)
    for index in range(0, wiring.dense if plain else state.shape[1], WIDTH):
        parameters, gradient = load(state, PARAMETERS, index), load(state, GRADIENT, index)
        is_weight = load(state, IS_WEIGHT, index)
        if settings.l2 > 0:
            gradient += 2 * settings.l2 * is_weight * parameters
        step = optimize(
            settings.optimizer, (gradient, load(state, MEAN, index), load(state, SQUARE, index), pace)
        )
        parameters -= step.move
        if settings.l1 > 0:
            pull = settings.l1 * is_weight * step.reach
            parameters -= np.maximum(np.minimum(parameters, pull), -pull)
        store(state, PARAMETERS, index, parameters)
        store(state, GRADIENT, index, repeat(0))
        store(state, MEAN, index, flush(step.mean))
        store(state, SQUARE, index, flush(step.square))

    if plain:
        # Slots that the batch did not touch would not move, so a wide cross costs no more than a narrow one.
        for feature in range(len(wiring.lookups)):
            units = layer_at(wiring, wiring.lookups[feature, 0])[3]
            for example in range(start, start + size):
                slot = wiring.lookups[feature, 1] + rows.slots[feature, example] * units
                for index in range(slot, slot + units):
                    state[PARAMETERS, index] -= settings.learning_rate * state[GRADIENT, index]
                    state[GRADIENT, index] = 0
