"""The kernels against finite differences of an independent float64 network, and against scikit-learn."""

import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from descent_lab.engine.activations import ACTIVATIONS
from descent_lab.engine.optimizers import OPTIMIZERS
from support import reference
from support.runs import start, train

TASKS = [("bumps", "mse"), ("bumps", "mae")] + [
    (d, loss) for d in ("xor", "rings") for loss in ("log", "mse", "mae")
]
FULL = 10**6


def check_one_step(**fields):
    """One full-batch SGD step moves each parameter by rate x the objective's gradient."""
    rate = 0.05
    trainer = start(batch_size=FULL, learning_rate=rate, **fields)
    chance = np.random.default_rng(1)
    # Away from zero, where L1 has a corner.
    trainer.parameters[:] = chance.uniform(0.3, 0.6, trainer.network.size) * chance.choice(
        [-1, 1], trainer.network.size
    )
    before = trainer.parameters.astype(float)
    trainer.step_batch()
    rows, masks = trainer.shuffled_rows()[0], None
    if fields.get("dropout"):
        keep = trainer.network.scratch.keep
        masks = [
            keep[layer.first_unit :][: layer.units, : rows.size].T for layer in trainer.network.layers[:-1]
        ]
    expected = reference.finite_differences(lambda p: reference.objective(trainer, p, rows, masks), before)
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose((before - trainer.parameters) / rate, expected, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("dataset", "loss"), TASKS)
@pytest.mark.parametrize(
    "extras", [{}, {"dropout": 0.3, "l1": 0.01, "l2": 0.02}], ids=["plain", "regularized"]
)
def test_gradient_matches_finite_differences(activation, dataset, loss, extras):
    check_one_step(dataset=dataset, loss=loss, activation=activation, hidden=[5, 3], samples=42, **extras)


@given(
    hidden=st.lists(st.integers(1, 9), max_size=3),
    samples=st.integers(6, 300),
    dataset=st.sampled_from(["plane", "moons", "rings"]),
    features=st.sampled_from(
        [[], ["x1"], ["bin(x1,3)", "x2"], ["x1*bin(x2,2)", "x1^2", "bin(x1,2)*bin(x2,3)"]]
    ),
    wide=st.sampled_from([["x1*x2"], ["bin(x2,4)"], ["x2", "x2*bin(x1,2)"]]),
    l2=st.sampled_from([0, 0.01]),
)
def test_gradient_holds_for_any_shape_and_mix_of_features(**fields):
    check_one_step(**fields)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("spread", [0.01, 1, 8])
def test_forward_pass_is_accurate_at_any_scale(activation, spread):
    trainer = start(activation=activation, hidden=[7], dataset="plane")
    trainer.network.layers[0].weights(trainer.parameters)[:] *= spread
    rows = trainer.problem.training
    expected = reference.outputs(trainer, trainer.parameters.astype(float), rows)
    np.testing.assert_allclose(trainer.model.outputs(rows).T, expected, atol=3e-6 * spread + 2e-7)


@pytest.mark.parametrize(("dataset", "loss"), TASKS)
def test_reported_loss_is_in_the_targets_units_without_dropout_or_penalty(dataset, loss):
    trainer = train(dataset=dataset, loss=loss, dropout=0.4, l1=0.001, l2=0.001, epochs=20)
    scale = trainer.problem.encoder.target.scale ** (2 if loss == "mse" else 1)
    parts = trainer.problem.training, trainer.problem.validation
    expected = [scale * reference.loss(trainer, trainer.parameters.astype(float), rows) for rows in parts]
    np.testing.assert_allclose(trainer.history.last[0, 1:], expected, rtol=1e-5)


