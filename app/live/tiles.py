"""The features in the diagram's first column, each with its picture on the map's plane."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from descent_lab.engine import formulas
from descent_lab.engine.arrays import Floats
from descent_lab.engine.encoder import Encoder
from descent_lab.engine.errors import InputError
from descent_lab.engine.features import amounts
from descent_lab.engine.plane import Plane, Span
from descent_lab.engine.problem import Problem

TILE_CELLS = 20
SUGGESTED = {
    1: ("x1", "x1^2", "x1^3", "sin(x1)"),
    2: ("x1", "x2", "x1*x2", "x1^2", "x2^2", "sin(x1)", "sin(x2)"),
}

Picture = list[int]  # From -100 to 100, row by row from the bottom left.


def is_pattern(problem: Problem) -> bool:
    return problem.available is None and problem.encoder.target.name == "y"


def suggestions(problem: Problem) -> tuple[str, ...]:
    inputs = [column for column in problem.seen.columns if column.name != problem.encoder.target.name]
    if [column.name for column in inputs] in (["x1"], ["x1", "x2"]) and not any(c.categories for c in inputs):
        return SUGGESTED[len(inputs)]
    return tuple(formulas.quote(column.name) for column in inputs if column.usable)


def shaded(values: Floats) -> Picture:
    values = np.nan_to_num(values, posinf=0, neginf=0)
    shares = (values / (np.quantile(np.abs(values), 0.9) or 1)).clip(-1, 1)
    picture: Picture = np.rint(100 * shares).astype(int).tolist()
    return picture


@lru_cache(256)
def plain_picture(text: str, axes: tuple[Span, ...]) -> Picture:
    """Generated inputs are centred already, so a formula is shown with its own sign, whatever the rows."""
    names = [span.name for span in axes]
    meshes = np.meshgrid(*(span.centres(TILE_CELLS) for span in axes))
    inputs = {name: mesh.ravel() for name, mesh in zip(names, meshes, strict=True)}
    return shaded(amounts(formulas.parse(text, names, ()), inputs))


def fitted_picture(problem: Problem, plane: Plane, encoder: Encoder, index: int) -> Picture | None:
    """None if the feature is flat on this plane."""
    formula, feature = encoder.formulas[index], encoder.features[index]
    if not {span.name for span in plane.axes} & set(formula.columns):
        return None
    grid = plane.grid(TILE_CELLS, problem.seen)
    inputs = {column.name: column.read(grid.column(column.name)) for column in encoder.columns}
    slots, values = feature.encode(formula, inputs)
    if feature.one_hot:  # Shade the slots in a chequered pattern.
        places = np.unravel_index(np.array(feature.filled)[slots], [axis.size for axis in feature.axes])
        values = np.sign(values) * np.where(sum(places) % 2, 1, 0.35)
    return shaded(values)


def feature_tiles(problem: Problem, plane: Plane) -> list[dict[str, Any]]:
    """The features in use, in the model's order, then suggestions to switch on."""
    encoder, seen = problem.encoder, problem.seen
    plain = is_pattern(problem) and len(plane.axes) == len(seen.columns) - 1
    tiles = [
        {
            "formula": feature.formula,
            "used": True,
            "wide": feature.wide,
            "slots": feature.slots if feature.one_hot else None,
            "filled": len(feature.filled),
            "picture": plain_picture(feature.formula, plane.axes)
            if plain and not feature.one_hot
            else fitted_picture(problem, plane, encoder, index),
        }
        for index, feature in enumerate(encoder.features)
    ]

    def spare_picture(formula: str) -> Picture | None:
        if plain:
            return plain_picture(formula, plane.axes)
        sample = seen.take(np.arange(min(problem.training.size, 2000)))
        return fitted_picture(problem, plane, Encoder.fit(sample, encoder.target, [formula], [], True), 0)

    spellings = (text for f in encoder.features for text in (f.formula, formulas.quote(f.formula)))
    used = {"".join(text.split()) for text in spellings}
    for formula in suggestions(problem):
        if "".join(formula.split()) not in used:
            with suppress(InputError):  # Such as a column with no value in the sample.
                tiles.append({"formula": formula, "used": False, "picture": spare_picture(formula)})
    return tiles
