"""A run that has ended, with as much of its data as is still at hand."""

from dataclasses import dataclass

import numpy as np

from descent_lab.engine.encoder import Encoder
from descent_lab.engine.errors import InputError
from descent_lab.engine.model import Model
from descent_lab.engine.packed_table import Source
from descent_lab.engine.problem import Problem, prepare
from descent_lab.engine.result import Result, Revealed
from descent_lab.engine.spreadsheet import table_csv
from descent_lab.engine.table import Column, Table


@dataclass
class Kept:
    result: Result
    model: Model
    source: Source | None = None  # None for built-in data.
    table: Table | None = None  # The whole of the source.
    problem: Problem | None = None
    test: Revealed | None = None  # Only once it has been revealed.

    def attach(self, table: Table | None) -> None:
        """Take up the run's whole table, or with None its built-in data."""
        problem = prepare(self.result.spec, lambda _: table)
        # The kernels check no bounds, so rows must be encoded just as this model expects them.
        if layout_of(problem.encoder) != layout_of(self.model.encoder):
            raise InputError("dataset", "This is not the data that the run's model was trained on.")
        self.table, self.problem = table, problem

    def attach_seen(self, seen: Table) -> None:
        """Take up the training rows followed by the validation rows, when the rest are not to be had."""
        encoder, rows = self.model.encoder, np.arange(len(seen))
        size = self.result.train.rows
        if not 0 < size <= len(seen):
            raise InputError(
                "data.columns", f"There are {len(seen):,} rows, but the run trained on {size:,}."
            )
        training, validation = (encoder.encode(seen.take(part)) for part in np.split(rows, [size]))
        self.problem = Problem({}, encoder, seen, rows, training, validation, seen.take(rows[:0]), len(seen))

    def with_data(self, *, whole: bool = False) -> Problem:
        if self.problem is None:
            raise InputError("dataset", "This run's data is not here, so it can only predict new rows.")
        if whole and self.source and self.table is None:
            raise InputError("dataset", "This run came without its test rows. Open it with its whole table.")
        return self.problem

    def data_csv(self) -> str:
        """The training and validation rows. Never a test row."""
        problem = self.with_data()
        name = "part"
        while any(column.name == name for column in problem.seen.columns):
            name += "_"
        parts = np.repeat([0.0, 1.0], [problem.training.size, problem.validation.size])
        return table_csv(Table((*problem.seen.columns, Column(name, parts, ("train", "validation")))))


def layout_of(encoder: Encoder) -> object:
    """All but the fitted numbers, whose last digits can differ between processors."""
    features = [(f.formula, f.wide, [axis.size for axis in f.axes], f.filled) for f in encoder.features]
    return features, encoder.target.name, encoder.target.classes
