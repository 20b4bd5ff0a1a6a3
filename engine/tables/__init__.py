"""The built-in tables. Each is loaded on first use and kept. CREDITS.md names their sources."""

import csv
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np

from descent_lab.engine.table import Column, Table
from descent_lab.engine.tables.tictactoe import tictactoe


def _packaged(name: str) -> Table:
    columns = []
    rows = csv.reader(files(__name__).joinpath(f"{name}.csv").read_text().splitlines())
    for title, *cells in zip(*rows, strict=True):
        if cells[0][0].isalpha():
            labels = tuple(sorted(set(cells) - {""}))
            columns.append(
                Column(title, np.array([labels.index(c) if c else np.nan for c in cells], float), labels)
            )
        else:
            columns.append(Column(title, np.array([c or "nan" for c in cells], float)))
    return Table(tuple(columns))


def _houses(name: str) -> Table:
    columns = tuple(replace(c, unit="$") if c.name == "price" else c for c in _packaged(name).columns)
    return Table(columns, target="price", task="regression", axes=("longitude", "latitude"))


def _penguins() -> Table:
    columns = _packaged("penguins").columns
    return Table(columns, target="species", task="classification", axes=("bill_length", "bill_depth"))


TABLES: dict[str, Callable[[], Table]] = {
    "sacramento": cache(lambda: _houses("sacramento")),
    "ames": cache(lambda: _houses("ames")),
    "penguins": cache(_penguins),
    "tictactoe": cache(tictactoe),
}
