"""A linear model on one wide cross, on a generated table the size of California's housing data."""

import tracemalloc
from collections.abc import Iterator

import numpy as np

from benchmarks.engine import our_epoch
from benchmarks.figures import Figure
from descent_lab.engine.spec import Spec
from descent_lab.engine.table import Column, Table
from descent_lab.engine.trainer import Trainer

ROWS = 20_640


def start(rows: int, bins: int) -> Trainer:
    """Houses are spread evenly, which fills as many of the cross's slots as the rows can."""
    north, east, luck = np.random.default_rng(0).random((3, rows))
    price = np.sin(9 * north) * np.cos(7 * east) + luck
    table = Table((Column("north", north), Column("east", east), Column("price", price)))
    spec = Spec(dataset="houses", features=(f"bin(north,{bins})*bin(east,{bins})",), hidden=())
    return Trainer(spec, uploads=lambda _: table)


def peak_bytes(rows: int) -> int:
    """From making the table to the end of the first epoch."""
    tracemalloc.start()
    start(rows, 100).step_epoch()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> Iterator[Figure]:
    trainers = [start(ROWS, 100), start(10 * ROWS, 100), start(ROWS, 10), start(ROWS, 1000)]
    # Taking turns spreads any interference evenly.
    rounds = [[our_epoch(trainer, seconds=0.05, repeats=2) for trainer in trainers] for _ in range(5)]
    usual, longer, narrow, wide = np.min(rounds, axis=0)
    yield Figure("Cross of 100 x 100, 20,640 rows", 1 / usual, "epochs/s", at_least=100)
    yield Figure("Cross, ten times the rows, time per epoch", longer / usual, "x", at_most=12)
    yield Figure(
        "Cross, ten times the rows, memory", peak_bytes(10 * ROWS) / peak_bytes(ROWS), "x", at_most=12
    )
    yield Figure("Cross of 100 x 100 against 10 x 10, time per epoch", usual / narrow, "x", at_most=2)
    yield Figure("Cross of 1000 x 1000 against 100 x 100, time per epoch", wide / usual, "x", at_most=2)
