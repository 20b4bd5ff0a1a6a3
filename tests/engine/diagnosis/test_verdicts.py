"""Is the verdict right, and does its advice help?"""

import re
from collections import defaultdict
from functools import cache
from typing import get_args

import numpy as np
import pytest

from descent_lab.engine.diagnosis import Kind, apply_remedy, diagnose
from descent_lab.engine.timeline import Timeline
from support.diagnosis_setups import ADAM, BIG, FRESH_SETUPS, LINEAR, SETUPS, SQUARES, on
from support.runs import start, train, validation

SEEDS = range(5000, 5003)  # The thresholds were tuned on other seeds.

# Cases for the remedies that no labelled set-up calls for.
MORE_CASES = [
    *on("xor circle spiral", activation="relu", hidden=[2, 1]),
    *on("spiral", epochs=150),
    *on("xor circle", activation="sigmoid", patience=10, epochs=1500, learning_rate=0.1),
    *on("xor circle", dropout=0.7),
    *on("xor circle", dropout=0.6, l2=0.1),
    *on("sacramento ames", standardize=False, learning_rate=0.001, optimizer="adam", epochs=100),
    *on("penguins", standardize=False),
    *on("sacramento", features=["latitude"]),
    *on("xor moons", hidden=[16, 3], **ADAM, noise=0.5, samples=100),
    *on("circle", **BIG, noise=0.5, train_share=0.25),
]


def run(setup, seed):
    timeline = Timeline(start(seed=seed, **setup))
    timeline.trainer.run()
    return timeline


@cache
def labelled():
    return [
        (kind, diagnose(train(seed=seed, **setup)).kind)
        for kind, setups in SETUPS.items()
        for setup in setups + FRESH_SETUPS[kind]
        for seed in SEEDS
    ]


def test_nine_in_ten_labelled_setups_are_diagnosed_rightly():
    assert set(SETUPS) == set(get_args(Kind))
    assert sum(map(len, SETUPS.values())) >= 100
    assert np.mean([label == verdict for label, verdict in labelled()]) >= 0.9


@pytest.mark.parametrize("kind", SETUPS)
def test_no_kind_hides_behind_the_average(kind):
    assert np.mean([verdict == kind for label, verdict in labelled() if label == kind]) >= 0.8


def test_each_remedy_lowers_median_validation_loss_where_it_is_offered():
    ratios = defaultdict(list)
    for setup in [*(setup for setups in SETUPS.values() for setup in setups), *MORE_CASES]:
        for seed in SEEDS:
            trainer = run(setup, seed).trainer
            diagnosis = diagnose(trainer)
            for remedy in diagnosis.remedies if trainer.problem.validation.size else ():
                cured = apply_remedy(run(setup, seed), remedy).trainer
                if remedy.fields:
                    cured.run()
                name = diagnosis.kind, re.sub(r" [\d.,]+$", "", remedy.label)
                ratios[name].append(validation(cured).loss / validation(trainer).loss)
    medians = {name: np.median(values) for name, values in ratios.items()}
    assert len(medians) >= 25
    # One tenfold cut is too little for a rate that is a hundred times too large: see the next test.
    assert medians.pop(("diverged", "Rewind, rate ÷")) <= 1
    assert {name: median for name, median in medians.items() if not median < 1} == {}


def test_cutting_the_rate_for_as_long_as_it_is_offered_cures_divergence():
    ratios = []
    for setup in SETUPS["diverged"]:
        timeline = run(setup, SEEDS[0])
        before = validation(timeline.trainer).loss
        for _ in range(8):
            if timeline.trainer.status == "diverged":
                apply_remedy(timeline, diagnose(timeline.trainer).remedies[0]).trainer.run()
        assert timeline.trainer.status == "finished"
        ratios.append(validation(timeline.trainer).loss / before)
    assert np.median(ratios) < 0.5


@pytest.mark.parametrize("dataset", ["plane", "bumps"])
@pytest.mark.parametrize("rate", [3, 10])
@pytest.mark.parametrize("activation", ["linear", "relu"])
@pytest.mark.parametrize("features", [None, SQUARES])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_regression_at_a_huge_rate_is_blamed_on_the_rate(dataset, rate, activation, features, l2):
    for standardize in (True, False):
        fields = {"activation": activation, "features": features, "l2": l2, "standardize": standardize}
        diagnosis = diagnose(train(dataset=dataset, learning_rate=rate, **fields))
        assert diagnosis.kind == "diverged"
        assert f"A learning rate of {rate} is too large" in diagnosis.message
        assert diagnosis.remedies[0].fields == {"learning_rate": rate / 10}


