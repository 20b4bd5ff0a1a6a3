"""Named columns of equal length: the one shape that generated, built-in and uploaded data all take."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from descent_lab.engine.arrays import Floats, Integers
from descent_lab.engine.errors import InputError, unknown

Kind = Literal["number", "category"]
Task = Literal["regression", "classification"]


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, or positions in `categories`. NaN marks a missing cell."""

    name: str
    values: Floats
    categories: tuple[str, ...] | None = None
    usable: bool = True  # False for ids, names and constants, which are features only on request.
    unit: str = ""  # A sign written before the number, such as "$".

    @property
    def kind(self) -> Kind:
        return "number" if self.categories is None else "category"


@dataclass(frozen=True, eq=False)
class Table:
    """Columns, with what the dataset suggests when a spec leaves the choice open."""

    columns: tuple[Column, ...]
    target: str | None = None
    task: Task | None = None
    features: tuple[str, ...] | None = None
    axes: tuple[str, ...] | None = None  # The columns to draw across and up.

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def column(self, name: str, field: str = "features") -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(field, unknown("column", name, (column.name for column in self.columns)))

    def take(self, rows: Integers) -> Self:
        return replace(self, columns=tuple(replace(c, values=c.values[rows]) for c in self.columns))
