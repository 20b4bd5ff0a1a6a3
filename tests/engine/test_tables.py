import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from descent_lab.engine.tables import TABLES


def labels(column):
    return [column.categories[int(value)] for value in column.values]


@pytest.mark.parametrize(
    ("name", "rows", "columns", "first_price"),
    [
        ("sacramento", 932, "sqft beds baths latitude longitude price", 59_222),
        ("ames", 2930, "sqft beds year latitude longitude price", 215_000),
    ],
)
def test_houses_are_complete_numbers_priced_in_dollars(name, rows, columns, first_price):
    table = TABLES[name]()
    assert len(table) == rows
    assert [column.name for column in table.columns] == columns.split()
    assert all(c.kind == "number" and c.usable and np.isfinite(c.values).all() for c in table.columns)
    assert (table.target, table.task, table.axes) == ("price", "regression", ("longitude", "latitude"))
    assert (table.column("price").unit, table.column("price").values[0]) == ("$", first_price)


def test_penguins_keep_their_missing_cells():
    table = TABLES["penguins"]()
    assert Counter(labels(table.column(table.target))) == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert [table.column(name).values[0] for name in table.axes] == [39.1, 18.7]
    assert sum(np.isnan(column.values).sum() for column in table.columns) == 19
    assert all(column.usable for column in table.columns)


def test_tictactoe_has_every_legal_position_once_with_its_winner():
    table = TABLES["tictactoe"]()
    winners = np.array(labels(table.column(table.target)))
    assert Counter(winners.tolist()) == {"X": 626, "O": 316, "nobody": 4536}
    cells = np.array([labels(table.column(letter + digit)) for digit in "123" for letter in "abc"]).T
    assert len(np.unique(cells, axis=0)) == 5478
    for mark in "XO":
        held = cells.reshape(-1, 3, 3) == mark
        diagonals = [board.diagonal(axis1=1, axis2=2).all(1) for board in (held, held[:, ::-1])]
        has_line = held.all(1).any(1) | held.all(2).any(1) | diagonals[0] | diagonals[1]
        assert (has_line == (winners == mark)).all()


def test_tables_load_on_first_use_and_are_kept():
    assert TABLES["ames"]() is TABLES["ames"]()
    script = "from descent_lab.engine.tables import _loaded; print(_loaded.cache_info().misses)"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"0"
