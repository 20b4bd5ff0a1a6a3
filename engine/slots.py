"""Look inside a one-hot feature: which of its slots the rows fill, and what each slot has learned."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from descent_lab.engine.arrays import Integers
from descent_lab.engine.encoder import Encoder
from descent_lab.engine.features import Axis, slots_of
from descent_lab.engine.model import Model
from descent_lab.engine.problem import Problem
from descent_lab.engine.table import Table

GRID_SIDE = 100  # A feature with more options than this along a side is only listed.
LISTED = 50

Option = str | tuple[float, ...]  # A category, or a bin's two edges.


def option(axis: Axis, index: int) -> Option:
    return axis.categories[index] if axis.categories else axis.edges[index : index + 2]


def options(axes: tuple[Axis, ...], slot: int) -> list[Option]:
    places = np.unravel_index(slot, [axis.size for axis in axes])
    return [option(axis, int(place)) for axis, place in zip(axes, places, strict=True)]


def occupancy(problem: Problem, formula: str) -> dict[str, Any]:
    """What a formula would make of the training rows, and how many validation rows it would know nothing of."""
    seen, size = problem.seen, problem.training.size
    training = Table(tuple(replace(c, values=c.values[:size]) for c in seen.columns))  # Views, not copies.
    encoder = Encoder.fit(training, problem.encoder.target, [formula], [], standardize=True)
    (feature,) = encoder.features
    inputs = {column.name: column.read(seen.column(column.name)) for column in encoder.columns}
    slots = slots_of(encoder.formulas[0], feature.axes, inputs)
    return {
        "one_hot": feature.one_hot,
        "slots": feature.slots,
        "filled": len(feature.filled),
        "lone": int(np.count_nonzero(np.bincount(slots[:size]) == 1)),
        "strays": int(np.count_nonzero(~np.isin(slots[size:], slots[:size]))),
    }


def largest(sizes: np.typing.NDArray[Any], count: int) -> Integers:
    """Positions of the largest values, in descending order, without sorting the rest."""
    top = np.argpartition(-sizes, count)[:count] if len(sizes) > count else np.arange(len(sizes))
    positions: Integers = top[np.lexsort((top, -sizes[top]))]
    return positions


def slot_weights(model: Model, problem: Problem, index: int, unit: int) -> dict[str, Any]:
    """A feature's weights into one unit. Those into a regression's output are in the target's own units."""
    feature, entry = model.encoder.features[index], model.network.entries[index]
    unit = min(unit, entry.units - 1)
    to_output = entry.layer == len(model.network.layers) - 1
    gain = (model.target.scale if to_output else 1) / feature.scale
    weights = entry.weights(model.parameters)[:, unit].astype(float) * gain
    training = problem.training
    rows = np.bincount(training.slots[model.encoder.row_order.index(index), : training.size])

    ranked = [
        {"options": options(feature.axes, feature.filled[at]), "weight": weights[at], "rows": int(rows[at])}
        for at in largest(np.abs(weights), LISTED)
    ]
    if len(ranked) < LISTED:
        empty = np.setdiff1d(np.arange(min(feature.slots, LISTED)), feature.filled)[: LISTED - len(ranked)]
        ranked += [{"options": options(feature.axes, slot), "weight": None, "rows": 0} for slot in empty]

    grid = None
    *leading, last = feature.axes
    height = math.prod(axis.size for axis in leading)
    if leading and max(height, last.size) <= GRID_SIDE:
        grid = {
            "up": [options(tuple(leading), row) for row in range(height)],
            "across": [[option(last, column)] for column in range(last.size)],
            "slots": feature.filled,
            "weights": [float(f"{weight:.3g}") for weight in weights.tolist()],
            "rows": rows.tolist(),
        }
    return {
        "labels": [axis.label for axis in feature.axes],
        "slots": feature.slots,
        "filled": len(weights),
        "zeros": len(weights) - int(np.count_nonzero(weights)),
        "layer": entry.layer,
        "units": entry.units,
        "unit": unit,
        "ranked": ranked,
        "grid": grid,
    }
