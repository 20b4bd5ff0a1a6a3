"""Draw one moment of a run as numbers, and pack them into a binary frame."""

import math
import struct
import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from pydantic_core import to_json

from descent_lab.app.live.scene import UNITS_DRAWN, colour_range, drawn_edges
from descent_lab.engine.arrays import Indices, Singles
from descent_lab.engine.kernels.layout import Rows
from descent_lab.engine.kernels.pixels import TOP, round_outputs, round_units
from descent_lab.engine.plane import Plane
from descent_lab.engine.problem import Problem
from descent_lab.engine.trainer import Trainer

MAP_WORK = 1e8  # About 3 ms. A large network gets a coarser map rather than a slow one.
MAP_NUMBERS = 40_000
CURVE_CELLS = 4  # A curve has this many times the cells of a map's side.
LOGIT_RANGE = 128.0
TYPE_CODES = {np.dtype(code): code for code in ("f8", "f4", "i2", "i1")}


def pack(header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> bytes:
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


def unit_pictures(values: Singles, rows: Indices, top: int) -> NDArray[np.int16]:
    whole = np.empty((len(rows), values.shape[1]), np.int16)
    round_units(values, rows, top, whole)
    return whole


class Camera:
    """Turns a run's parameters into the arrays of a frame, for one plane."""

    def __init__(self, trainer: Trainer, plane: Plane) -> None:
        self.problem, self.plane = trainer.problem, plane
        self.focus: tuple[int, int] | None = None
        network, target = trainer.network, trainer.problem.encoder.target
        self._grids: dict[int, tuple[Rows, tuple[int, ...]]] = {}
        self._is_curve = plane.height is not None
        per_cell = network.forward_work(16) / 16
        self._most_cells = max(16, int(math.sqrt(min(MAP_WORK / per_cell, MAP_NUMBERS / target.outputs))))
        self._units = np.array(
            [
                layer.first_unit + unit
                for layer in network.layers[:-1]
                for unit in range(min(layer.units, UNITS_DRAWN))
            ],
            np.uint32,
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
        self._gain, self._shift = float(target.scale / self.step), float((target.centre - middle) / self.step)

    def map(self, trainer: Trainer, cells: int) -> NDArray[np.int16]:
        """[output, row, column]: logits or predictions; or one hidden unit, from -TOP to TOP."""
        cells = cells * CURVE_CELLS if self._is_curve else min(cells, self._most_cells)
        grid, shape = self._grid(cells)
        if self.focus:
            row = trainer.network.layers[self.focus[0]].first_unit + self.focus[1]
            values = trainer.network.values(trainer.parameters, grid, row, 1)
            return unit_pictures(values, np.zeros(1, np.uint32), TOP).reshape(shape)
        values = trainer.network.outputs(trainer.parameters, grid)
        whole = np.empty(values.shape, np.int16)
        round_outputs(values, self._gain, self._shift, whole)
        return whole.reshape(shape)

    def thumbnails(self, trainer: Trainer, cells: int) -> NDArray[np.int8]:
        """[drawn hidden unit, row, column], from -127 to 127."""
        grid, shape = self._grid(min(cells, self._most_cells))
        values = trainer.network.values(trainer.parameters, grid)
        return unit_pictures(values, self._units, 127).astype(np.int8).reshape(shape)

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

    def _grid(self, cells: int) -> tuple[Rows, tuple[int, ...]]:
        """The cells as examples, and the shape of a stack of pictures of them."""
        if cells not in self._grids:
            self._grids[cells] = grid_rows(self.problem, self.plane, cells), (-1, *self.plane.shape(cells))
        return self._grids[cells]
