"""Generated rows, and how they are split."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from descent_lab.engine.errors import InputError
from descent_lab.engine.generators import GENERATED, generate
from descent_lab.engine.split import TEST, TRAIN, VALIDATION, deal
from support.runs import start


def matrix(table):
    return np.column_stack([column.values for column in table.columns])


@pytest.mark.parametrize("name", GENERATED)
@pytest.mark.parametrize("noise", [0, 1])
def test_inputs_stay_on_the_map_and_more_samples_keep_the_earlier_rows(name, noise):
    few, many = matrix(generate(name, 101, noise, 3)), matrix(generate(name, 3000, noise, 3))
    np.testing.assert_array_equal(few, many[:101])
    assert 4 < np.abs(many[:, :-1]).max() <= 6
    assert not np.array_equal(few, matrix(generate(name, 101, noise, 4)))


def test_noise_reads_the_label_at_a_point_moved_by_up_to_five_times_it():
    x1, x2, y = matrix(generate("xor", 20_000, 0.4, 0)).T
    nearest = np.minimum(np.abs(x1), np.abs(x2))[y != (x1 * x2 > 0)]
    assert 1.9 < nearest.max() <= 2
    x1, x2, y = matrix(generate("plane", 20_000, 0.4, 0)).T
    assert np.var(10 * y - x1 - x2) == pytest.approx(2 * 4**2 / 12, rel=0.03)  # Two uniforms of width 4.


@given(
    st.integers(1, 5),
    st.integers(1, 400),
    st.sampled_from([(0.5, 0.25, 0.25), (0.8, 0.2, 0), (1, 0, 0), (0.1, 0, 0.9)]),
)
def test_the_split_is_stratified_and_stable_as_rows_are_added(classes, rows, shares):
    groups = np.random.default_rng(rows).integers(classes, size=2000)
    groups[:classes] = range(classes)
    parts = deal(groups[:rows], shares, 1)
    np.testing.assert_array_equal(parts, deal(groups, shares, 1)[:rows])
    for group in np.unique(groups[:rows]):
        own = parts[groups[:rows] == group]
        assert TRAIN in own
        for part, share in zip((TRAIN, VALIDATION, TEST), shares, strict=True):
            assert abs((own == part).sum() - share * len(own)) < (1.5 if share else 0.5)


def test_fewer_training_rows_leave_the_validation_rows_alone():
    whole, tenth = start().problem, start(train_share=0.1).problem
    assert (whole.training.size, tenth.training.size) == (200, 20)
    np.testing.assert_array_equal(whole.row_ids[200:], tenth.row_ids[20:])


def test_drawn_rows_join_their_part_and_erased_rows_leave():
    plain = start().problem
    drawn = [
        {"values": {"x1": 1, "x2": 2, "y": 0}},
        {"values": {"x1": 3, "x2": 4, "y": 1}, "part": "validation"},
    ]
    problem = start(drawn=drawn, erased=plain.row_ids[:5].tolist()).problem
    assert (problem.training.size, problem.test_size) == (196, plain.test_size)
    assert matrix(problem.seen)[[195, -1]].tolist() == [[1, 2, 0], [3, 4, 1]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"dataset": "blank"}, "no training rows"),
        ({"dataset": "spirl"}, "nearest is 'spiral'"),
        ({"dataset": "penguins", "samples": 5000}, "only 344 rows"),
        ({"dataset": "penguins", "task": "regression"}, "holds categories"),
        ({"dataset": "plane", "task": "classification"}, "400 classes"),
        ({"dataset": "plane", "loss": "log"}, "for classes"),
        ({"target": "z"}, "no column called 'z'"),
        ({"features": []}, "at least one feature"),
        ({"drawn": [{"values": {"x1": 1}}]}, "needs a value for 'y'"),
        ({"drawn": [{"values": {"x1": "one", "y": 1}}]}, "not a finite number"),
        ({"dataset": "plane", "features": ["x1^60"], "standardize": False}, "too large"),
    ],
)
def test_impossible_data_is_refused_with_its_cause(fields, message):
    with pytest.raises(InputError, match=message):
        start(**fields)
