"""Practice landscapes: losses that need no data, descended by the engine's own optimizers."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from descent_lab.engine.arrays import Floats
from descent_lab.engine.descent.walk import stride
from descent_lab.engine.optimizers import OPTIMIZERS, pace_at
from descent_lab.engine.spec import Input, LearningRate, Optimizer

EXTENT = 5
CELLS = 81
NEAR = 0.15  # A descent that stays this close to a flat spot has stopped there.
FAR = 1e4

Profile = Callable[[Floats], tuple[Floats, Floats]]  # Height and slope, along one axis.


def parabola(steepness: float) -> Profile:
    return lambda t: (steepness * t**2, 2 * steepness * t)


def two_dips(t: Floats) -> tuple[Floats, Floats]:
    return (t**2 - 12) ** 2 / 48, t * (t**2 - 12) / 12


def ripples(t: Floats) -> tuple[Floats, Floats]:
    return 0.08 * t**2 + 0.5 * (1 - np.cos(3 * t)), 0.16 * t + 1.5 * np.sin(3 * t)


class Landscape(NamedTuple):
    """Its height is the sum of a profile along each axis, and its lowest is zero."""

    x: Profile
    y: Profile

    def at(self, points: Floats) -> tuple[Floats, Floats]:
        """Height [...] and gradient [..., 2]."""
        heights, slopes = zip(self.x(points[..., 0]), self.y(points[..., 1]), strict=True)
        return heights[0] + heights[1], np.stack(slopes, axis=-1)


LANDSCAPES = {
    "bowl": Landscape(parabola(1), parabola(1)),
    "valley": Landscape(parabola(0.25), parabola(5)),
    "saddle": Landscape(parabola(0.25), two_dips),
    "egg_crate": Landscape(ripples, ripples),
}
if TYPE_CHECKING:
    LandscapeName = str
else:
    LandscapeName = Literal[tuple(LANDSCAPES)]

Coordinate = Annotated[float, Field(ge=-EXTENT, le=EXTENT)]
Outcome = Literal["global", "local", "saddle", "moving", "diverged"]


class PracticeRequest(Input):
    landscape: LandscapeName = "bowl"
    starts: tuple[tuple[Coordinate, Coordinate], ...] = Field((), max_length=100)
    optimizer: Optimizer = "sgd"
    learning_rate: LearningRate = 0.03
    steps: int = Field(500, ge=1, le=5000)


class Descent(BaseModel):
    outcome: Outcome = Field(description="Where it stopped. `saddle` is any flat spot that is not a minimum.")
    path: list[list[float]] = Field(description="[x, y] at each of `steps`, for as long as it stays finite.")
    loss: list[float]


class Practice(BaseModel):
    x: list[float]
    y: list[float]
    loss: list[list[float]] = Field(description="[row of y][column of x]")
    lowest: list[list[float]] = Field(description="The global minima.")
    steps: list[int]
    descents: list[Descent]


def practise(request: PracticeRequest) -> Practice:
    landscape, optimizer = LANDSCAPES[request.landscape], OPTIMIZERS[request.optimizer].function
    points = np.array(request.starts, float).reshape(-1, 2)
    mean, square, trail = np.zeros_like(points), np.zeros_like(points), [points]
    for age in range(1, request.steps + 1):
        pace = pace_at(age, request.learning_rate, 0)
        move, _, mean, square = optimizer(landscape.at(points)[1], mean, square, pace)
        points = np.where(np.abs(points - move) < FAR, points - move, np.nan)
        trail.append(points)

    steps = [0]
    while steps[-1] < request.steps:
        steps.append(min(request.steps, steps[-1] + stride(steps[-1])))
    spots, kinds = flat_spots(landscape)
    descents = []
    for path in np.array(trail).swapaxes(0, 1):
        strayed = np.linalg.norm(path[-10:, None] - spots, axis=-1).max(axis=0)
        outcome: Outcome = kinds[strayed.argmin()] if strayed.min() < NEAR else "moving"
        shown = path[steps][np.isfinite(path[steps]).all(axis=1)]
        descents.append(
            Descent(
                outcome=outcome if np.isfinite(path[-1]).all() else "diverged",
                path=shown.round(4).tolist(),
                loss=landscape.at(shown)[0].round(5).tolist(),
            )
        )
    axis = np.linspace(-EXTENT, EXTENT, CELLS)
    return Practice(
        x=axis.tolist(),
        y=axis.tolist(),
        loss=landscape.at(np.stack(np.meshgrid(axis, axis), axis=-1))[0].round(4).tolist(),
        lowest=spots[np.array(kinds) == "global"].round(2).tolist(),
        steps=steps,
        descents=descents,
    )


def flat_spots(landscape: Landscape) -> tuple[Floats, list[Outcome]]:
    """Every point where the gradient is zero, and what kind of place it is."""
    t = np.linspace(-2 * EXTENT, 2 * EXTENT, 8000)
    turns = []
    for profile in landscape:
        rising = profile(t)[1] > 0
        turns.append([((t[at] + t[at + 1]) / 2, rising[at + 1]) for at in np.flatnonzero(np.diff(rising))])
    spots = np.array([(x, y) for x, _ in turns[0] for y, _ in turns[1]])
    dips = [across and up for _, across in turns[0] for _, up in turns[1]]
    heights = landscape.at(spots)[0]
    return spots, [
        "saddle" if not dip else "global" if height < 1e-3 else "local"
        for dip, height in zip(dips, heights, strict=True)
    ]
