"""Round a network's values to the whole numbers that pictures travel as. No learning happens here."""

import numpy as np
from numpy.typing import NDArray

from descent_lab.engine.arrays import Indices, Singles
from descent_lab.engine.kernels.compiler import inline, kernel

TOP = 32_767


@inline
def within(value: np.float32, most: np.float32) -> np.float32:
    """Far corners of a map can overflow while the data's own rows do not, so this takes NaN too."""
    return (value if value < most else most) if value > -most else -most


@kernel
def round_outputs(values: Singles, gain: float, shift: float, out: NDArray[np.int16]) -> None:
    """out = values x gain + shift. Several logits go as differences from the largest, which fit the range better."""
    if len(out) > 1:
        for cell in range(out.shape[1]):
            largest = values[0, cell]
            for output in range(1, len(out)):
                largest = max(largest, values[output, cell])
            for output in range(len(out)):
                values[output, cell] -= largest
    for output in range(len(out)):
        for cell in range(out.shape[1]):
            scaled = values[output, cell] * np.float32(gain) + np.float32(shift)
            out[output, cell] = np.int32(within(scaled, np.float32(TOP)))


@kernel
def round_units(values: Singles, rows: Indices, top: int, out: NDArray[np.int16]) -> None:
    """Those rows, each from -top to top: shrunk to fit if it goes past 1. A faint unit stays faint."""
    for unit in range(len(rows)):
        row, largest = rows[unit], np.float32(1)
        for cell in range(out.shape[1]):
            largest = max(largest, abs(within(values[row, cell], np.float32(1e30))))
        for cell in range(out.shape[1]):
            out[unit, cell] = np.int32(
                within(values[row, cell] * (np.float32(top) / largest), np.float32(top))
            )
