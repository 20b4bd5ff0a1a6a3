"""Arrays, data frames and files, turned into the engine's tables."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from descent_lab.engine.encoder import InputColumn
from descent_lab.engine.errors import InputError
from descent_lab.engine.model import Model
from descent_lab.engine.packed_table import Source, fingerprint_of
from descent_lab.engine.reading import ReadOptions, read_table, table_from_columns
from descent_lab.engine.reading.categories import tidied
from descent_lab.engine.reading.grid import collect
from descent_lab.engine.reading.kinds import ColumnReader
from descent_lab.engine.reading.text import open_text
from descent_lab.engine.reading.workbook import is_workbook, open_workbook
from descent_lab.engine.records import read_column
from descent_lab.engine.table import Column, Table


class Data(NamedTuple):
    table: Table
    source: Source
    notes: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.source.fingerprint[:32]


def plain_values(value: Any) -> Any:
    """NumPy's arrays and numbers, ranges and tuples, as the lists and numbers of JSON."""
    if isinstance(value, Mapping):
        return {plain_values(key): plain_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain_values(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def take_data(data: Any, read: Mapping[str, Any] | None, fields: dict[str, Any]) -> Data | None:
    """Read `data`, or a table given as `dataset`, and point `fields` at it."""
    if not isinstance(fields.get("dataset", ""), str) and data is None:
        data = fields.pop("dataset")
    if data is None:
        return None
    if "dataset" in fields:
        raise InputError("dataset", "Give either a dataset or data of your own, not both.")
    chosen = {name: fields[name] for name in ("target", "task") if fields.get(name)}
    found = read_data(data, chosen | dict(read or {}))
    fields["dataset"] = found.id
    return found


def read_data(data: Any, read: Mapping[str, Any]) -> Data:
    name, columns = "your data", None
    if isinstance(data, tuple) and len(data) == 2:
        inputs, targets = data
        columns, target = named_columns(inputs), str(getattr(targets, "name", None) or "y")
        if target in columns:
            raise InputError(
                "data", f"The inputs already have a column called '{target}', the target's name."
            )
        columns[target] = (
            targets.ravel() if np.shape(targets)[1:] == (1,) and hasattr(targets, "ravel") else targets
        )
        read = {"target": target, **read}
    elif not isinstance(data, str | os.PathLike):
        columns = named_columns(data)
    try:
        options = ReadOptions.model_validate(read)
    except ValidationError as error:
        raise InputError.from_pydantic(error.errors()[0]) from None
    if columns is None:
        name, reading = Path(data).name[:100], read_table(Path(data).read_bytes(), options)
    else:
        reading = table_from_columns(columns, options)
    return Data(reading.table, Source(name=name, fingerprint=fingerprint_of(reading.table)), reading.notes)


def named_columns(data: Any) -> dict[str, Any]:
    """The columns of a plain array are called x1, x2 and so on."""
    if isinstance(data, Mapping):
        return {str(name): column for name, column in data.items()}
    if hasattr(data, "columns"):
        return {str(name): data[name] for name in data.columns}
    if isinstance(data, list) and data and isinstance(data[0], Mapping):
        return {name: [row.get(name) for row in data] for name in data[0]}
    array = np.asarray(data, dtype=None if hasattr(data, "dtype") else object)
    if array.dtype.names:
        return {name: array[name] for name in array.dtype.names}
    if array.ndim not in (1, 2) or not len(array):
        raise InputError(
            "data", "Give a data frame, a dict of columns, a 2-D array, a pair (X, y) or a path."
        )
    return {f"x{index + 1}": column for index, column in enumerate(array.reshape(len(array), -1).T)}


def rows_to_predict(model: Model, rows: Any) -> Table:
    wanted = model.encoder.columns
    if isinstance(rows, Table):
        return rows
    if isinstance(rows, str | os.PathLike):
        return rows_in_file(Path(rows).read_bytes(), wanted)
    if isinstance(rows, Mapping) and not any(np.ndim(value) for value in rows.values()):
        rows = [rows]
    if isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows):
        return model.table_of(rows)
    given = named_columns(rows)
    names = [column.name for column in wanted]
    if isinstance(rows, np.ndarray | list) and not set(names) <= set(given):
        if len(given) != len(names):
            raise InputError(
                "rows", f"Each row needs {len(names)} values, in this order: {', '.join(names)}."
            )
        given = dict(zip(names, given.values(), strict=True))
    given = dict(zip(tidied(list(given)), given.values(), strict=True))
    present = Table(tuple(Column(name, np.empty(0)) for name in given))
    columns = tuple(column_like(column, given[present.column(column.name, "rows").name]) for column in wanted)
    if len({len(column.values) for column in columns}) > 1:
        raise InputError("rows", "The columns must all have the same number of rows.")
    return Table(columns)


def column_like(wanted: InputColumn, cells: Any) -> Column:
    values = np.asarray(cells, dtype=None if hasattr(cells, "dtype") else object)
    if wanted.categories is None and values.dtype.kind in "iuf" and not np.isinf(values).any():
        return Column(wanted.name, values.astype(float))
    # Each data frame library has its own missing value, and pandas' refuses to be compared.
    listed = cells.to_numpy(object, na_value=None) if hasattr(cells, "isna") else values
    records = [{wanted.name: cell} for cell in listed.tolist()]
    return read_column(Column(wanted.name, np.empty(0), wanted.categories), records, "rows")


def rows_in_file(raw: bytes, wanted: Sequence[InputColumn]) -> Table:
    """By the rules of an upload, but one row or one column will do, and the model decides the kinds."""
    source = open_workbook(raw, None) if is_workbook(raw) else open_text(raw)
    grid = collect(source, None)
    texts = dict(zip((name.strip() for name in tidied(grid.names)), grid.texts, strict=True))
    if not any(texts):
        texts = {f"column_{index + 1}": text for index, text in enumerate(grid.texts)}
    present = Table(tuple(Column(name, np.empty(0)) for name in texts))
    kinds = {present.column(c.name, "rows").name: "category" if c.categories else "number" for c in wanted}
    reader = ColumnReader(ReadOptions.model_validate({"kinds": kinds}), grid.places, source.separator)
    return Table(tuple(reader.read({name: texts[name] for name in kinds})))
