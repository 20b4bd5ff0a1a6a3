import numpy as np
import pytest

from descent_lab.engine import descent
from descent_lab.engine.descent import Access, PracticeRequest, RaceRequest, SurfaceRequest
from descent_lab.engine.descent.landscapes import LANDSCAPES
from descent_lab.engine.descent.parameters import rescaled
from descent_lab.engine.errors import InputError
from descent_lab.engine.spec import Adjustment
from support import reference
from support.descent import HOUSES, LINE, watched
from support.runs import start, train


def race(trainer, access=None, **request):
    return descent.race(trainer, RaceRequest.parse({"cells": 20} | request), access)


def practise(landscape, *starts, **request):
    return descent.practise(PracticeRequest(landscape=landscape, starts=starts, **request)).descents


@pytest.mark.parametrize("fields", [LINE, HOUSES, LINE | {"standardize": False}])
def test_the_four_rates_crawl_settle_overshoot_and_diverge(fields):
    result = race(start(**fields))
    tiny, right, overshooting, diverging = result.runners
    best = result.marks[0]
    assert tiny.loss[-1] > 1.2 * best.loss
    assert right.loss[-1] < 1.2 * best.loss
    sides = np.sign(np.array(overshooting.path)[:4, 0] - best.at[0])
    assert (sides[1:] == -sides[:-1]).all()
    assert (overshooting.outcome != "diverged", diverging.outcome) == (True, "diverged")


def test_a_runner_is_the_run_that_its_settings_would_give():
    [runner] = race(watched(7).trainer, variants=[{"optimizer": "adam", "batch_size": 32}], epochs=20).runners
    assert runner.loss[-1] == pytest.approx(
        train(optimizer="adam", batch_size=32, epochs=20).history.last[0, 1]
    )
    assert (runner.steps[-1], runner.examples[-1]) == (20 * 7, 20 * 200)


def test_stochastic_descent_wins_by_examples_seen():
    one, _, full = race(start(**LINE), vary="batch_size").runners
    assert np.interp(200, one.examples, one.loss) < full.loss[1] / 10
    assert full.examples[1] == 200


@pytest.mark.parametrize(
    "fields", [HOUSES, {"dataset": "ames", "samples": 99, "wide": ["bin(year,3)*sqft", "beds"]}]
)
def test_scaling_on_and_off_start_from_the_same_predictions(fields):
    trainer = watched(2, **fields).trainer
    on, off = race(trainer, vary="standardize", epochs=1).runners
    assert on.loss[0] == pytest.approx(off.loss[0], rel=1e-4)
    # The unscaled runner's losses are found by mapping it back, so compare with what it reports itself.
    raw = start(standardize=False, **fields)
    moved = rescaled(trainer.parameters.astype(float), trainer.network, raw.network).astype(np.float32)
    assert raw.network.loss(moved, raw.problem.training) == pytest.approx(
        trainer.history.last[0, 1], rel=1e-3
    )


def test_a_race_starts_where_the_line_was_last_put():
    trainer = watched(5, **LINE).trainer
    trainer.adjust(Adjustment(weights=descent.weights_for(trainer, -1, 3)))
    assert [runner.path[0] for runner in race(trainer).runners] == [pytest.approx([-1, 3], abs=1e-5)] * 4


def test_variants_and_other_seeds_must_pass_the_callers_check():
    def check(spec, changes):
        if spec.optimizer != "sgd" or spec.seed:
            raise InputError("optimizer", "Locked.")

    with pytest.raises(InputError, match="Locked"):
        race(start(), Access(check=check), vary="optimizer")
    with pytest.raises(InputError, match="Locked"):
        descent.surface(watched(1), SurfaceRequest(plane="seeds"), Access(check=check))
    assert len(race(start(), Access(check=check), vary="batch_size", epochs=1).runners) == 3


def test_a_race_too_long_is_refused():
    with pytest.raises(InputError, match="epochs would fit"):
        race(start(hidden=[64, 64]), epochs=10**6)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_landscapes_gradient_is_its_slope(name):
    point, at = np.array([1.3, -2.9]), LANDSCAPES[name].at
    assert at(point)[1] == pytest.approx(reference.finite_differences(lambda p: at(p)[0], point), rel=1e-5)


def test_two_starts_on_the_egg_crate_end_in_different_minima():
    near, far = practise("egg_crate", (0.6, -0.6), (3.5, 2.5))
    assert (near.outcome, far.outcome) == ("global", "local")
    assert near.loss[-1] == 0
    assert far.loss[-1] > 1


def test_a_saddle_holds_only_a_start_on_its_ridge():
    assert [each.outcome for each in practise("saddle", (4, 0), (4, 0.1), (4, -0.1))] == [
        "saddle",
        "global",
        "global",
    ]


def test_the_narrow_valley_limits_the_rate_and_momentum_helps():
    assert practise("valley", (4, 1), learning_rate=0.21)[0].outcome == "diverged"
    ends = [
        practise("valley", (4, 1), learning_rate=0.003, optimizer=name)[0] for name in ("sgd", "momentum")
    ]
    assert [end.outcome for end in ends] == ["moving", "global"]
