"""Rows given one at a time, as `{"x1": 1, "x2": 2}`: for predictions, and for points drawn by hand."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from descent_lab.engine.errors import InputError
from descent_lab.engine.table import Column

Record = Mapping[str, Any]


def read_column(like: Column, records: Sequence[Record], field: str) -> Column:
    """The records' cells for a column of the same name and kind as `like`. Absent or null cells are missing."""
    cells = [record.get(like.name) for record in records]
    if like.categories is None:
        try:
            values = np.array(cells, float)
            if values.ndim == 1 and not np.isinf(values).any():
                return replace(like, values=values)
        except (TypeError, ValueError, OverflowError):
            pass
        row = next(row for row, cell in enumerate(cells) if not is_number(cell))
        raise InputError(f"{field}.{row}.{like.name}", f"'{str(cells[row])[:40]}' is not a finite number.")

    # Letter case and outer spaces do not make a new category, just as in an uploaded file.
    names = list(like.categories)
    codes = {name.casefold(): code for code, name in enumerate(names)}

    def code_of(cell: Any) -> float:
        if cell is None or cell != cell:
            return math.nan
        name = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
        if name.casefold() not in codes:
            codes[name.casefold()] = len(names)
            names.append(name)
        return codes[name.casefold()]

    return replace(like, values=np.array([code_of(cell) for cell in cells], float), categories=tuple(names))


def is_number(cell: Any) -> bool:
    try:
        return cell is None or not math.isinf(float(cell))
    except (TypeError, ValueError, OverflowError):
        return False
