"""What loss to expect of a dataset: by guessing, and at best. Test rows play no part."""

import threading
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached
from numpy.typing import NDArray

from descent_lab.engine.arrays import Floats, Integers, Singles
from descent_lab.engine.problem import Problem
from descent_lab.engine.table import Column

ASKED = 256  # Training rows whose targets are predicted from their neighbours,
CONSULTED = 2048  # and rows among which those neighbours are sought. A power of two.
MAX_COLUMNS = 64
MAX_AXES = 128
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
            self._guessing[loss] = float(score(loss, truth.mean(axis=0), truth).mean())
        return self._guessing[loss]

    def achievable(self, loss: str) -> float:
        """The loss of predicting each row from its nearest others. A good network does a little better."""
        if loss not in self._achievable:
            rows = spread_over(len(self._targets), CONSULTED)
            truth, training = self._truth(rows), rows < self._training
            names = [column.name for column in self._encoder.columns] + self.spare_columns
            points = coordinates([self._seen.column(name) for name in names[:MAX_COLUMNS]], rows)
            found = [self.guessing(loss), self._ask_neighbours(loss, points, truth, training)]
            if points.shape[1] > 3 and len(rows) > 8:
                # Among many columns no row is near another. So fit a linear model to half of the rows, and
                # let rows of the other half be neighbours if it predicts the same for them.
                fitted = np.isin(np.arange(len(rows)), spread_over(len(rows), len(rows) // 2))
                inputs = points[fitted].astype(float)
                weights = np.linalg.solve(
                    inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ truth[fitted]
                )
                predicted = standardized(points[~fitted].astype(float) @ weights)
                found.append(self._ask_neighbours(loss, predicted, truth[~fitted], training[~fitted]))
            self._achievable[loss] = min(found)
        return self._achievable[loss]

    @cached_property
    def spare_columns(self) -> list[str]:
        """Those that no feature reads, though one could."""
        taken = {self._encoder.target.name, *(column.name for column in self._encoder.columns)}
        spare = (column for column in self._seen.columns if column.usable and column.name not in taken)
        first = min(self._training, ASKED)
        return [c.name for c in islice(spare, MAX_COLUMNS) if not np.isnan(c.values[:first]).all()]

    def _ask_neighbours(
        self, loss: str, points: Singles, truth: Floats, training: NDArray[np.bool_]
    ) -> float:
        """Training rows come first, and only they are scored: the figure is set beside a training loss."""
        asked = spread_over(int(training.sum()), ASKED)
        counts = NEIGHBOURS[: NEIGHBOURS.searchsorted(len(points))]
        if not (len(counts) and len(asked)):
            return np.inf
        # votes[count, row, output] adds up the first `count` neighbours.
        members = 1.0 * (np.arange(counts[-1]) < counts[:, None])
        votes = np.tensordot(members, truth[nearest_others(points, asked, counts[-1]).T], 1)
        doubt = DOUBT if loss == "log" else 0
        answers = (votes + doubt * truth.mean(axis=0)) / (counts[:, None, None] + doubt)
        return float(score(loss, answers, truth[asked]).mean(axis=-1).min())

    def _truth(self, rows: Integers) -> Floats:
        """[row, output]: the number, or a 1 for the row's class."""
        targets = self._targets[rows, None].astype(float)
        return 1.0 * (targets == np.arange(self._classes)) if self._classes else targets


def score(loss: str, answers: Floats, truth: Floats) -> Floats:
    """Each row's loss, as the kernels define it. Outputs run along the last axis."""
    if loss == "log":
        chosen: Floats = np.einsum("...o,...o", answers, truth)
        return -np.log(chosen)
    miss = np.abs(answers - truth)
    mean: Floats = np.einsum("...o->...", miss**2 if loss == "mse" else miss) / truth.shape[1]
    return mean


def standardized(values: Floats) -> Singles:
    """Column by column, with the mean in place of a missing value."""
    present = ~np.isnan(values)
    values = np.where(present, values, 0)
    values /= np.abs(values).max(axis=0) + 1e-300  # So that huge numbers can be squared.
    values = present * (values - values.sum(axis=0) / np.maximum(present.sum(axis=0), 1))
    return np.asarray(values / (values.std(axis=0) + 1e-12), np.float32)


def coordinates(columns: list[Column], rows: Integers) -> Singles:
    """[row, axis]: a constant, the numbers standardized, and an axis for each common category."""
    axes = [np.ones(len(rows), np.float32)]
    for column in columns:
        values = column.values[rows]
        if column.categories is None:
            # One wild value would otherwise squeeze all of the others into a point.
            ordered = np.sort(values[~np.isnan(values)])
            middle = ordered[len(ordered) // 100 : len(ordered) - len(ordered) // 100]
            axes.append(standardized(values.clip(middle[0], middle[-1]) if len(middle) else values))
        else:
            codes, counts = np.unique(values, return_counts=True)
            axes += [values == code for code in codes[np.argsort(-counts)[:MAX_CATEGORIES]]]
    return np.array(axes[:MAX_AXES], np.float32).T


def nearest_others(points: Singles, asked: Integers, count: int) -> Integers:
    """[asked row, rank]: the positions of the nearest rows, leaving out the row itself."""
    lengths = (points**2).sum(axis=1)
    distances = np.abs(lengths[asked, None] + lengths - 2 * points[asked] @ points.T)
    distances[np.arange(len(asked)), asked] = np.inf
    # Positive floats sort as their bits do. With the position in the lowest bits, one fast sort gives both.
    keys = distances.view(np.int32) & -CONSULTED | np.arange(len(points), dtype=np.int32)
    keys.sort(axis=1)
    return np.asarray(keys[:, :count] % CONSULTED, np.int64)


@cached(WeakKeyDictionary(), key=lambda problem: problem, lock=threading.Lock())
def yardsticks(problem: Problem) -> Yardsticks:
    return Yardsticks(problem)
