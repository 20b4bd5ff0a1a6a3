"""What the playground sets out to show, as medians over seeds."""

import pytest

from descent_lab.engine.generators import GENERATED
from support.runs import median_over_seeds, validation

OVERFIT = {"samples": 200, "noise": 0.4, "hidden": [32, 32], "activation": "relu", "optimizer": "adam"}
LINES = ["a1*a2*a3", "b1*b2*b3", "c1*c2*c3", "a1*b1*c1", "a2*b2*c2", "a3*b3*c3", "a1*b2*c3", "a3*b2*c1"]


def accuracy(trainer):
    return validation(trainer).accuracy


def test_a_linear_model_needs_the_cross_to_solve_xor():
    assert median_over_seeds(accuracy, hidden=[], noise=0) < 0.68
    assert median_over_seeds(accuracy, hidden=[], noise=0, features=["x1", "x2", "x1*x2"]) >= 0.97


@pytest.mark.parametrize("settings", [{"optimizer": "adam", "learning_rate": 0.01}, {"epochs": 2000}])
def test_a_16_16_network_solves_the_spiral(settings):
    assert median_over_seeds(accuracy, dataset="spiral", hidden=[16, 16], **settings) >= 0.95


def test_a_big_network_overfits_and_dropout_helps():
    fields = {**OVERFIT, "learning_rate": 0.01}
    assert median_over_seeds(lambda run: validation(run).loss / run.best_loss, **fields) > 2
    plain, dropped = (
        median_over_seeds(lambda run: validation(run).loss, dropout=p, **fields) for p in (0, 0.5)
    )
    assert dropped <= 0.7 * plain


@pytest.mark.parametrize("dataset", sorted(set(GENERATED) - {"spiral"}))
def test_the_defaults_learn_every_generated_dataset_but_the_spiral(dataset):
    fit = median_over_seeds(lambda run: validation(run).accuracy or validation(run).r2, dataset=dataset)
    assert fit > (0.6 if dataset == "bumps" else 0.85)


def test_no_single_cell_tells_who_won_but_the_lines_do():
    assert median_over_seeds(accuracy, 3, dataset="tictactoe", hidden=[]) < 0.9
    assert median_over_seeds(accuracy, 3, dataset="tictactoe", hidden=[], features=LINES) >= 0.99
