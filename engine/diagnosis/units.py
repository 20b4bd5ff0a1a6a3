"""Look inside the hidden layers for units that have stopped being useful."""

from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Singles
from descent_lab.engine.kernels.lanes import WIDTH
from descent_lab.engine.trainer import Trainer

MAX_ROWS = 256
MAX_WORK = 2e7


class Census(NamedTuple):
    """How many units of one hidden layer are affected. Layers count from 1."""

    layer: int
    affected: int
    units: int

    @property
    def share(self) -> float:
        return self.affected / self.units


def hidden_values(trainer: Trainer) -> list[Singles]:
    """For each hidden layer, [unit, example] on the first training rows."""
    network, rows = trainer.network, trainer.problem.training
    affordable = WIDTH * max(2, int(MAX_WORK / network.forward_work(WIDTH)))
    values = network.values(trainer.parameters, rows._replace(size=min(rows.size, MAX_ROWS, affordable)))
    return [values[layer.first_unit : layer.first_unit + layer.units] for layer in network.layers[:-1]]


def silent(trainer: Trainer) -> list[Census]:
    """Units that give 0 for every row."""
    layers = enumerate(hidden_values(trainer), 1)
    return [Census(n, int(np.count_nonzero(~values.any(axis=1))), len(values)) for n, values in layers]


@np.errstate(invalid="ignore")  # In the middle of an epoch that is blowing up, outputs may be infinite.
def alike(trainer: Trainer) -> list[Census]:
    """The largest group of units in each layer that all give the same output."""
    found = []
    for number, values in enumerate(hidden_values(trainer), 1):
        # Each unit is boiled down to one weighted sum of its outputs, which only its twins share.
        marks = values @ np.linspace(1, 2, values.shape[1])
        twins = np.abs(marks[:, None] - marks) <= 1e-6 * np.abs(marks)
        found.append(Census(number, int(twins.sum(axis=1).max()), len(values)))
    return found
