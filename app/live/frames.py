"""Draw one moment of a run as numbers, and pack them into a binary frame."""

import math
import struct
import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from pydantic_core import to_json

from descent_lab.app.live.crowd import Pace
from descent_lab.app.live.scene import UNITS_DRAWN, colour_range, drawn_edges
from descent_lab.engine.arrays import Singles
from descent_lab.engine.kernels.layout import Rows
from descent_lab.engine.plane import Plane
from descent_lab.engine.problem import Problem
from descent_lab.engine.trainer import Trainer

MAP_WORK = 1e8  # About 3 ms. A large network gets a coarser map rather than a slow one.
MAP_NUMBERS = 40_000
CURVE_CELLS = 4  # A curve has this many times the cells of a map's side.
TOP = 32_767
HUGE = np.float32(1e30)
LOGIT_RANGE = 128.0
TYPE_CODES = {np.dtype(code): code for code in ("f8", "f4", "i2", "i1")}


def pack(header: dict[str, Any], arrays: dict[str, np.typing.NDArray[Any]]) -> bytes:
    """The header's length, the header as JSON, then each array's bytes. Every part starts at a multiple of 8."""
    listed = []
    parts: list[bytes] = []
    for name, array in arrays.items():
        listed.append((name, TYPE_CODES[array.dtype], array.shape))
        parts += array.tobytes(), bytes(-array.nbytes % 8)
    text = to_json({**header, "arrays": listed}, inf_nan_mode="null")
    text += b" " * (-(len(text) + 4) % 8)
    return b"".join((struct.pack("<I", len(text)), text, *parts))


@cached(
    LRUCache(32_000_000, getsizeof=lambda rows: rows.values.nbytes + rows.slots.nbytes + 100_000),
    key=lambda problem, plane, cells: (problem.token, plane.model_dump_json(), cells),
    lock=threading.Lock(),
)
def grid_rows(problem: Problem, plane: Plane, cells: int) -> Rows:
    return problem.encoder.encode(plane.grid(cells, problem.seen), labelled=False)


class Camera:
    """Turns a run's parameters into the arrays of a frame, for one plane."""

    def __init__(self, trainer: Trainer, plane: Plane) -> None:
        self.problem, self.plane = trainer.problem, plane
        self.focus: tuple[int, int] | None = None
        network, target = trainer.network, trainer.problem.encoder.target
        self._grids: dict[int, Rows] = {}
        per_cell = network.forward_work(16) / 16
        self._most_cells = max(16, int(math.sqrt(min(MAP_WORK / per_cell, MAP_NUMBERS / target.outputs))))
        self._units = np.array(
            [
                layer.first_unit + unit
                for layer in network.layers[:-1]
                for unit in range(min(layer.units, UNITS_DRAWN))
            ],
            np.intp,
        )
        edges = drawn_edges(network)
        self._parameters = np.array([edge["parameter"] or 0 for edge in edges])
        bundles = [(index, edge["feature"]) for index, edge in enumerate(edges) if edge["parameter"] is None]
        self._bundles = {feature: index for index, feature in reversed(bundles)}
        # What one unit of the map's integers is worth, and what its zero stands for, in the target's units.
        middle, reach = (0.0, LOGIT_RANGE / 16) if target.classes else colour_range(self.problem)
        if plane.height and not target.classes:
            reach = max(reach, (plane.height.high - plane.height.low) / 8)
        self.step, self.zero = 16 * reach / TOP, middle
        gain, shift = target.scale / self.step, (target.centre - middle) / self.step
        bounds = [(side * (TOP - 8) - shift) / gain for side in (-1, 1)]  # The margin is for rounding.
        self._gain, self._shift, self._lowest, self._highest = np.array([gain, shift, *bounds], np.float32)

    def map(self, trainer: Trainer, pace: Pace) -> np.typing.NDArray[np.int16]:
        """[output, row, column]: logits or predictions; or one hidden unit, from -TOP to TOP."""
        cells = pace.map_cells * CURVE_CELLS if self.plane.height else min(pace.map_cells, self._most_cells)
        network, grid, shape = trainer.network, self._grid(cells), self.plane.shape(cells)
        if self.focus:
            row = network.layers[self.focus[0]].first_unit + self.focus[1]
            return (
                normalised(network.values(trainer.parameters, grid, row, 1), TOP)
                .astype(np.int16)
                .reshape(-1, *shape)
            )
        values = network.outputs(trainer.parameters, grid)
        if len(values) > 1:  # Only the differences between logits matter, and they fit the range better.
            with np.errstate(all="ignore"):
                values -= values.max(axis=0)
        # Far corners of the map can overflow while the data's own rows do not. fmax and fmin replace NaN too.
        values = np.fmin(np.fmax(values, self._lowest), self._highest)
        values *= self._gain
        if self._shift:
            values += self._shift
        return np.reshape(values.astype(np.int16), (-1, *shape))

    def thumbnails(self, trainer: Trainer, pace: Pace) -> np.typing.NDArray[np.int8]:
        """[drawn hidden unit, row, column], from -127 to 127."""
        cells = min(pace.thumbnail_cells, self._most_cells)
        values = trainer.network.values(trainer.parameters, self._grid(cells))[self._units]
        return normalised(values, 127).astype(np.int8).reshape(-1, *self.plane.shape(cells))

    def weights(self, trainer: Trainer) -> Singles:
        """One per edge of the scene. A one-hot feature's edge gets the root mean square of its weights."""
        weights: Singles = trainer.parameters[self._parameters]
        for feature, first in self._bundles.items():
            table = trainer.network.entries[feature].weights(trainer.parameters)[:, :UNITS_DRAWN]
            weights[first : first + table.shape[1]] = np.sqrt(np.square(table, dtype=float).mean(axis=0))
        return weights

    def dropped(self, trainer: Trainer) -> list[int]:
        """Which thumbnails' units dropout silenced for one example of the batch just taken."""
        return np.flatnonzero(trainer.network.scratch.keep[self._units, 0] == 0).tolist()

    def _grid(self, cells: int) -> Rows:
        if cells not in self._grids:
            self._grids[cells] = grid_rows(self.problem, self.plane, cells)
        return self._grids[cells]


def normalised(values: Singles, top: int) -> Singles:
    """Each row from -top to top, shrunk to fit if it goes past 1. A faint unit stays faint."""
    values = np.fmin(np.fmax(values, -HUGE), HUGE)
    scaled: Singles = values * (top / np.fmax(np.abs(values).max(axis=1, keepdims=True), 1))
    return scaled
