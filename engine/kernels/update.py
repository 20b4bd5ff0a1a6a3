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
from descent_lab.engine.kernels.matrices import add_row
from descent_lab.engine.kernels.passes import layer_at, table_of
from descent_lab.engine.optimizers import OPTIMIZERS, pace_at

optimize = switch(entry.function for entry in OPTIMIZERS.values())
inline(pace_at)
SGD, MOMENTUM = map(list(OPTIMIZERS).index, ("sgd", "momentum"))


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
        if settings.l2 > 0:
            gradient += 2 * settings.l2 * load(state, IS_WEIGHT, index) * parameters
        step = optimize(
            settings.optimizer, (gradient, load(state, MEAN, index), load(state, SQUARE, index), pace)
        )
        parameters -= step.move
        if settings.l1 > 0:
            pull = settings.l1 * load(state, IS_WEIGHT, index) * step.reach
            parameters -= np.maximum(np.minimum(parameters, pull), -pull)
        store(state, PARAMETERS, index, parameters)
        store(state, GRADIENT, index, repeat(0))
        if settings.optimizer != SGD:  # Running figures that an optimizer never changes are not written back.
            store(state, MEAN, index, flush(step.mean))
        if settings.optimizer != SGD and settings.optimizer != MOMENTUM:
            store(state, SQUARE, index, flush(step.square))

    if plain:
        # Slots that the batch did not touch would not move, so a wide cross costs no more than a narrow one.
        for feature in range(len(wiring.lookups)):
            units = layer_at(wiring, wiring.lookups[feature, 0])[3]
            table = table_of(wiring, state, PARAMETERS, feature, units)
            gradients = table_of(wiring, state, GRADIENT, feature, units)
            for example in range(start, start + size):
                slot = rows.slots[feature, np.uint64(example)]
                add_row(table, slot, -settings.learning_rate, gradients, slot)
                add_row(gradients, slot, -1.0, gradients, slot)
