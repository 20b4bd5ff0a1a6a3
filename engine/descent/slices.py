"""Flat slices through the space of parameters, and how much of each to show."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.descent import line
from descent_lab.engine.descent.parameters import name_of
from descent_lab.engine.network import Network
from descent_lab.engine.trainer import Trainer

PlaneName = Literal["line", "parameters", "path", "seeds"]
# Enough to find a path's main directions. With more, LAPACK wakes threads that spin for longer than the job takes.
GUIDING_POINTS = 24


@dataclass(frozen=True)
class Slice:
    """The point at (x, y) has the parameters origin + [x, y] @ basis."""

    name: PlaneName
    origin: Floats
    basis: Floats
    labels: tuple[str, str]

    @classmethod
    def of_line(cls, network: Network) -> Self:
        return cls("line", *line.data_units(network), ("w (slope)", "b (intercept)"))

    @classmethod
    def of_parameters(cls, network: Network, here: Floats, x: int, y: int) -> Self:
        origin, basis = here.copy(), np.zeros((2, network.size))
        origin[[x, y]], basis[[0, 1], [x, y]] = 0, 1
        return cls("parameters", origin, basis, (name_of(network, x), name_of(network, y)))

    @classmethod
    def of_path(cls, here: Floats, path: Floats) -> Self:
        """The plane through `here` that holds the most of the path, turned so that it starts at bottom left."""
        away = path[:: 1 + len(path) // GUIDING_POINTS] - here
        mixes = np.linalg.eigh(np.einsum("an,bn->ab", away, away))[1].T[:-3:-1]
        basis = orthonormal(mixes @ away, len(here))
        basis[basis @ away[0] > 0] *= -1
        return cls("path", here, basis, ("main direction", "second direction"))

    @classmethod
    def through(cls, here: Floats, others: Floats, seeds: list[int]) -> Self:
        basis = orthonormal(others - here, len(here))
        return cls("seeds", here, basis, (f"towards seed {seeds[0]}", f"towards seed {seeds[1]}"))

    def place(self, parameters: Floats) -> Floats:
        """[..., 2]: the nearest point of the slice."""
        return self.shadow(parameters - self.origin)

    def shadow(self, move: Floats) -> Floats:
        dual = np.linalg.inv(self.basis) if self.name == "line" else self.basis.T
        shadow: Floats = move @ dual
        return shadow

    def moves(self) -> list[tuple[int, float, float, float]] | None:
        """Position, origin and basis of each parameter that varies, if only two do."""
        varying = np.flatnonzero(self.basis.any(axis=0))
        if len(varying) > 2:
            return None
        return [(int(at), self.origin[at], self.basis[0, at], self.basis[1, at]) for at in varying]

    def share(self, path: Floats, here: Floats) -> float | None:
        """How much of the path's squared distance from `here` lies in the slice. None if it never moved."""
        away = path - here
        total = np.square(away).sum()
        return min(1.0, float(np.square(self.shadow(away) @ self.basis).sum() / total)) if total else None


def orthonormal(wanted: Iterable[Floats], size: int) -> Floats:
    """Two directions at right angles. Where those wanted give fewer, the first parameters make up the rest."""
    found: list[Floats] = []
    for direction in chain(wanted, np.eye(2, size)):
        rest = direction - sum((direction @ other) * other for other in found)
        if len(found) < 2 and (length := np.linalg.norm(rest)) > 1e-6 * np.linalg.norm(direction) + 1e-12:
            found.append(rest / length)
    return np.array(found)


def bowl_frame(trainer: Trainer, plane: Slice) -> tuple[Floats, Floats]:
    """Centre and half-widths that hold the whole contour through a line's first start, or through a flat line.

    They depend on neither training nor hand edits, so the picture holds still.
    """
    best, (x, y) = line.least_squares(trainer.problem), line.columns(trainer.problem)
    slope, height = trainer.network.starting_parameters() - best
    excess = max(np.mean((slope * x + height) ** 2), y.var()) or 1.0
    spread = x.std() if np.ptp(x) else abs(x[0]) or 1.0
    # Two moves that each add 1 to the squared error, independently: a tilt about the mean, and a lift.
    moves = plane.shadow(np.array([[1 / spread, -x.mean() / spread], [0, 1]]))
    return plane.place(best), 1.12 * np.sqrt(excess * np.square(moves).sum(axis=0))


def path_frame(places: Floats) -> tuple[Floats, Floats]:
    low, high = places.min(axis=0), places.max(axis=0)
    reach = 0.7 * (high - low)
    return (low + high) / 2, np.maximum(reach, max(0.5 * reach.max(), 1.0))


def axis_through(anchor: float, centre: float, reach: float, cells: int) -> Floats:
    """Evenly spaced values that cover centre ± reach, one of which is `anchor`."""
    spacing = 2 * reach / (cells - 2)
    below = math.ceil((anchor - centre + reach) / spacing - 1e-6)
    return anchor + spacing * (np.arange(cells) - below)
