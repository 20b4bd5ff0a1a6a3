"""The slice of input space that a map shows: one or two columns vary, and the others are held still."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.generators import EXTENT
from descent_lab.engine.problem import Problem
from descent_lab.engine.records import read_column
from descent_lab.engine.table import Column, Table

MAX_AXIS_CATEGORIES = 40


class Span(BaseModel, frozen=True):
    """An axis. The categories of a category axis sit at 0, 1, 2 and so on."""

    name: str
    low: float
    high: float
    categories: tuple[str, ...] | None = None
    unit: str = ""

    @classmethod
    def of(cls, column: Column) -> Self:
        present = column.values[~np.isnan(column.values)]
        if column.categories is not None:
            counts = np.bincount(present.astype(int))
            commonest = np.argsort(-counts, kind="stable")[
                : min(MAX_AXIS_CATEGORIES, np.count_nonzero(counts))
            ]
            names = tuple(sorted(column.categories[code] for code in commonest))
            return cls(name=column.name, low=-0.5, high=max(len(names), 1) - 0.5, categories=names)
        low, high = (present.min(), present.max()) if len(present) else (0, 0)
        margin = 0.04 * (high - low) or 0.04 * abs(high) or 1
        return cls(name=column.name, low=low - margin, high=high + margin, unit=column.unit)

    def centres(self, cells: int) -> Floats:
        return self.low + (np.arange(cells) + 0.5) * ((self.high - self.low) / cells)

    def positions(self, column: Column) -> Floats:
        """Where each row of `column` falls on this axis; NaN if it has no place."""
        if self.categories is None:
            return column.values
        places = [
            self.categories.index(n) if n in self.categories else np.nan for n in column.categories or ()
        ]
        positions: Floats = np.array([*places, np.nan])[np.nan_to_num(column.values, nan=-1).astype(int)]
        return positions

    def widened(self, width: float) -> Self:
        middle = (self.low + self.high) / 2
        return self.model_copy(update={"low": middle - width / 2, "high": middle + width / 2})


class Plane(BaseModel, frozen=True):
    """With one axis, a map is a curve, and `height` is the target's axis."""

    axes: tuple[Span, ...]
    height: Span | None
    held: dict[str, float | str]

    @classmethod
    def of(cls, problem: Problem, axes: Sequence[str] = (), held: Mapping[str, Any] | None = None) -> Self:
        """Columns not named in `held` stay at their training median, or their commonest category."""
        seen, target = problem.seen, problem.encoder.target
        names = list(axes) or usual_axes(problem)
        if target.name in names or len(set(names)) != len(names):
            raise InputError(
                "axes", "Choose different columns for the axes, and not the one being predicted."
            )
        spans = [steady_span(problem, name) for name in names]
        if problem.available is None:
            spans = [Span(name=name, low=-EXTENT, high=EXTENT) for name in names]
        elif [name.lower() for name in names] == ["longitude", "latitude"] and not any(
            s.categories for s in spans
        ):
            spans = true_to_the_ground(*spans)

        height = None
        if len(spans) == 1:
            is_number = target.classes is None
            height = (
                steady_span(problem, target.name)
                if is_number
                else Span(name="probability", low=-0.05, high=1.05)
            )
        values = {column.name: column.usual for column in problem.encoder.columns if column.name not in names}
        for name, value in (held or {}).items():
            if name in values and value is not None:
                column = read_column(seen.column(name), [{name: value}], "held")
                if not np.isnan(code := column.values[0]):
                    values[name] = code if column.categories is None else column.categories[int(code)]
        return cls(axes=tuple(spans), height=height, held=values)

    def shape(self, cells: int) -> tuple[int, int]:
        """Rows and columns of a grid with that many cells a side."""
        return cells if len(self.axes) == 2 else 1, cells

    def grid(self, cells: int, like: Table) -> Table:
        """The centre of every cell, row by row from the bottom left. Other columns of `like` are held or missing."""
        size = math.prod(self.shape(cells))
        meshes = np.meshgrid(*(span.centres(cells) for span in self.axes))
        varying = {
            span.name: Column(
                span.name, mesh.ravel().round() if span.categories else mesh.ravel(), span.categories
            )
            for span, mesh in zip(self.axes, meshes, strict=True)
            if span.categories != ()
        }

        def still(column: Column) -> Column:
            value = self.held.get(column.name, np.nan)
            if isinstance(value, str):
                return Column(column.name, np.broadcast_to(0.0, size), (value,))
            return Column(
                column.name, np.broadcast_to(value, size), None if column.categories is None else ()
            )

        return Table(tuple(varying.get(column.name) or still(column) for column in like.columns))


def steady_span(problem: Problem, name: str) -> Span:
    """Drawn rows get no margin of their own, so that the axis does not creep away from under the brush."""
    column, drawn = problem.seen.column(name, "axes"), problem.row_ids < 0
    if column.categories is not None or drawn.all() or not drawn.any():
        return Span.of(column)
    span = Span.of(replace(column, values=column.values[~drawn]))
    reach = np.append(column.values[drawn], [span.low, span.high])
    return span.model_copy(update={"low": float(np.nanmin(reach)), "high": float(np.nanmax(reach))})


def usual_axes(problem: Problem) -> list[str]:
    """The dataset's own axes if the model uses them, else the columns that it does use, numbers first."""
    seen, target = problem.seen, problem.encoder.target
    used = [column.name for column in sorted(problem.encoder.columns, key=lambda c: c.categories is not None)]
    own = [name for name in seen.axes or () if name != target.name]
    places = [name for part in ("longitude", "latitude") for name in used if name.lower() == part]
    if own and (problem.available is None or (len(own) == 2 and set(own) <= set(used))):
        return own
    if len(places) == 2:
        return places
    if len(used) == 1 and target.classes is not None:
        used += [c.name for c in seen.columns if c.usable and c.name not in (used[0], target.name)]
    return used[:2]


def true_to_the_ground(east: Span, north: Span) -> list[Span]:
    """Widen one axis so that a kilometre is the same length in both directions of a square map."""
    shrink = max(math.cos(math.radians((north.low + north.high) / 2)), 0.1)
    side = max((east.high - east.low) * shrink, north.high - north.low)
    return [east.widened(side / shrink), north.widened(side)]
