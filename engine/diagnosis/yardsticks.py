"""What loss to expect of a dataset: by guessing, and at best. Test rows play no part."""

import threading
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from descent_lab.engine.arrays import Floats, Integers, Singles
from descent_lab.engine.encoder import InputColumn
from descent_lab.engine.problem import Problem
from descent_lab.engine.table import Table

ASKED = 256  # Training rows whose targets are predicted from their neighbours,
CONSULTED = 2048  # and rows among which those neighbours are sought.
MAX_COLUMNS = 32
MAX_CATEGORIES = 12
NEIGHBOURS = np.array([1, 2, 3, 5, 8, 12, 20, 32])
DOUBT = 0.25  # The weight, in neighbours, of the classes' overall shares in each vote.


def spread_over(size: int, most: int) -> Integers:
    """Up to `most` positions from all over the range, in no rhythm that alternating classes could share."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False))


class Yardsticks:
    """Losses on the scale that the network sees, for each of the spec's losses. Worked out on first use."""

    def __init__(self, problem: Problem) -> None:
        # Holds parts of the problem and never the problem itself, which would keep it in the cache for ever.
        self._seen, self._encoder = problem.seen, problem.encoder
        training, validation = problem.training, problem.validation
        self._training = training.size
        self._targets = np.concatenate([rows.targets[0, : rows.size] for rows in (training, validation)])
        self._classes = len(problem.encoder.target.classes or ())
        self._guessing: dict[str, float] = {}
        self._achievable: dict[str, float] = {}

    def guessing(self, loss: str) -> float:
        """The training loss of the same answer for every row: the average, or the classes' shares."""
        if loss not in self._guessing:
            truth = self._truth(spread_over(self._training, CONSULTED))
            self._guessing[loss] = float(self._score(loss, truth.mean(axis=0), truth).mean())
        return self._guessing[loss]

    def achievable(self, loss: str) -> float:
        """The training loss of asking each row's nearest other rows, in the best number. It errs high."""
        if loss not in self._achievable:
            self._achievable[loss] = min(self.guessing(loss), self._ask_neighbours(loss))
        return self._achievable[loss]

    @cached_property
    def columns(self) -> list[str]:
        """Those that the features read, then the others that they could."""
        used = [column.name for column in self._encoder.columns]
        spare = [c.name for c in self._seen.columns if c.usable and c.name != self._encoder.target.name]
        return list(dict.fromkeys(used + spare))[:MAX_COLUMNS]

    def _ask_neighbours(self, loss: str) -> float:
        rows = spread_over(len(self._targets), CONSULTED)
        asked = spread_over(int(rows.searchsorted(self._training)), ASKED)
        counts = NEIGHBOURS[len(rows) > NEIGHBOURS]
        if not (len(counts) and len(asked)):
            return np.inf
        truth = self._truth(rows)
        nearest = nearest_others(coordinates(self._seen.take(rows), self.columns, truth), asked, counts[-1])
        # votes[count, row, output] adds up the first `count` neighbours.
        members = (np.arange(counts[-1]) < counts[:, None]).astype(float)
        votes, voters = np.tensordot(members, truth[nearest.T], 1), counts[:, None, None]
        doubt = DOUBT if self._classes and loss == "log" else 0
        answers = (votes + doubt * truth.mean(axis=0)) / (voters + doubt)
        return float(self._score(loss, answers, truth[asked]).mean(axis=-1).min())

    def _truth(self, rows: Integers) -> Floats:
        """[row, output]: the number, or a 1 for the row's class."""
        targets = self._targets[rows, None].astype(float)
        return 1.0 * (targets == np.arange(self._classes)) if self._classes else targets

    @staticmethod
    def _score(loss: str, answers: Floats, truth: Floats) -> Floats:
        if loss == "log":
            return -np.log(np.einsum("...o,...o", answers, truth))  # type: ignore[no-any-return]
        miss = np.abs(answers - truth)
        return np.einsum("...o->...", miss**2 if loss == "mse" else miss) / truth.shape[1]  # type: ignore[no-any-return]


def coordinates(table: Table, names: list[str], truth: Floats) -> Singles:
    """[row, axis]: numbers standardized, and an axis for each common category."""
    axes = [np.zeros(len(table))]
    for name in names:
        column = table.column(name)
        if column.categories is not None:
            codes, counts = np.unique(column.values, return_counts=True)
            axes += [1.0 * (column.values == code) for code in codes[np.argsort(-counts)[:MAX_CATEGORIES]]]
        elif not np.isnan(column.values).all():
            values = InputColumn.fit(column).read(column)
            values = values / (np.abs(values).max() or 1)  # So that huge numbers can be squared.
            axes.append((values - values.mean()) / (values.std() or 1))
    return np.array(axes, np.float32).T


def nearest_others(points: Singles, asked: Integers, count: int) -> Integers:
    """[asked row, rank]: the positions of the nearest rows, leaving out the row itself."""
    lengths = (points**2).sum(axis=1)
    distances = np.abs(lengths[asked, None] + lengths - 2 * points[asked] @ points.T)
    distances[np.arange(len(asked)), asked] = np.inf
    # Positive floats sort as their bits do. With the position in the lowest bits, one fast sort gives both.
    keys = distances.view(np.int32) & -CONSULTED | np.arange(len(points), dtype=np.int32)
    keys.sort(axis=1)
    return (keys[:, :count] % CONSULTED).astype(np.int64)


@cached(WeakKeyDictionary(), key=lambda problem: problem, lock=threading.Lock())
def yardsticks(problem: Problem) -> Yardsticks:
    return Yardsticks(problem)
