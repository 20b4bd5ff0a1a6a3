"""What a session last drew, for others to look at: the wall, and students who follow the teacher."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.spec import Change, Spec
from descent_lab.engine.trainer import Trainer

Array = np.typing.NDArray[Any]


class Shown(NamedTuple):
    """Only references to what was drawn anyway. Nothing in it changes afterwards, so any thread may read it."""

    scene: dict[str, Any]
    asked: Spec  # As the run was opened.
    spec: Spec
    changes: Sequence[Change]
    current: Spec
    header: dict[str, Any]
    arrays: dict[str, Array]
    thumbnails: Array | None  # The latest, since not every frame has them.
    points: Floats  # The whole curve.
    report: dict[str, Any]
    checkpoint: Trainer  # The latest.


def coarser(grid: Array, most: int) -> Array:
    """Block means of [output, row, column], with at most `most` cells a side, or twice that along a curve."""
    outputs, rows, columns = grid.shape
    across = math.ceil(columns / (most if rows > 1 else 2 * most))
    if across == 1:
        return grid
    up = across if rows > 1 else 1
    whole = grid[:, : rows - rows % up, : columns - columns % across]
    blocks = whole.reshape(outputs, rows // up, up, columns // across, across)
    means: Array = blocks.sum(axis=(2, 4), dtype=np.int32) // (up * across)
    return means.astype(grid.dtype)
