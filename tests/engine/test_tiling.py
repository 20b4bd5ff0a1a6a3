"""Every way that the kernels cut up a layer: odd widths, lone examples, several chunks, one-hot features."""

import numpy as np
import pytest

from descent_lab.engine.kernels import layout, loop
from support import reference
from support.runs import start

SHAPES = [[], [1, 40], [3, 2], [5, 16], [17, 33], [70, 9, 47], [129, 64], [256, 255]]
MIXED = {"features": ["x1", "bin(x1,3)*bin(x2,4)", "x2*bin(x1,2)"], "wide": ["x2", "bin(x2,5)"]}


def gradient_of_first_batch(trainer):
    before = trainer.parameters.astype(float)
    trainer.step_batch()
    rows = trainer.shuffled_rows()[0]._replace(size=trainer.spec.batch_size)
    return before, (before - trainer.parameters) / trainer.spec.learning_rate, rows


@pytest.mark.parametrize("hidden", SHAPES, ids=str)
@pytest.mark.parametrize("batch_size", [1, 2, 5, 17, 65, 120])
@pytest.mark.parametrize(
    "fields", [{"dataset": "bumps"}, {"dataset": "rings", **MIXED}], ids=["plain", "mixed"]
)
def test_a_step_follows_the_slope_of_an_independent_network(hidden, batch_size, fields):
    trainer = start(hidden=hidden, batch_size=batch_size, learning_rate=1, **fields)
    before, gradient, rows = gradient_of_first_batch(trainer)
    assert gradient.any()
    # Too many parameters to nudge one by one. A fault in any of them shows along a random direction.
    for direction in np.random.default_rng(0).choice([-1.0, 1.0], (3, len(before))):
        up, down = (reference.loss(trainer, before + nudge * direction, rows) for nudge in (1e-6, -1e-6))
        assert gradient @ direction == pytest.approx((up - down) / 2e-6, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("hidden", SHAPES, ids=str)
def test_an_example_gets_the_same_output_alone_as_in_company(hidden):
    trainer = start(hidden=hidden, dataset="rings", **MIXED)
    rows = trainer.problem.training
    together = trainer.model.outputs(rows)
    for size in (1, 3, 65):
        alone = trainer.model.outputs(rows._replace(size=size))
        np.testing.assert_allclose(alone, together[:, :size], atol=1e-6)


@pytest.mark.parametrize("batch_size", [1, 21])
def test_python_takes_the_same_step_as_the_compiled_kernels(batch_size):
    trainer = start(hidden=[37, 18, 3], dataset="rings", batch_size=batch_size, learning_rate=1, **MIXED)
    state, network = trainer.state.copy(), trainer.network
    _, gradient, rows = gradient_of_first_batch(trainer)
    loop.add_gradient(network.wiring, state, rows, 0, batch_size, network.scratch, 0.0, 0)
    np.testing.assert_allclose(state[layout.GRADIENT, : network.size], gradient, atol=1e-5)


def test_nothing_left_in_the_scratch_space_reaches_a_step():
    clean, dirty = (start(hidden=[70, 40], batch_size=1, dropout=0.5, epochs=1, **MIXED) for _ in range(2))
    ones = [layer.first_unit - 1 for layer in dirty.network.layers]
    for array in dirty.network.scratch:
        array[:] = np.nan
    dirty.network.scratch.value[ones] = 1
    np.testing.assert_array_equal(clean.run().parameters, dirty.run().parameters)