def test_divergence_goes_back_to_a_healthy_epoch():
    timeline = run({"dataset": "wave", "changes": [{"epoch": 50, "learning_rate": 1}]}, 0)
    remedy = diagnose(timeline.trainer).remedies[0]
    assert (remedy.rewind_to, remedy.fields) == (50, {"learning_rate": 0.1})
    assert apply_remedy(timeline, remedy).trainer.run().status == "finished"


def test_divergence_on_raw_numbers_says_so_and_offers_to_standardize():
    timeline = run({"dataset": "sacramento", **LINEAR, "standardize": False}, 0)
    diagnosis = diagnose(timeline.trainer)
    assert "unscaled" in diagnosis.message
    assert diagnosis.remedies[1].label == "Standardize"
    assert apply_remedy(timeline, diagnosis.remedies[1]).trainer.run().status == "finished"


def test_an_edit_that_breaks_the_run_is_left_behind():
    edit = {"epoch": 20, "weights": dict.fromkeys(range(40), 1e12)}
    timeline = run({"dataset": "plane", "activation": "linear", "changes": [edit]}, 0)
    diagnosis = diagnose(timeline.trainer)
    assert (diagnosis.kind, "by hand" in diagnosis.message) == ("diverged", True)
    assert apply_remedy(timeline, diagnosis.remedies[0]).trainer.run().status == "finished"


@pytest.mark.parametrize(("dataset", "added"), [("xor", ["x1*x2"]), ("circle", ["x1^2", "x2^2"])])
def test_a_linear_model_is_offered_the_feature_that_solves_it(dataset, added):
    timeline = run({"dataset": dataset, **LINEAR}, 0)
    remedy = diagnose(timeline.trainer).remedies[0]
    assert remedy.fields == {"features": ["x1", "x2", *added]}
    assert diagnose(apply_remedy(timeline, remedy).trainer.run()).kind == "good_fit"


def test_no_feature_is_offered_where_none_would_help():
    labels = [remedy.label for remedy in diagnose(train(dataset="spiral", **LINEAR)).remedies]
    assert labels == ["Add hidden layers"]


def test_overfitting_quotes_the_run_and_dropout_narrows_the_gap():
    fields = {"hidden": [8, 8, 8], "noise": 0.4, "samples": 100, "epochs": 1200}
    trainer = start([{"epoch": 900, "dropout": 0.3}], **fields)
    trainer.advance((899, 0))
    diagnosis = diagnose(trainer)
    assert f"lowest at epoch {trainer.best_epoch} ({trainer.best_loss:.3f})" in diagnosis.message
    assert f"{validation(trainer).loss:.3f}" in diagnosis.message
    labels = [remedy.label for remedy in diagnosis.remedies]
    assert labels == [f"Rewind to {trainer.best_epoch}", "Try dropout 0.2", "More data"]
    assert "narrowed" in diagnose(trainer.run()).message


def test_remedies_that_cannot_apply_are_not_offered():
    crosses = ["bin(latitude,30)*bin(longitude,30)", "bin(sqft,100)"]
    diagnosis = diagnose(train(dataset="sacramento", **LINEAR, features=crosses, **ADAM))
    assert diagnosis.kind == "overfitting"
    assert {name for remedy in diagnosis.remedies for name in remedy.fields} == {"l2"}


def test_early_stopping_is_judged_by_the_weights_it_went_back_to():
    trainer = train(**BIG, noise=0.3, patience=100)
    diagnosis = diagnose(trainer)
    assert (trainer.status, diagnosis.kind) == ("stopped_early", "good_fit")
    assert f"{validation(trainer).loss:.3f}" in diagnosis.message


def test_a_thinned_history_is_read_by_epoch():
    fields = {"samples": 60, "noise": 0.5, "epochs": 40_003}
    assert diagnose(train(**fields)).kind == "overfitting"
    assert diagnose(train(**fields, learning_rate=1e-6)).kind == "slow"
    assert diagnose(train([{"epoch": 40_001, "l2": 0.1}], **fields)).kind == "too_early"


def test_a_change_between_kept_epochs_is_judged_by_what_came_before_it():
    assert "narrowed" not in diagnose(train([{"epoch": 2549, "learning_rate": 10}], epochs=2560)).message


def test_hopping_between_two_equally_bad_points_is_unstable():
    trainer = train(dataset="line", **LINEAR, learning_rate=1, batch_size=500)
    assert diagnose(trainer).kind == "unstable"


def test_a_heavy_penalty_added_on_the_way_is_blamed_and_not_the_rate():
    diagnosis = diagnose(train([{"epoch": 200, "l2": 1}], epochs=260))
    assert (diagnosis.kind, diagnosis.remedies[0].fields) == ("underfitting", {"l2": 0})