@pytest.mark.parametrize("dataset", ["xor", "rings", "bumps"])
@pytest.mark.parametrize(("ours", "theirs"), [("tanh", "tanh"), ("relu", "relu"), ("sigmoid", "logistic")])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_full_batches_follow_scikit_learn(dataset, ours, theirs, optimizer):
    rate, regression = 0.02, dataset == "bumps"
    trainer = start(
        dataset=dataset, activation=ours, optimizer=optimizer, learning_rate=rate, batch_size=FULL, epochs=40
    )
    rows = trainer.problem.training
    inputs, targets = rows.values[:, : rows.size].T.astype(float), rows.targets[0, : rows.size].astype(float)
    peer = (MLPRegressor if regression else MLPClassifier)(
        hidden_layer_sizes=trainer.spec.hidden,
        activation=theirs,
        solver="adam" if optimizer == "adam" else "sgd",
        momentum=0.9 * (optimizer == "momentum"),
        nesterovs_momentum=False,
        alpha=0,
        epsilon=1e-9,
        batch_size=rows.size,
        # Its squared error has a factor of one half, which Adam's steps do not feel.
        learning_rate_init=rate * (2 if regression and optimizer != "adam" else 1),
        max_iter=1,
        n_iter_no_change=100,
        warm_start=True,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        peer.fit(inputs, targets)
        matrices = [layer.weights(trainer.parameters).astype(float) for layer in trainer.network.layers]
        peer.coefs_, peer.intercepts_ = [m[:-1] for m in matrices], [m[-1] for m in matrices]
        peer.set_params(max_iter=40).fit(inputs, targets)
    np.testing.assert_allclose(
        trainer.run().parameters,
        np.concatenate([m.ravel() for m in matrices]),
        atol=2e-3 if optimizer == "adam" else 1e-5,
    )


def test_rmsprop_follows_its_recurrence():
    trainer = start(
        dataset="line",
        standardize=False,
        hidden=[],
        optimizer="rmsprop",
        learning_rate=0.01,
        batch_size=FULL,
        epochs=25,
    )
    point, square = trainer.parameters.astype(float), 0
    for _ in range(25):
        gradient = reference.finite_differences(
            lambda p: reference.loss(trainer, p, trainer.problem.training), point
        )
        square = 0.9 * square + 0.1 * gradient**2
        point -= 0.01 * gradient / np.sqrt(square)
    np.testing.assert_allclose(trainer.run().parameters, point, atol=1e-4)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_penalties_settle_where_lasso_and_ridge_do(optimizer, penalty):
    features = ["x1", "x2", "x1*x2", "x1^2", "sin(x2)"]
    fields = {"features": features, "optimizer": optimizer, penalty: 0.1, "noise": 0.5, "epochs": 6000}
    trainer = train(dataset="plane", hidden=[], batch_size=FULL, learning_rate=0.002, **fields)
    rows = trainer.problem.training
    peer = Lasso(alpha=0.05, tol=1e-9) if penalty == "l1" else Ridge(alpha=0.1 * rows.size)
    peer.fit(rows.values[:, : rows.size].T.astype(float), rows.targets[0, : rows.size])
    np.testing.assert_allclose(trainer.parameters, [*peer.coef_, peer.intercept_], atol=3e-3)
    assert list(trainer.parameters[:-1] == 0) == list(peer.coef_ == 0)
    assert (peer.coef_ == 0).any() == (penalty == "l1")


def test_a_weight_that_l1_zeroed_can_leave_zero():
    trainer = start(dataset="plane", hidden=[], l1=10, changes=[{"epoch": 5, "l1": 0.01}], epochs=10)
    trainer.advance((5, 0))
    assert not trainer.parameters[:2].any()
    assert trainer.run().parameters[:2].min() > 0.5


def test_dropout_masks_are_fresh_fair_and_scaled():
    trainer = start(hidden=[64], dropout=0.25, batch_size=32)
    layer, masks = trainer.network.layers[0], []
    for _ in range(6):
        trainer.step_batch()
        masks.append(trainer.network.scratch.keep[layer.first_unit :][:64, :32].copy())
    masks = np.array(masks)
    np.testing.assert_allclose(np.unique(masks), [0, 1 / 0.75])
    assert (masks == 0).mean() == pytest.approx(0.25, abs=0.015)
    for axis in range(3):  # Neighbouring batches, units and examples agree only by chance.
        assert (np.diff(masks, axis=axis) == 0).mean() == pytest.approx(0.25**2 + 0.75**2, abs=0.02)


def test_kernels_run_as_plain_python_too():
    fields = {
        "dataset": "rings",
        "samples": 40,
        "epochs": 3,
        "dropout": 0.2,
        "l1": 0.01,
        "optimizer": "adam",
        "wide": ["bin(x1,3)"],
    }
    script = f"from support.runs import train; print(*train(**{fields!r}).parameters)"
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", script], env=environment
    )
    np.testing.assert_allclose(np.array(printed.split(), float), train(**fields).parameters, atol=1e-4)
