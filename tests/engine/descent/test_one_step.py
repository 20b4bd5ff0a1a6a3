import numpy as np
import pytest

from descent_lab.engine import descent
from descent_lab.engine.errors import InputError
from support import reference
from support.descent import FULL, LINE, watched
from support.runs import start

RUNS = [
    {},
    LINE | FULL,
    {"optimizer": "momentum", "l2": 0.01, "dropout": 0.3},
    {"optimizer": "adam", "dataset": "penguins", "dropout": 0.5, "batch_size": 70},
    {"optimizer": "rmsprop", "l1": 0.01, "dataset": "bumps", "loss": "mae", "activation": "relu"},
    {"features": ["bin(x1,3)", "x2"], "wide": ["bin(x2,2)*x1", "x1"], "hidden": [20], "batch_size": 2},
]


def one_step(trainer, **request):
    return descent.one_step(trainer, descent.StepRequest(**request))


@pytest.mark.parametrize("fields", RUNS)
def test_the_numbers_reproduce_the_next_weights(fields):
    trainer = watched(2, **fields).trainer
    for position in (0, 1, trainer.network.size - 1):  # Three steps, which for some runs end an epoch.
        step = one_step(trainer, parameter=position)
        assert step.before == trainer.parameters.tolist()
        trainer.step_batch()
        assert step.after == trainer.parameters.tolist()
        move = step.move
        assert move.before - step.rate * move.direction - move.pull == pytest.approx(
            move.after, rel=3e-7, abs=1e-8
        )
        if step.optimizer == "sgd":
            moved = np.array(step.before) - step.rate * np.array(step.gradient)
            np.testing.assert_allclose(moved, step.after, rtol=2e-7, atol=1e-8)


@pytest.mark.parametrize("fields", RUNS)
def test_the_chain_rule_averages_to_the_gradient(fields):
    trainer = watched(1, **fields | {"samples": 150}).trainer
    for position in (1, trainer.network.size - 1):
        first = one_step(trainer, parameter=position)
        steps = [one_step(trainer, parameter=position, example=row) for row in range(first.batch_size)]
        assert np.mean([step.chain.product for step in steps]) == pytest.approx(
            first.move.gradient, rel=1e-3, abs=1e-6
        )
        assert np.mean([step.loss for step in steps]) == pytest.approx(first.batch_loss, rel=1e-4)
        assert [step.row_id for step in steps] == first.row_ids
        for chain in (step.chain for step in steps if step.chain.onward):
            assert chain.slope * sum(w * e for w, e in chain.onward) == pytest.approx(
                chain.error, rel=1e-3, abs=1e-6
            )


def test_the_gradient_is_the_slope_of_the_loss():
    trainer = start(**FULL)
    rows = trainer.problem.training
    slopes = reference.finite_differences(
        lambda p: reference.loss(trainer, p, rows), trainer.parameters.astype(float)
    )
    np.testing.assert_allclose(one_step(trainer).gradient, slopes, atol=1e-4)


def test_dropped_units_carry_nothing_either_way():
    layer = one_step(start(hidden=[30], dropout=0.5)).layers[0]
    assert 5 < len(layer.dropped) < 25
    assert np.flatnonzero(np.array(layer.values) == 0).tolist() == layer.dropped
    assert not np.array(layer.errors)[layer.dropped].any()


def test_gradients_vanish_through_sigmoids():
    sizes = [layer.gradient_size for layer in one_step(start(hidden=[4] * 7, activation="sigmoid")).layers]
    assert sizes[0] < sizes[-1] / 100


def test_moving_w_first_lands_elsewhere():
    trainer = start(standardize=False, batch_size=3, seed=1, **LINE)
    step, seen = one_step(trainer), trainer.problem.seen
    batch = np.isin(trainer.problem.row_ids, step.row_ids)
    x, y = seen.column("x1").values[batch], seen.column("y").values[batch]
    w, b = step.after[0], step.before[1]
    assert step.one_at_a_time == pytest.approx([w, b - 0.03 * 2 * np.mean(w * x + b - y)], rel=1e-5)
    assert abs(step.one_at_a_time[1] - step.after[1]) > 1e-3


def test_a_missing_parameter_is_refused():
    with pytest.raises(InputError, match="no parameter 51"):
        one_step(start(), parameter=51)
