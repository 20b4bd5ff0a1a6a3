"""The arrays that the kernels share, and what their rows and columns mean."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.engine.arrays import Indices, Singles
from descent_lab.engine.kernels.lanes import WIDTH

CHUNK = 4 * WIDTH  # Examples in flight at once. Larger batches are added up chunk by chunk.

# How outputs become predictions, and how predictions are scored.
IDENTITY, SIGMOID, SOFTMAX = range(3)
MSE, MAE, LOG = range(3)


class Wiring(NamedTuple):
    """A network's shape.

    Every input and unit is a row of the scratch arrays. A layer reads consecutive rows, the last of which
    is always 1: its weights are an [input, unit] matrix whose last row is the biases.
    """

    layers: Indices  # [layer] -> first input row, inputs, first unit row, units, first parameter
    numbers: Indices  # [numeric feature] -> its row
    lookups: Indices  # [one-hot feature] -> the layer it feeds, first parameter of its [slot, unit] table
    dense: int  # Parameters from here on belong to one-hot tables.
    activation: int
    link: int
    loss: int
    loss_scale: float  # The kernels see a standardized target. This brings a loss back to its own units.


class Rows(NamedTuple):
    """Examples as (slot, value) pairs, one-hot features first. A number has one slot, so it lists none.

    The arrays run WIDTH columns past `size`, so that a full set of lanes can be read from any example.
    """

    values: Singles  # [feature, example]
    slots: Indices  # [one-hot feature, example]
    targets: Singles  # [1, example]: a number, or the position of a class
    size: int


class Scratch(NamedTuple):
    """One chunk of examples on its way through the network. Each array is [input or unit, example]."""

    value: Singles
    slope: Singles  # d value / d weighted sum
    error: Singles  # d loss / d weighted sum
    keep: Singles  # 0 where dropout removed a unit, else 1 / (1 - dropout)


class Settings(NamedTuple):
    learning_rate: float
    batch_size: int
    optimizer: int
    dropout: float
    l1: float
    l2: float
    patience: int  # 0 is off.
    shuffle_key: int
    dropout_key: int


# The rows of a run's state, each as long as the parameter vector.
STATE_ROWS = 7
PARAMETERS, GRADIENT, MEAN, SQUARE, IS_WEIGHT, LAST_GOOD, BEST = range(STATE_ROWS)

Clock = NDArray[Any]
CLOCK = np.dtype(
    [
        ("epoch", np.int64),
        ("batch", np.int64),  # Batches done in this epoch.
        ("best_epoch", np.int64),
        ("best_loss", np.float64),
        ("row", np.int64),  # Examples done in this epoch.
        ("step", np.int64),  # Batches done in the whole run.
        ("age", np.int64),  # Batches done by the current optimizer.
        ("shuffled", np.int64),  # The epoch whose order the shuffled rows are in.
        ("loss_limit", np.float64),  # Past this training loss, the run has diverged.
    ]
)


def aligned_zeros(rows: int, columns: int) -> Singles:
    """Rows of whole lanes that start on cache lines, where vector loads are fastest."""
    columns += -columns % WIDTH
    memory = np.zeros(rows * columns + WIDTH, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * columns].reshape(rows, columns)


def blank_rows(features: int, one_hot: int, size: int) -> Rows:
    values = aligned_zeros(features, size + WIDTH)
    return Rows(values, np.zeros((one_hot, values.shape[1]), np.uint32), aligned_zeros(1, size + WIDTH), size)
