"""Generated datasets. To add one, write a function here with `@dataset`.

A function gets six uniform numbers per row and uses only that row's own, so asking for more rows never
changes the earlier ones. It returns the inputs [row, input] and the targets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from descent_lab.engine.arrays import Floats
from descent_lab.engine.streams import Stream, generator
from descent_lab.engine.table import Column, Table, Task

EXTENT = 6.0  # Inputs lie within this distance of zero.
Recipe = Callable[[Floats, float], tuple[Floats, Floats]]


class Generated(NamedTuple):
    recipe: Recipe
    title: str
    task: Task
    noise: float  # The default.
    description: str


GENERATED: dict[str, Generated] = {}


def dataset(title: str, task: Task = "classification", noise: float = 0.0) -> Callable[[Recipe], Recipe]:
    def register(recipe: Recipe) -> Recipe:
        GENERATED[recipe.__name__] = Generated(recipe, title, task, noise, recipe.__doc__ or "")
        return recipe

    return register


def generate(name: str, samples: int, noise: float, seed: int) -> Table:
    entry = GENERATED[name]
    inputs, targets = entry.recipe(generator(seed, Stream.DATA).random((samples, 6)), noise)
    names = tuple(f"x{index + 1}" for index in range(inputs.shape[1]))
    columns = [Column(name, values) for name, values in zip(names, inputs.T, strict=True)]
    return Table((*columns, Column("y", targets.astype(float))), target="y", task=entry.task, axes=names)


def moved(points: Floats, chance: Floats, reach: float) -> Floats:
    """Each point, moved uniformly by up to `reach` on each axis."""
    return points + reach * (2 * chance[:, 4:6] - 1)


def scattered(points: Floats, chance: Floats, reach: float) -> Floats:
    """As `moved`, with points that would leave the map bounced back in."""
    points = moved(points, chance, reach)
    bounced: Floats = 2 * points.clip(-EXTENT, EXTENT) - points
    return bounced


def polar(radius: Floats, turns: Floats) -> Floats:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def bell(chance: Floats) -> Floats:
    """Two standard normal numbers per row (Box and Muller)."""
    return polar(np.sqrt(-2 * np.log1p(-chance[:, 2])), chance[:, 3])


def in_turn(chance: Floats, classes: int) -> Floats:
    return np.arange(len(chance), dtype=float) % classes


@dataset("XOR")
def xor(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """Opposite corners share a class, so no straight line can split them."""
    points = 10 * chance[:, :2] - 5
    points += 0.3 * np.sign(points)
    return points, 1.0 * (moved(points, chance, 5 * noise).prod(axis=1) > 0)


@dataset("Circle")
def circle(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """One class inside a ring of the other."""
    radius = np.where(in_turn(chance, 2), 2.5 * np.sqrt(chance[:, 0]), 3.5 + 1.5 * chance[:, 0])
    points = polar(radius, chance[:, 1])
    return points, 1.0 * (np.hypot(*moved(points, chance, 5 * noise).T) < 3)


@dataset("Spiral")
def spiral(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """Two arms wound round each other: the hard one."""
    arm, along = in_turn(chance, 2), 0.06 + 0.94 * chance[:, 0] ** 0.75
    return scattered(polar(5.4 * along, 1.75 * along + arm / 2), chance, 2.5 * noise), arm


@dataset("Blobs")
def blobs(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """Two clouds that a straight line can split."""
    side = in_turn(chance, 2)
    return scattered((4 * side - 2)[:, None] + 0.75 * bell(chance), chance, 7 * noise), side


@dataset("Moons")
def moons(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """Two interlocking arcs."""
    side = in_turn(chance, 2)
    arc = polar(3.0 + 0.6 * chance[:, 1], chance[:, 0] / 2) - [1.65, 0.8]
    return scattered(arc * (1 - 2 * side)[:, None], chance, 5 * noise), side


@dataset("Rings")
def rings(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """Three classes, one inside the next."""
    ring = in_turn(chance, 3)
    return scattered(polar(0.3 + 2 * ring + chance[:, 0], chance[:, 1]), chance, 3 * noise), ring


@dataset("Plane", "regression")
def plane(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """A value that rises steadily towards one corner."""
    points = EXTENT * (2 * chance[:, :2] - 1)
    return points, moved(points, chance, 5 * noise).sum(axis=1) / 10


@dataset("Bumps", "regression")
def bumps(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """Three hills and three hollows."""
    points = EXTENT * (2 * chance[:, :2] - 1)
    x1, x2 = moved(points, chance, 5 * noise).T
    places = [(-4, 2.5, 1), (0, 2.5, -1), (4, 2.5, 1), (-4, -2.5, -1), (0, -2.5, 1), (4, -2.5, -1)]
    return points, np.sum(
        [sign * np.exp(-((x1 - a) ** 2 + (x2 - b) ** 2) / 2.5) for a, b, sign in places], axis=0
    )


@dataset("Line", "regression", noise=0.25)
def line(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """One input, and points around a straight line."""
    x1 = 11 * chance[:, :1] - 5.5
    return x1, 0.7 * x1[:, 0] + 1 + 3 * noise * bell(chance)[:, 0]


@dataset("Wave", "regression", noise=0.25)
def wave(chance: Floats, noise: float) -> tuple[Floats, Floats]:
    """One input, and points around a curve."""
    x1 = 11 * chance[:, :1] - 5.5
    return x1, 3.5 * np.sin(0.8 * x1[:, 0] + 0.4) + 3 * noise * bell(chance)[:, 0]
