"""Shorthand for making runs."""

import numpy as np

from descent_lab.engine.spec import Change, Spec
from descent_lab.engine.trainer import Trainer


def start(changes=(), table=None, **fields):
    if table is not None:
        fields["dataset"] = "upload"
    return Trainer(Spec.parse(fields), [Change.parse(change) for change in changes], lambda _: table)


def train(changes=(), table=None, **fields):
    return start(changes, table, **fields).run()


def validation(trainer):
    return trainer.model.scores(trainer.problem.validation)


def median_over_seeds(measure, seeds=9, **fields):
    return np.median([measure(train(seed=seed, **fields)) for seed in range(seeds)])


def assert_same_run(one, other):
    assert (one.moment, one.halt, one.best_epoch) == (other.moment, other.halt, other.best_epoch)
    np.testing.assert_array_equal(one.parameters, other.parameters)
    np.testing.assert_array_equal(one.history.rows(), other.history.rows())
