"""Turn table rows into the numbers that the network sees, using only what the training rows taught."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel

from descent_lab.engine import features, formulas
from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.features import Feature
from descent_lab.engine.kernels.layout import Rows, blank_rows
from descent_lab.engine.limits import MAX_CELLS
from descent_lab.engine.table import Column, Table, Task

Label = int | float | str


class InputColumn(BaseModel, frozen=True):
    """A column that the features read. Missing cells get `fill`: the median, or the commonest category."""

    name: str
    fill: float
    categories: tuple[str, ...] | None = None

    @classmethod
    def fit(cls, column: Column) -> Self:
        present = column.values[~np.isnan(column.values)]
        if not len(present):
            raise InputError("features", f"'{column.name}' is empty in every training row.", 0)
        if column.categories is None:
            return cls(name=column.name, fill=float(np.median(present)))
        counts = np.bincount(present.astype(int))
        seen = sorted((column.categories[code], counts[code]) for code in np.flatnonzero(counts))
        names, tallies = zip(*seen, strict=True)
        return cls(name=column.name, fill=int(np.argmax(tallies)), categories=names)

    @property
    def usual(self) -> float | str:
        return self.fill if self.categories is None else self.categories[int(self.fill)]

    def read(self, column: Column) -> Floats:
        missing = np.isnan(column.values)
        if self.categories is None:
            return np.where(missing, self.fill, column.values)
        position = {name: index for index, name in enumerate(self.categories)}
        codes = np.array([*(position.get(name, -1) for name in column.categories or ()), self.fill], float)
        positions: Floats = codes[np.where(missing, -1, column.values).astype(int)]
        return positions


class Target(BaseModel, frozen=True):
    """What is predicted: one of `classes`, or a number that the network sees as (number - centre) / scale."""

    name: str
    classes: tuple[Label, ...] | None = None
    centre: float = 0.0
    scale: float = 1.0
    unit: str = ""

    @classmethod
    def fit(cls, column: Column, task: Task, standardize: bool) -> Self:
        if task == "classification":
            return cls(name=column.name, classes=tuple(sorted(labels_of(column, np.unique(column.values)))))
        centre, scale = features.centre_and_scale(column.values) if standardize else (0, 1)
        return cls(name=column.name, centre=centre, scale=scale, unit=column.unit)

    @property
    def outputs(self) -> int:
        return len(self.classes) if self.classes and len(self.classes) > 2 else 1

    def encode(self, column: Column) -> Floats:
        if self.classes is None:
            return (column.values - self.centre) / self.scale
        values, rows = np.unique(column.values, return_inverse=True)
        return np.array([self.classes.index(label) for label in labels_of(column, values)], float)[rows]


def labels_of(column: Column, values: Floats) -> list[Label]:
    if column.categories is not None:
        return [column.categories[int(value)] for value in values]
    return [int(value) if value.is_integer() and abs(value) < 2**53 else value for value in values.tolist()]


class Encoder(BaseModel, frozen=True):
    """Plain data, so that it is stored with a run and predicts the same without the dataset."""

    columns: tuple[InputColumn, ...]
    features: tuple[Feature, ...]  # Those fed to the network, then the wide ones.
    target: Target

    @classmethod
    def fit(
        cls, training: Table, target: Target, deep: Sequence[str], wide: Sequence[str], standardize: bool
    ) -> Self:
        available = {column.name: column for column in training.columns}
        kinds = [name for name, column in available.items() if column.categories is not None]
        columns: dict[str, InputColumn] = {}
        inputs: dict[str, Floats] = {}
        fitted = []
        for field, texts in (("features", deep), ("wide", wide)):
            for index, text in enumerate(texts):
                try:
                    formula = formulas.parse(text, available, kinds)
                    if target.name in formula.columns:
                        cause = f"'{target.name}' is the column to predict, so it cannot be a feature too."
                        raise InputError(field, cause, max(text.find(target.name), 0))
                    for name in formula.columns:
                        if name not in columns:
                            columns[name] = InputColumn.fit(available[name])
                            inputs[name] = columns[name].read(available[name])
                    seen = {name: columns[name].categories or () for name in formula.columns}
                    fitted.append(
                        features.fit(
                            text, formula, inputs, seen, wide=field == "wide", standardize=standardize
                        )
                    )
                except InputError as error:
                    raise InputError(f"{field}.{index}", error.cause, error.position) from None
        return cls(columns=tuple(columns.values()), features=tuple(fitted), target=target)

    @cached_property
    def formulas(self) -> list[formulas.Formula]:
        names = {column.name for column in self.columns}
        kinds = {column.name for column in self.columns if column.categories is not None}
        return [formulas.parse(feature.formula, names, kinds) for feature in self.features]

    @cached_property
    def row_order(self) -> list[int]:
        """Positions in `features`, in the order that `Rows` lists them: one-hot features first."""
        return sorted(range(len(self.features)), key=lambda index: not self.features[index].one_hot)

    def encode(self, table: Table, *, labelled: bool = True) -> Rows:
        check_cells(len(table), len(self.features))
        inputs: Mapping[str, Floats] = {c.name: c.read(table.column(c.name)) for c in self.columns}
        rows = blank_rows(len(self.features), sum(feature.one_hot for feature in self.features), len(table))
        with np.errstate(over="ignore"):  # Values past float32 become infinite, which the loss then shows.
            for row, index in enumerate(self.row_order):
                slots, rows.values[row, : rows.size] = self.features[index].encode(
                    self.formulas[index], inputs
                )
                if self.features[index].one_hot:
                    rows.slots[row, : rows.size] = slots
            if labelled:
                rows.targets[0, : rows.size] = self.target.encode(table.column(self.target.name))
        return rows


def check_cells(rows: int, feature_count: int) -> None:
    if rows * feature_count > MAX_CELLS:
        cause = f"{rows:,} rows of {feature_count} features are more than the limit of {MAX_CELLS:,} cells."
        raise InputError("features", cause)
