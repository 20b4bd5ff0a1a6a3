"""The losses that a run is measured against, beside closed forms and scikit-learn."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from descent_lab.engine.diagnosis.wording import figure
from descent_lab.engine.diagnosis.yardsticks import nearest_others, yardsticks
from support.runs import start


@pytest.mark.parametrize(
    ("dataset", "loss"), [("rings", "log"), ("rings", "mse"), ("circle", "mae"), ("wave", "mse")]
)
def test_guessing_is_the_loss_of_a_network_that_knows_nothing(dataset, loss):
    blank = start(dataset=dataset, loss=loss, init="zeros", samples=600)
    guessing = yardsticks(blank.problem).guessing(loss) * blank.network.loss_scale
    assert guessing == pytest.approx(blank.history.last[0, 1], rel=1e-3)


@pytest.mark.parametrize(("loss", "exact"), [("mse", 1.5**2), ("mae", 1.5 * np.sqrt(2 / np.pi))])
@pytest.mark.parametrize("samples", [400, 50_000])
def test_the_achievable_loss_is_that_of_the_noise(loss, exact, samples):
    runs = [start(dataset="wave", noise=0.5, loss=loss, samples=samples, seed=seed) for seed in range(7)]
    found = [yardsticks(run.problem).achievable(loss) * run.network.loss_scale for run in runs]
    assert np.median(found) == pytest.approx(exact, rel=0.15)


def test_neighbours_agree_with_scikit_learn():
    points = np.random.default_rng(0).normal(size=(2048, 3)).astype(np.float32)
    expected = NearestNeighbors(n_neighbors=8).fit(points).kneighbors()[1][:100]
    assert np.mean(nearest_others(points, np.arange(100), 8) == expected) > 0.98  # Near ties may swap.


def test_the_cache_does_not_keep_a_problem_alive():
    problem = replace(start().problem)
    assert yardsticks(problem) is yardsticks(problem)
    alive = weakref.ref(problem)
    del problem
    gc.collect()
    assert alive() is None


def test_figures_read_plainly():
    values = [0, 0.00004, 0.385, 29.04, 1234.5, 999_900, 6.123e9]
    expected = ["0", "0.00004", "0.385", "29.0", "1,234", "1 million", "6.12 billion"]
    assert [figure(value) for value in values] == expected
