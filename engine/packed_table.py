"""An uploaded table as a run file holds it."""

import hashlib
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.reading import MAX_COLUMNS
from descent_lab.engine.table import Column, Table

Holds = Literal["all", "seen", "none"]


def fingerprint_of(table: Table) -> str:
    """Tells whether two tables have the same cells, without giving any of them away."""
    digest = hashlib.sha256(repr([(column.name, column.categories) for column in table.columns]).encode())
    for column in table.columns:
        digest.update(np.where(np.isnan(column.values), np.inf, column.values).astype("<f8").tobytes())
    return digest.hexdigest()


class PackedColumn(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    name: str = Field(min_length=1, max_length=200)
    categories: tuple[str, ...] | None = None
    usable: bool = True
    unit: str = Field("", max_length=20)
    values: list[Annotated[float, Field(ge=-1e300, le=1e300)] | None] = Field(
        max_length=MAX_ROWS, description="Numbers, or positions in `categories`. Null is a missing cell."
    )

    @classmethod
    def of(cls, column: Column, *, whole: bool) -> "PackedColumn":
        values, categories = column.values, column.categories
        if categories is not None and not whole:  # A category that only test rows have is test data too.
            used = np.unique(values[~np.isnan(values)])
            values = np.where(np.isnan(values), np.nan, used.searchsorted(values))
            categories = tuple(categories[int(code)] for code in used)
        cells = [None if value != value else value for value in values.tolist()]
        return cls.model_construct(
            name=column.name, categories=categories, usable=column.usable, unit=column.unit, values=cells
        )

    def column(self) -> Column:
        values = np.array(self.values, float)
        codes = values[~np.isnan(values)]
        if self.categories is not None and not np.isin(codes, np.arange(len(self.categories))).all():
            raise InputError("data.columns", f"'{self.name}' has a cell that is none of its categories.")
        return Column(self.name, values, self.categories, self.usable, self.unit)


class Source(BaseModel):
    """Which table a run learned from."""

    name: str = Field(max_length=100)
    fingerprint: str = Field(max_length=64, description="Of the whole table.")


class PackedTable(Source):
    holds: Holds = Field(
        description="`seen` is the training rows, then the validation rows, and no test row."
    )
    columns: list[PackedColumn] = Field([], max_length=MAX_COLUMNS)

    def table(self) -> Table:
        columns = tuple(column.column() for column in self.columns)
        if len({len(column.values) for column in columns}) != 1:
            raise InputError("data.columns", "The columns must all have the same number of rows.")
        if len({column.name for column in columns}) < len(columns):
            raise InputError("data.columns", "Two columns have the same name.")
        return Table(columns)
