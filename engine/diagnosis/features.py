"""Which extra features would help, judged by how much of a linear fit's error they remove."""

import threading
from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from descent_lab.engine.arrays import Floats
from descent_lab.engine.diagnosis.yardsticks import spread_over
from descent_lab.engine.encoder import Encoder
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import Problem

CANDIDATES = {
    "Add x1*x2": ("x1*x2",),
    "Add x1^2, x2^2": ("x1^2", "x2^2"),
    "Add x1^2, x1^3": ("x1^2", "x1^3"),
}
ROWS = 256


@cached(WeakKeyDictionary(), key=lambda problem: problem, lock=threading.Lock())
def helpful_features(problem: Problem) -> tuple[str, tuple[str, ...]] | None:
    """A label and the formulas to add, for data whose inputs are x1 and perhaps x2."""
    rows, encoder = problem.training, problem.encoder
    chosen = spread_over(rows.size, ROWS)
    table, targets = problem.seen.take(chosen), rows.targets[0, chosen, None].astype(float)
    if encoder.target.classes:
        targets = 1.0 * (targets == np.arange(len(encoder.target.classes)))
    present = np.vstack([np.ones(len(chosen)), rows.values[len(rows.slots) :, chosen]])

    def error(inputs: Floats) -> float:
        """Per degree of freedom, so that a feature earns nothing by fitting chance."""
        weights = np.linalg.lstsq(inputs.T, targets, rcond=1e-6)[0]
        return float(((inputs.T @ weights - targets) ** 2).sum()) / max(len(chosen) - len(inputs), 1)

    best, lowest = None, 0.75 * error(present)
    have = {feature.formula for feature in encoder.features}
    for label, formulas in CANDIDATES.items():
        with suppress(InputError):  # There is no x2, or a drawn row is too far out to raise to a power.
            extra = Encoder.fit(table, encoder.target, formulas, (), standardize=True).encode(table)
            if (left := error(np.vstack([present, extra.values[:, : extra.size]]))) < lowest:
                best, lowest = (label, tuple(text for text in formulas if text not in have)), 0.9 * left
    return best
