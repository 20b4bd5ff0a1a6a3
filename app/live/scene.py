"""What stays the same from frame to frame: the points, the axes and the shape of the network diagram."""

from typing import Any

import numpy as np

from descent_lab.app.live.tiles import feature_tiles, suggestions
from descent_lab.engine.arrays import Floats
from descent_lab.engine.formulas import quote
from descent_lab.engine.network import Network
from descent_lab.engine.plane import Plane
from descent_lab.engine.problem import Problem
from descent_lab.engine.tables.tictactoe import LINES
from descent_lab.engine.trainer import Trainer

UNITS_DRAWN = 8  # In each layer.
FEATURES_WIRED = 32  # Later features are listed without their edges.
POINTS_DRAWN = 1500  # Of each part.
HATCHED_SLOTS = 2500  # A finer cross is not hatched on the map.


def drawn_edges(network: Network) -> list[dict[str, Any]]:
    """Edges between the nodes on show. One from a one-hot feature stands for many weights: it has no `parameter`."""
    edges: list[dict[str, Any]] = []
    for index, entry in enumerate(network.entries[:FEATURES_WIRED]):
        one_hot = network.encoder.features[index].one_hot
        for unit in range(min(entry.units, UNITS_DRAWN)):
            parameter = None if one_hot else entry.first_parameter + unit
            edges.append({"feature": index, "to": (entry.layer, unit), "parameter": parameter})
    for depth, layer in enumerate(network.layers):
        below = min(network.layers[depth - 1].units, UNITS_DRAWN) if depth else 0
        for unit in range(min(layer.units, UNITS_DRAWN)):
            for source in range(below):
                parameter = layer.first_parameter + source * layer.units + unit
                edges.append({"from": (depth - 1, source), "to": (depth, unit), "parameter": parameter})
            bias = layer.first_parameter + (layer.inputs - 1) * layer.units + unit
            edges.append({"bias": True, "to": (depth, unit), "parameter": bias})
    return edges


def colour_range(problem: Problem) -> tuple[float, float]:
    """For regression: the value that is drawn neutral, and how far from it the colours are full."""
    values = problem.seen.column(problem.encoder.target.name).values[: problem.training.size]
    middle = float(np.median(values)) if values.min() >= 0 or values.max() <= 0 else 0.0
    # Prices have long tails, which would leave the rest pale.
    share = 0.92 if problem.available is None else 0.8
    return middle, float(np.quantile(np.abs(values - middle), share)) or float(np.ptp(values)) or 1.0


def shortened(values: Floats) -> list[float]:
    """Rounded to a millionth of their spread, which is all that a picture can show."""
    spread = float(np.ptp(values)) if len(values) else 0
    rounded = values.round(6 - int(np.log10(spread))) if 1e-100 < spread < 1e100 else values
    numbers: list[float] = rounded.tolist()
    return numbers


def points(problem: Problem, plane: Plane) -> dict[str, Any]:
    """A sample of the training and validation rows, with every drawn one. Never a test row."""
    seen, size, target = problem.seen, problem.training.size, problem.encoder.target
    order = np.arange(len(seen))
    rows = order[(np.where(order < size, order, order - size) < POINTS_DRAWN) | (problem.row_ids < 0)]
    sample = seen.take(rows)
    places = np.array([span.positions(sample.column(span.name)) for span in plane.axes])
    column = sample.column(target.name)
    labels = column.values if target.classes is None else target.encode(column)
    placed = ~np.isnan(places).any(axis=0)
    return {
        "at": [shortened(axis) for axis in places[:, placed]],
        "target": shortened(labels[placed]),
        "id": problem.row_ids[rows[placed]].tolist(),
        "training": int(np.count_nonzero(rows[placed] < size)),
    }


def empty_cells(problem: Problem, plane: Plane) -> dict[str, Any] | None:
    """For a cross of bins on the map's two axes: its edges, and the [across, up] bins with no training row."""
    names = [span.name for span in plane.axes]
    for feature in problem.encoder.features:
        labels = [axis.label for axis in feature.axes if axis.edges]
        if (
            len(labels) == len(feature.axes) == 2
            and set(labels) == set(names)
            and feature.slots <= HATCHED_SLOTS
        ):
            empty = np.ones([axis.size for axis in feature.axes], bool)
            empty.flat[list(feature.filled)] = False
            order = 1 if labels == names else -1
            edges = [axis.edges for axis in feature.axes[::order]]
            return {"edges": edges, "cells": np.argwhere(empty)[:, ::order].tolist()}
    return None


def describe(trainer: Trainer, plane: Plane) -> dict[str, Any]:
    problem, network = trainer.problem, trainer.network
    target = problem.encoder.target
    names = {span.name for span in plane.axes}
    cuts = {
        axis.label: axis.edges
        for f in problem.encoder.features
        for axis in f.axes
        if 0 < len(axis.edges) <= 101
    }
    return {
        "rows": {
            "training": problem.training.size,
            "validation": problem.validation.size,
            "test": problem.test_size,
            "available": problem.available,
        },
        "columns": [
            {"name": c.name, "formula": quote(c.name), "kind": c.kind, "usable": c.usable, "unit": c.unit}
            for c in problem.seen.columns
        ],
        "lines": LINES if trainer.spec.dataset == "tictactoe" and target.name == "winner" else None,
        "categories": {c.name: c.categories[:200] for c in problem.encoder.columns if c.categories},
        "target": target,
        "colours": None if target.classes else colour_range(problem),
        "plane": plane,
        "bin_edges": {name: edges for name, edges in cuts.items() if name in names},
        "empty": empty_cells(problem, plane),
        "stepped": any(names & set(f.columns) and f.choices for f in problem.encoder.formulas),
        "points": points(problem, plane),
        "tiles": feature_tiles(problem, plane),
        "suggested": suggestions(problem),
        "layers": [
            {"units": layer.units, "drawn": min(layer.units, UNITS_DRAWN)} for layer in network.layers
        ],
        "edges": drawn_edges(network),
        "parameters": network.size,
    }
