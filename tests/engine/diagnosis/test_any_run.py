"""What must hold of every diagnosis, however odd the run."""

import re
from dataclasses import replace

import numpy as np
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from descent_lab.engine.diagnosis import apply_remedy, diagnose
from descent_lab.engine.errors import InputError
from descent_lab.engine.problem import BUILT_IN
from descent_lab.engine.table import Column, Table
from descent_lab.engine.timeline import Timeline
from support.runs import assert_same_run, start, train

one_of = st.sampled_from
LIVE = {
    "learning_rate": one_of([1e-12, 1e-4, 0.03, 0.3, 10, 1e6]),
    "batch_size": one_of([1, 10, 10_000]),
    "optimizer": one_of(["sgd", "momentum", "rmsprop", "adam"]),
    "dropout": one_of([0, 0.3, 0.99]),
    "l1": one_of([0, 0.01, 1e6]),
    "l2": one_of([0, 0.01, 1e6]),
    "patience": one_of([None, 1, 10]),
}
FIELDS = st.fixed_dictionaries(
    {"dataset": one_of(BUILT_IN[:-1]), "samples": one_of([1, 2, 5, 40, 200]), "seed": st.integers(0, 9)},
    optional={
        **LIVE,
        "noise": one_of([0, 1]),
        "split": one_of([[1, 0, 0], [0.1, 0.9, 0]]),
        "hidden": one_of([[], [1], [3, 1], [20, 20]]),
        "activation": one_of(["relu", "linear", "sigmoid", "sin"]),
        "init": st.just("zeros"),
        "loss": one_of(["mse", "mae"]),
        "standardize": st.just(False),
    },
)
CHANGES = st.lists(
    st.fixed_dictionaries(
        {"epoch": one_of([0, 3, 30, 58])},
        optional={**LIVE, "batch": st.just(1), "weights": one_of([{0: 5}, {0: 1e12, 1: -1e12}])},
    ),
    max_size=2,
)
MOMENTS = st.tuples(one_of([0, 1, 5, 30, 31, 60, 400]), one_of([0, 1]))


def check(timeline, uploads=None):
    diagnosis = diagnose(timeline.trainer)
    assert len(diagnosis.message) <= 190
    assert re.search(r"\d", diagnosis.message)
    assert not re.search(r"\b(nan|inf|none)\b", diagnosis.message, re.IGNORECASE)
    for remedy in diagnosis.remedies:
        assert len(remedy.label) <= 18
        again = Timeline(timeline.checkpoints[0].fork())
        again.trainer.advance(timeline.trainer.moment if not timeline.trainer.halt else (10**6, 0))
        cured = apply_remedy(again, remedy, uploads).trainer
        assert (cured.halt, cured.epoch) == (None, remedy.rewind_to or 0)
        assert cured.current == cured.current.but(**remedy.fields)
    return diagnosis


@settings(max_examples=400)
@given(FIELDS, CHANGES, MOMENTS)
def test_any_run_gets_a_short_message_and_remedies_that_apply(fields, changes, moment):
    try:
        timeline = Timeline(start(changes, epochs=500, **fields))
    except InputError:
        reject()
    timeline.trainer.advance(moment)
    check(timeline)


def test_diagnosis_leaves_the_run_alone():
    fields = {"activation": "relu", "init": "zeros", "dropout": 0.2, "epochs": 12}, {"activation": "relu"}
    for spec in fields:
        watched = start(**{"epochs": 12, **spec})
        while watched.status == "running":
            assert diagnose(watched) == diagnose(watched)
            watched.step_batch()
        assert_same_run(watched, train(**{"epochs": 12, **spec}))


def test_test_rows_are_never_read():
    trainer = train(hidden=[], noise=0.2)
    expected = diagnose(trainer)
    trainer.problem = replace(trainer.problem, _test=None)
    assert diagnose(trainer) == expected


def diagnosis_of(table, **fields):
    timeline = Timeline(start(table=table, **fields))
    timeline.trainer.run()
    return check(timeline, lambda _: table)


def test_a_constant_target_and_a_random_one_are_fitted_as_well_as_they_can_be():
    chance = np.random.default_rng(0)
    x = Column("x", chance.normal(size=1000))
    assert diagnosis_of(Table((x, Column("y", np.full(1000, 7.0))))).kind == "good_fit"
    random = diagnosis_of(Table((x, Column("y", chance.normal(size=1000)))), hidden=[], learning_rate=0.003)
    assert (random.kind, "little to learn" in random.message) == ("good_fit", True)


def test_a_wide_table_with_gaps_and_one_useful_column():
    chance = np.random.default_rng(0)
    inputs = chance.normal(size=(40, 1500))
    target = Column("y", inputs[7] + 0.5 * chance.normal(size=1500))
    inputs[chance.random(inputs.shape) < 0.02] = np.nan
    kind = Column("kind", chance.integers(0, 3, 1500).astype(float), ("a", "b", "c"))
    table = Table((*(Column(f"column {i}", values) for i, values in enumerate(inputs)), kind, target))
    fields = {"hidden": [], "learning_rate": 0.003, "epochs": 60}
    assert diagnosis_of(table, **fields).kind == "good_fit"
    assert diagnosis_of(table, **fields | {"learning_rate": 1e-6}).kind == "slow"
    starved = diagnosis_of(table, **fields, features=["kind"])
    assert (starved.kind, starved.remedies[0].label) == ("underfitting", "Add 40 columns")


def test_drawn_rows_on_a_blank_sheet_are_not_offered_more_data():
    chance = np.random.default_rng(0)
    drawn = [
        {"values": {"x1": x1, "x2": x2, "y": index % 2}, "part": "train" if index < 20 else "validation"}
        for index, (x1, x2) in enumerate(chance.uniform(-5, 5, (40, 2)))
    ]
    diagnosis = diagnose(train(dataset="blank", drawn=drawn, optimizer="adam"))
    assert diagnosis.kind == "overfitting"
    assert all("samples" not in remedy.fields for remedy in diagnosis.remedies)


def test_a_drawn_row_too_far_out_to_cube():
    drawn = [{"values": {"x1": 1e100, "x2": 0, "y": 1}}]
    assert diagnose(train(hidden=[], drawn=drawn)).kind == "underfitting"
