"""The built-in tables. Each is loaded on first use and kept. CREDITS.md names their sources."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from descent_lab.engine.reading import read_table
from descent_lab.engine.table import Table
from descent_lab.engine.tables.tictactoe import tictactoe


@dataclass(frozen=True)
class BuiltIn:
    title: str
    description: str
    load: Callable[[], Table]

    def __call__(self) -> Table:
        return _loaded(self)


@cache
def _loaded(entry: BuiltIn) -> Table:
    return entry.load()


def _packaged(name: str) -> Table:
    return read_table(files(__name__).joinpath(f"{name}.csv").read_bytes()).table


def _houses(name: str) -> Table:
    columns = tuple(replace(c, unit="$") if c.name == "price" else c for c in _packaged(name).columns)
    return Table(columns, target="price", task="regression", axes=("longitude", "latitude"))


def _penguins() -> Table:
    columns = _packaged("penguins").columns
    return Table(columns, target="species", task="classification", axes=("bill_length", "bill_depth"))


TABLES = {
    "sacramento": BuiltIn("Sacramento", "Prices of 932 houses.", lambda: _houses("sacramento")),
    "ames": BuiltIn("Ames", "Prices of 2,930 houses, where place matters.", lambda: _houses("ames")),
    "penguins": BuiltIn("Penguins", "Three species, from bills and flippers.", _penguins),
    "tictactoe": BuiltIn("Tic-tac-toe", "Who has won, in every legal position.", tictactoe),
}
