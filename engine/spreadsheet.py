"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from itertools import chain
from typing import Any

from descent_lab.engine.table import Column, Table

FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_text(cell: Any) -> Any:
    """A leading apostrophe keeps text from being run as a formula. Numbers stay numbers; NaN is left empty."""
    if isinstance(cell, str):
        return (
            f"'{cell}" if cell.lstrip().startswith(FORMULA_SIGNS) or cell.startswith(("\t", "\r")) else cell
        )
    return None if cell != cell else cell


def to_csv(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(as_text, row) for row in chain([header], rows))
    return out.getvalue()


def cells_of(column: Column) -> list[Any]:
    """Category names, numbers with no needless ".0", and None for a missing cell."""
    values, names = column.values.tolist(), column.categories
    if names is not None:
        return [None if code != code else names[int(code)] for code in values]
    return [None if x != x else int(x) if x.is_integer() and abs(x) < 1e15 else x for x in values]


def table_csv(table: Table) -> str:
    return to_csv((column.name for column in table.columns), zip(*map(cells_of, table.columns), strict=True))
