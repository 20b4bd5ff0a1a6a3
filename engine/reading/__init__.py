"""People's own data to a `Table`, with plain notes on everything that had to be decided.

bytes -> rows (`text`, `aligned`, `workbook`) -> columns of text (`grid`, `layout`) -> numbers and categories
(`kinds`, `numerals`, `categories`, `dates`) -> features and target (`roles`)
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_lab.engine.arrays import Floats
from descent_lab.engine.errors import InputError
from descent_lab.engine.limits import MAX_ROWS
from descent_lab.engine.reading.assemble import assemble
from descent_lab.engine.reading.cells import JOINER, Places
from descent_lab.engine.reading.grid import collect
from descent_lab.engine.reading.limits import MAX_BYTES, MAX_COLUMNS, MEGABYTE, check_size
from descent_lab.engine.reading.options import Reading, ReadOptions
from descent_lab.engine.reading.text import open_text
from descent_lab.engine.reading.workbook import is_workbook, open_workbook
from descent_lab.engine.wording import counted, quoted

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "ReadOptions",
    "Reading",
    "read_table",
    "table_from_columns",
]


def read_table(raw: bytes, options: ReadOptions | None = None) -> Reading:
    """Read a text file or a workbook. Raises `InputError` for one that is too large or is no table."""
    options = options or ReadOptions()
    if len(raw) > MAX_BYTES:
        raise InputError("file", f"The file is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit.")
    if not raw:
        raise InputError("file", "The file is empty.")
    source = open_workbook(raw, options.sheet) if is_workbook(raw) else open_text(raw)
    grid = collect(source, options.header_row)
    reading = assemble(grid.names, grid.texts, grid.places, options, source.separator)
    notes = (*grid.notes, *reading.notes)
    return replace(reading, notes=notes, header_row=grid.header_row, sheets=source.sheets, sheet=source.sheet)


def _numbers_or_text(values: NDArray[Any]) -> str | Floats:
    if values.dtype.kind in "iuf":
        return values.astype(np.float64)
    cells = values.astype(str).tolist() if values.dtype.kind in "MS" else values.tolist()
    return JOINER.join("" if cell is None else str(cell).replace(JOINER, "") for cell in cells)


def table_from_columns(
    columns: Mapping[str, Sequence[Any] | NDArray[Any]], options: ReadOptions | None = None
) -> Reading:
    """Read lists, arrays or a data frame by the same rules as a file. The data is copied."""
    options = options or ReadOptions()
    names, arrays = [], []
    for name, column in columns.items():
        values = np.asarray(column, dtype=None if hasattr(column, "dtype") else object)
        if values.ndim != 1:
            raise InputError("file", f"{quoted(str(name))} must have one value for each row.")
        names.append(str(name))
        arrays.append(values)
        if len(values) != len(arrays[0]):
            lengths = f"{counted(len(values), 'row')}, but {quoted(names[0])} has {len(arrays[0]):,}"
            raise InputError("file", f"{quoted(names[-1])} has {lengths}.")
    if not arrays:
        raise InputError("file", "There are no columns.")
    check_size(len(arrays[0]), len(arrays))
    options = options.model_copy(update={"decimal": options.decimal or "."})
    return assemble(
        names, list(map(_numbers_or_text, arrays)), Places("row", range(1, len(arrays[0]) + 1)), options
    )
